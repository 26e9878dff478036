"""Say why the default system decided as it did."""

from typing import Any

import numpy as np
import pandas as pd

from profiler import Array, Kind
from profiler_bot_gender import GENDER, TYPE
from profiler_bot_gender.cues import self_references
from profiler_bot_gender.stack import BOT, FEMALE, LIST_SCALE, SELF_REFERENCES, Stack, bot_inputs, gender_inputs
from profiler_bot_gender.timelines import UNMEASURED, Described

MOST_SHOWN = 8
_MASKED = {Kind.LINK: "(a link)", Kind.MENTION: "(a mention)", Kind.NUMBER: "(a number)"}
_TOWARDS = {TYPE.name: ("human", "bot"), GENDER.name: ("male", "female")}


def _long(credits: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
    table = credits.rename_axis(index="document", columns="name").stack().rename("credit").reset_index()
    return table.assign(value=values.mask(values == UNMEASURED).to_numpy(float).ravel())


def _words(stack: Stack, described: Described, output: int, slope: Array) -> pd.DataFrame:
    weights = np.array([model.weights[:, output] for model in stack.ngrams_[described.lang]])
    found = described.ngrams.credit_words(described.documents, weights)
    found["credit"] *= slope[found["document"]]
    strongest = (
        found.iloc[np.argsort(-found["credit"].abs().to_numpy(), kind="stable")]
        .groupby("document")
        .head(3 * MOST_SHOWN)
    )
    tokens = described.documents.tokens
    names = pd.Series(tokens.strings(strongest["position"]), strongest.index, "str").str.lower()
    # The model sees no link, mention or number, only that there is one.
    masked = pd.Series(tokens.kinds[strongest["position"]], strongest.index).map(_MASKED)
    return strongest.assign(name=np.where(strongest["reposted"], "reposted: ", "") + masked.fillna(names).astype("str"))


def _credits(stack: Stack, described: Described) -> dict[tuple[str, str], pd.DataFrame]:
    """For each target, `features` and `words`: `document`, `name`, and `credit` in log-odds of a bot or of a woman."""
    zero, one = np.zeros(len(described.rows)), np.ones(len(described.rows))
    leanings = stack.leanings_[described.lang]

    def bot(trees: Array, ngrams: Array) -> Array:
        return stack.bot_(bot_inputs(described, trees, ngrams))[:, 0]

    def female(ngrams: Array) -> Array:
        return stack.female_(gender_inputs(described, leanings, ngrams).to_numpy())[:, 0]

    # Both stages are linear in the first level's scores, so a difference gives the slope.
    trees = stack.trees_.credit(described.statistics.to_numpy()) * (bot(one, zero) - bot(zero, zero))[:, None]
    inputs = stack.inputs(described)[1]
    weights = pd.Series(stack.female_.weights[:, 0], inputs.columns)
    lists = leanings(described.cues)
    reposted = lists.columns.str.startswith("reposted")
    each = np.where(
        reposted, weights["reposted_word_lists"], weights["word_lists"] + LIST_SCALE * weights.reindex(lists.columns)
    )
    said = inputs[SELF_REFERENCES] * (weights[SELF_REFERENCES] + weights["self_reference"])
    cues = pd.concat([said, lists * each], axis=1)
    phrases = self_references(described.documents.own(), described.lang).drop_duplicates()
    sides = np.where(
        phrases["female"],
        *(said.filter(like=f"_{side}").sum(axis=1).to_numpy()[phrases["document"]] for side in ("female", "male")),
    )
    phrases = phrases.assign(
        name=phrases["phrase"], credit=sides / phrases.groupby(["document", "female"])["phrase"].transform("size")
    )
    return {
        (TYPE.name, "features"): _long(pd.DataFrame(trees, columns=described.statistics.columns), described.statistics),
        (TYPE.name, "words"): _words(stack, described, BOT, bot(zero, one) - bot(zero, zero)),
        (GENDER.name, "features"): _long(cues, described.cues[cues.columns]),
        (GENDER.name, "words"): pd.concat([_words(stack, described, FEMALE, female(one) - female(zero)), phrases]),
    }


def explain(stack: Stack, languages: list[Described]) -> list[dict[str, Any]]:
    """For each author `{target: {"features": […], "words": […]}}`, strongest first. Gender is left out for a bot."""
    predicted = stack.predict(languages)
    human = predicted[GENDER.name].isin(_TOWARDS[GENDER.name])
    found: list[dict[str, Any]] = [
        {target: {"features": [], "words": []} for target in _TOWARDS} for _ in range(len(predicted))
    ]
    for described in languages:
        pieces = np.bincount(described.rows)
        for (target, kind), table in _credits(stack, described).items():
            table = table.assign(row=described.rows[table["document"]]).reindex(
                columns=["row", "name", "credit", "value"]
            )
            table = table.groupby(["row", "name"], as_index=False).agg({"credit": "sum", "value": "mean"})
            table["weight"] = (table["credit"].abs() / pieces[table["row"]]).round(3)
            table["towards"] = np.array(_TOWARDS[target])[(table["credit"] > 0).astype(int)]
            strongest = (
                table[table["weight"] > 0]
                .sort_values("weight", ascending=False, kind="stable")
                .groupby("row")
                .head(MOST_SHOWN)
            )
            shown = strongest[["name", *(["value"] if kind == "features" else []), "towards", "weight"]].round(3)
            for row, entry in zip(
                strongest["row"], shown.astype(object).where(shown.notna(), None).to_dict("records"), strict=True
            ):
                found[row][target][kind].append(entry)
    return [each if known else each | {GENDER.name: None} for each, known in zip(found, human, strict=True)]
