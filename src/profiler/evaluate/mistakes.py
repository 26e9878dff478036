"""List the wrong predictions with their texts."""

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.own_targets import in_own_type
from profiler.corpus.predictions import DECIMALS
from profiler.corpus.targets import Target
from profiler.corpus.truth import respelt_flags
from profiler.plugins.declarations import Task
from profiler.run.carried import carried
from profiler.support.arrays import Array

ERRORS = "errors.csv"
MOST_CHARACTERS = 1000


def chances_and_truth(target: Target, truth: pd.DataFrame, predictions: pd.DataFrame) -> tuple[Array, Array]:
    """For each example and each of a target's labels, its score or NaN, and whether it is true."""
    chances = predictions.reindex(columns=[f"{target.name}:{label}" for label in target.labels]).to_numpy(float)
    return chances, respelt_flags(truth[target.name], target.labels)


def _of_target(target: Target, truth: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    true, said = truth[target.name], predictions[target.name]
    table = pd.DataFrame({"target": target.name, "true": true, "predicted": said})
    if target.kind == "number":
        error = (said.astype(float) - true).abs()
        return table.assign(error=error).sort_values("error", ascending=False, kind="stable")[
            lambda rows: rows["error"] != 0
        ]
    (chances, flags), guesses = chances_and_truth(target, truth, predictions), respelt_flags(said, target.labels)
    wrong = flags != guesses
    if target.kind == "label":
        sure = np.where(guesses, chances, np.nan)
        table = table.assign(true=in_own_type(true, target), predicted=in_own_type(said, target))
    else:
        sure = np.where(wrong, np.where(guesses, chances, 1 - chances), np.nan)
        table = table.assign(true=true.map(", ".join), predicted=said.map(", ".join, na_action="ignore"))
    table["confidence"] = np.fmax.reduce(sure, axis=1).round(DECIMALS)
    return table[wrong.any(axis=1) | said.isna()].sort_values("confidence", ascending=False, kind="stable")


def errors_of(task: Task, truth: pd.DataFrame, predictions: pd.DataFrame, corpus: Corpus | None) -> pd.DataFrame:
    """From two tables with the same rows: the keys, `target`, `true`, `predicted` and `text` of each wrong answer.

    A target's worst come first: by `confidence` in a wrong label, or by the `error` of a number. The index is the row.
    """
    tables = [_of_target(target, truth, predictions) for target in task.targets]
    if len(tables) > 1:
        tables = [table.astype({"true": "str", "predicted": "str"}) for table in tables]
    table = truth[[*task.keys, "lang"]].join(pd.concat(tables), how="right")
    if corpus is None:
        return table
    table = carried(table, corpus, ["text"])
    return table.assign(text=table["text"].str[:MOST_CHARACTERS])
