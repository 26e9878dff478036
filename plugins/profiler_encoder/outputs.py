"""A task's targets as the columns of one output layer: what they should be, how good they are, and what they say."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import profiler
from profiler import Array, Portable, Task, label_flags, sigmoid, softmax


class Outputs(Portable, version=1, fields="targets"):
    """A label has a column for each of its values, a set one for each flag, and a number one, standardised."""

    def __init__(self, task: Task, truth: pd.DataFrame) -> None:
        self.targets: list[dict[str, Any]] = []
        for target in task.targets:
            learned: dict[str, Any] = {"name": target.name, "kind": target.kind, "labels": list(target.labels)}
            if target.kind == "number":
                values = truth[target.name].to_numpy(float)
                learned |= {"mean": values.mean(), "spread": values.std() or 1.0, "range": [values.min(), values.max()]}
            self.targets.append(learned)

    def spans(self) -> Iterator[tuple[dict[str, Any], slice]]:
        """Each target with its columns."""
        start = 0
        for target in self.targets:
            yield target, slice(start, start := start + (len(target["labels"]) or 1))

    def wanted(self, truth: pd.DataFrame) -> Array:
        """The ideal outputs."""
        columns = [
            (truth[t["name"]].to_numpy(float) - t["mean"]) / t["spread"]
            if t["kind"] == "number"
            else label_flags(truth[t["name"]], t["labels"])
            for t in self.targets
        ]
        return np.column_stack(columns).astype(np.float32)

    def priors(self, wanted: Array) -> Array:
        """The outputs that are best without reading anything."""
        shares, priors = wanted.mean(axis=0).clip(1e-4, 1 - 1e-4), np.zeros(wanted.shape[1], np.float32)
        for target, span in self.spans():
            if target["kind"] != "number":
                priors[span] = np.log(shares[span] / (1 - shares[span] * (target["kind"] == "labels")))
        return priors

    def quality(self, outputs: Array, wanted: Array) -> float:
        """The mean over targets of their labels' average precision, or of a number's R²."""
        from sklearn.metrics import average_precision_score

        found = []
        for target, span in self.spans():
            if target["kind"] == "number":
                found.append(1 - np.mean((outputs[:, span] - wanted[:, span]) ** 2))
            elif (seen := wanted[:, span].any(axis=0)).any():
                scores = (
                    softmax(outputs[:, span])
                    if target["kind"] == "label" and seen.size > 1
                    else sigmoid(outputs[:, span])
                )
                # A few held-out examples are soon all in order. The Brier score then still tells models apart.
                brier = np.mean((scores - wanted[:, span]) ** 2)
                found.append(average_precision_score(wanted[:, span][:, seen], scores[:, seen]) - brier / 10)
        return float(np.mean(found or [0]))

    def calibrate(self, outputs: Array, wanted: Array) -> None:
        """On held-out examples, fit each label's probabilities and each flag's threshold."""
        for target, span in self.spans():
            if target["kind"] == "labels":
                chances, flags = sigmoid(outputs[:, span]).T, wanted[:, span].T > 0
                target["thresholds"] = np.array(list(map(profiler.best_threshold, chances, flags)))
            elif target["kind"] == "label":
                target["scale"], target["offsets"] = 1.0, np.zeros(len(target["labels"]))
                if len(target["labels"]) > 1:
                    # The calibration's prior expects margins, which are about a third of log-odds.
                    fitted = profiler.calibrate(outputs[:, span] / 3, wanted[:, span].argmax(axis=1))
                    target["scale"], target["offsets"] = fitted.scale / 3, np.asarray(fitted.offsets)

    def table(self, outputs: Array) -> pd.DataFrame:
        """Each target and its scores."""
        columns: dict[str, Any] = {}
        for target, span in self.spans():
            name, labels, own = target["name"], target["labels"], outputs[:, span]
            if target["kind"] == "number":
                columns[name] = (own[:, 0] * target["spread"] + target["mean"]).clip(*target["range"])
            elif target["kind"] == "label":
                chances = softmax(own * target["scale"] + target["offsets"]) if len(labels) > 1 else own * 0 + 1
                columns |= profiler.scored(name, labels, chances)
            else:
                columns[name] = profiler.label_sets(sigmoid(own) > target["thresholds"], labels)
                columns |= profiler.score_columns(name, labels, sigmoid(own))
        return pd.DataFrame(columns)
