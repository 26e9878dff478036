"""Say why any system predicted as it did: leave out each word, make each named feature usual, and score again.

Features are named by a transformer that has two more methods. `numbers(examples, features)` gives a DataFrame, where
columns of one name are varied together. `with_numbers(features, array)` gives the features with those replaced.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from profiler.corpus.examples import Examples
from profiler.corpus.predictions import label_flags
from profiler.corpus.targets import Target
from profiler.models.word_effects import Score, lone_effects, outputs, without_each, words_in
from profiler.support.arrays import Array

MOST_SHOWN = 8
# With more different words than the first number, only the second number of them are left out for each target.
MOST_WORDS, LIKELIEST_WORDS = 64, 24
USUAL = "usual"  # In a model's part, each named feature's mean in training.


def usual_numbers(transformer: Any, examples: Examples, features: Any) -> dict[str, Array]:
    """What a model's part keeps of its training features, if they have names."""
    named = hasattr(transformer, "with_numbers")
    return {USUAL: transformer.numbers(examples, features).to_numpy().mean(axis=0, dtype=float)} if named else {}


def explanations(
    part: dict[str, Any],
    describe: Callable[[Examples], Any],
    classify: Callable[[Any], pd.DataFrame],
    targets: Sequence[Target],
    examples: Examples,
) -> list[dict[str, Any]]:
    """For each example `{target: {"features": […], "words": […]}}`, strongest first."""
    transformer, features = part["features"], describe(examples)
    predicted = classify(features)

    def score(variants: Examples) -> pd.DataFrame:
        return classify(describe(variants))

    found: list[dict[str, Any]] = [
        {target.name: {"features": [], "words": []} for target in targets} for _ in range(len(examples))
    ]

    def add(kind: str, tables: list[pd.DataFrame], target: Target) -> None:
        table = pd.concat(tables).query("weight > 0").sort_values("weight", ascending=False, kind="stable")
        table = table.groupby("row").head(MOST_SHOWN)
        for row, entry in zip(table["row"], table.drop(columns="row").to_dict("records"), strict=True):
            found[row][target.name][kind].append(entry)

    words = words_in(examples)
    if len(words):
        tried = _worth_trying(score, examples, words, predicted, targets)
        varied = without_each(score, examples, words, tried)
        for target in targets:
            add("words", [_weighed(tried, predicted, varied, target)], target)
    if USUAL in part:
        numbers, weighed = transformer.numbers(examples, features), []
        for name in numbers.columns.unique():
            chosen, values = numbers.columns == name, numbers.to_numpy(copy=True)
            tried = pd.DataFrame({"row": range(len(values)), "name": name, "value": values[:, chosen.argmax()]})
            values[:, chosen] = part[USUAL][chosen]
            varied = classify(transformer.with_numbers(features, values))
            weighed.append([_weighed(tried.astype({"value": float}), predicted, varied, target) for target in targets])
        for target, tables in zip(targets, zip(*weighed, strict=True), strict=True):
            add("features", list(tables), target)
    return found


def _said(predicted: pd.DataFrame, target: Target) -> Array:
    """A mask of the outputs to explain: each example's predicted labels, or without any its likeliest."""
    scores = outputs(predicted, target)
    if target.kind == "number":
        return np.ones(scores.shape, bool)
    flags = label_flags(predicted[target.name], target.labels)
    return flags | (~flags.any(axis=1, keepdims=True) & (scores == scores.max(axis=1, keepdims=True)))


def _worth_trying(
    score: Score, examples: Examples, words: pd.DataFrame, predicted: pd.DataFrame, targets: Sequence[Target]
) -> pd.DataFrame:
    """Each `row` and `name`. Of a long timeline's words, those that do most alone, allowing for their counts."""
    counted = words.groupby(["row", "name"], as_index=False).size()
    long = counted[counted.groupby("row")["name"].transform("size") > MOST_WORDS]
    kept = ~counted.index.isin(long.index)
    if len(long):
        codes, names = pd.factorize(long["name"])
        for target, effects in zip(targets, lone_effects(score, examples, pd.Series(names), targets), strict=True):
            strength = (np.abs(effects[codes]) * _said(predicted, target)[long["row"]]).max(axis=1)
            ranks = (strength * np.sqrt(long["size"])).groupby(long["row"]).rank(method="first", ascending=False)
            kept[ranks.index[ranks <= LIKELIEST_WORDS]] = True
    return counted.loc[kept, ["row", "name"]].reset_index(drop=True)


def _weighed(tried: pd.DataFrame, predicted: pd.DataFrame, varied: pd.DataFrame, target: Target) -> pd.DataFrame:
    """What was `tried`, with how far each moves its example's prediction, and `towards` what."""
    rows = tried["row"].to_numpy()
    effects, said = (
        np.nan_to_num(outputs(predicted, target)[rows] - outputs(varied, target)),
        _said(predicted, target)[rows],
    )
    strongest = np.where(said, np.abs(effects), -1).argmax(axis=1)
    effect, labels = effects[np.arange(len(rows)), strongest], np.array(target.labels or ["higher"], object)
    if target.kind == "label":
        away = labels[np.where(said, -np.inf, effects).argmax(axis=1)]
    else:
        away = "lower" if target.kind == "number" else "not " + labels[strongest]
    return tried.assign(towards=np.where(effect > 0, labels[strongest], away), weight=np.abs(effect)).round(3)
