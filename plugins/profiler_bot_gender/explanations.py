"""Say why the default system decided as it did."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from profiler import Array, Kind, Linear
from profiler_bot_gender import GENDER, TYPE
from profiler_bot_gender.cues import self_references
from profiler_bot_gender.leanings import SELF_REFERENCES, gender_cues
from profiler_bot_gender.levels import FirstLevel, TwoLevels
from profiler_bot_gender.timelines import UNMEASURED, Described

MOST_SHOWN = 8
STEP = 1e-4
BOT, FEMALE = range(2)
_MASKED = {Kind.LINK: "(a link)", Kind.MENTION: "(a mention)", Kind.NUMBER: "(a number)"}
_TOWARDS = {TYPE.name: ("human", "bot"), GENDER.name: ("male", "female")}


def _long(credits: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
    table = credits.rename_axis(index="document", columns="name").stack().rename("credit").reset_index()
    return table.assign(value=values.mask(values == UNMEASURED).to_numpy(float).ravel())


def _words(described: Described, models: list[Linear], slopes: Array) -> pd.DataFrame:
    """The strongest words. `slopes` has, for each document, the log-odds that a unit of each linear output is worth."""
    parts = []
    for output in np.flatnonzero(slopes.any(axis=0)):
        weights = np.array([model.weights[:, output] for model in models])
        part = described.ngrams.credit_words(described.documents, weights)
        parts.append(part.assign(credit=part["credit"] * slopes[part["document"], output]))
    if not parts:
        return pd.DataFrame({"document": np.zeros(0, int), "name": "", "credit": 0.0})
    found = parts[0].assign(credit=sum(part["credit"] for part in parts))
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


def _slopes(stack: TwoLevels, described: Described, first: FirstLevel, name: str) -> Array:
    """How fast the log-odds of a bot, and of a woman, grow with each column of one of the first level's arrays."""
    scores, before = getattr(first, name), np.array(stack.second_level(described, first))
    nudged = (replace(first, **{name: scores + step}) for step in STEP * np.eye(scores.shape[1]))
    return np.stack([np.array(stack.second_level(described, each)) - before for each in nudged], axis=2) / STEP


def _phrases(described: Described, cues: pd.DataFrame) -> pd.DataFrame:
    """What authors say of themselves, sharing out the credit of those cues."""
    phrases = self_references(described.documents.own(), described.lang).drop_duplicates()
    said = cues[SELF_REFERENCES]
    sides = (said.filter(like=f"_{side}").sum(axis=1).to_numpy()[phrases["document"]] for side in ("female", "male"))
    alike = phrases.groupby(["document", "female"])["phrase"].transform("size")
    return phrases.assign(name=phrases["phrase"], credit=np.where(phrases["female"], *sides) / alike)


def _credits(stack: TwoLevels, described: Described) -> dict[tuple[str, str], pd.DataFrame]:
    """For each target, `features` and `words`: `document`, `name`, and `credit` in log-odds of a bot or of a woman."""
    first, (ensembles, models) = stack.first_level(described), stack.members(described.lang)
    by_trees, by_ngrams, by_cues = (_slopes(stack, described, first, name) for name in ("trees", "ngrams", "cues"))
    measures, timing = described.measures(described.wordless), stack.rhythm_credit(described)
    trees = sum(each.credit(measures.to_numpy()) * by_trees[BOT][:, [i]] for i, each in enumerate(ensembles))
    features = pd.DataFrame(trees, columns=measures.columns).join(timing)
    cues = gender_cues(described.cues, stack.leanings_[described.lang]) * by_cues[FEMALE]
    gendered = [_words(described, models, by_ngrams[FEMALE]), _phrases(described, cues)]
    return {
        (TYPE.name, "features"): _long(features, measures.join(described.rhythm[timing.columns])),
        (TYPE.name, "words"): _words(described, models, by_ngrams[BOT]),
        (GENDER.name, "features"): _long(cues, described.cues[cues.columns]),
        (GENDER.name, "words"): pd.concat(gendered),
    }


def explain(stack: TwoLevels, languages: list[Described]) -> list[dict[str, Any]]:
    """For each author `{target: {"features": […], "words": […]}}`, strongest first. Gender is left out for a bot."""
    predicted = stack.predict(languages)
    human = predicted[GENDER.name].isin(_TOWARDS[GENDER.name]) & predicted[f"{GENDER.name}:female"].notna()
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
