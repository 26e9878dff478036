"""Each label's strongest words and features. A model holds only hashes, so the words come from the examples given."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from profiler.corpus.examples import Examples
from profiler.models.explanations import USUAL
from profiler.models.model import Model, Part
from profiler.models.word_effects import lone_effects, outputs, without_each, words_in

COLUMNS = ["target", "label", "feature", "weight", "kind", "examples"]
MOST_POSTS, EXPLAINED_EXAMPLES = 50_000, 200
FEWEST_USES, USES_TRIED, CANDIDATES, MOST_SHOWN = 3, 20, 40, 25


def strongest(model: Model, examples: Examples) -> pd.DataFrame:
    """`COLUMNS`, each label's strongest first. The `kind` is word or feature. A number has higher and lower.

    A word's weight is what it adds to the label's log-odds, on average over some `examples` that have it. A feature's
    is its mean weight in explanations.
    """
    order = np.argsort(pd.util.hash_array(examples.text_hashes().to_numpy()), kind="stable")
    order = order[(examples.sizes[order] > 0) & (np.cumsum(examples.sizes[order]) - examples.sizes[order] < MOST_POSTS)]
    tables = [pd.DataFrame(columns=COLUMNS)]
    for part, rows in model.route(examples.table["lang"].take(order), np.ones(len(order), bool)):
        sample = examples.batch(order[rows])
        tables += _words(model, part, sample)
        if USUAL in part or hasattr(part["classifier"], "explain"):
            tables.append(_features(model, part, sample.batch(np.arange(min(len(sample), EXPLAINED_EXAMPLES)))))
    table = pd.concat(tables).astype({"weight": float, "examples": int}).round(4).query("weight > 0")
    table = table.sort_values(["target", "label", "weight", "feature"], ascending=[True, True, False, True])
    table = table.drop_duplicates(COLUMNS[:3]).groupby(["target", "label", "kind"]).head(MOST_SHOWN)
    return table.reset_index(drop=True).infer_objects()


def _words(model: Model, part: Part, examples: Examples) -> Iterator[pd.DataFrame]:
    """The words that do most by themselves are candidates, which are then left out of real examples."""
    score, words = partial(model.answer, part), words_in(examples)
    uses = words[["row", "name"]].drop_duplicates()
    counts = uses["name"].value_counts().sort_index()
    counts = counts[counts >= min(FEWEST_USES, counts.max())]
    if counts.empty:
        return
    predicted, targets = score(examples), model.task.targets
    for target, alone in zip(targets, lone_effects(score, examples, counts.index.to_series(), targets), strict=True):
        signs = np.array([1, -1]) if target.kind == "number" else 1
        ranks = pd.DataFrame(alone * signs * np.log1p(counts.to_numpy())[:, None]).rank(method="first", ascending=False)
        tried = (
            uses[uses["name"].isin(counts.index[(ranks <= CANDIDATES).any(axis=1)])].groupby("name").head(USES_TRIED)
        )
        scores = partial(outputs, target=target, against_each=True)
        effects = scores(predicted)[tried["row"]] - scores(without_each(score, examples, words, tried))
        by_word = pd.DataFrame(effects * signs, columns=list(target.labels or ("higher", "lower"))).groupby(
            tried["name"].array
        )
        table = by_word.mean().rename_axis(index="feature", columns="label").stack().reset_index(name="weight")
        yield table.assign(target=target.name, kind="word", examples=table["feature"].map(counts))


def _features(model: Model, part: Part, examples: Examples) -> pd.DataFrame:
    entries = [
        (target, entry["towards"], entry["name"], entry["weight"] / len(examples))
        for explanation in model.answer(part, examples, explain=True)["explanation"]
        for target, reasons in (explanation.items() if isinstance(explanation, dict) else ())
        for entry in (reasons.get("features", ()) if isinstance(reasons, dict) else ())
    ]
    table = pd.DataFrame(entries, columns=COLUMNS[:4]).groupby(COLUMNS[:3], as_index=False)["weight"]
    return table.agg(weight="sum", examples="size").assign(kind="feature")
