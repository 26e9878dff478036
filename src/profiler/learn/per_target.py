"""Make scikit-learn estimators, which learn one target, serve a whole task."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from profiler.corpus.predictions import label_flags, label_sets, score_columns, scored
from profiler.corpus.targets import Target
from profiler.learn.linear import softmax
from profiler.learn.predictor import Predictor
from profiler.learn.tuned import FocusedSvm
from profiler.plugins.options import call
from profiler.support.arrays import Array
from profiler.support.portable import Portable


class PerTarget(Portable, version=1, fields="targets estimators"):
    """A joint classifier from estimators that `make` gives: one for each target, or for each label of a set.

    >>> joint = profiler.PerTarget([profiler.Target("stars", kind="number")], profiler.general_estimator)
    """

    def __init__(self, targets: Sequence[Target], make: Callable[[Target], Any]) -> None:
        self.targets = [{"name": t.name, "kind": t.kind, "labels": list(t.labels)} for t in targets]
        self.estimators = [[make(t) for _ in (t.labels if t.kind == "labels" else [t])] for t in targets]

    def fit(self, features: Any, truth: pd.DataFrame, groups: Array | None = None) -> Self:
        """Fit every estimator. One whose `fit` names `groups` gets each example's author."""
        for target, estimators in zip(self.targets, self.estimators, strict=True):
            column = truth[target["name"]]
            if target["kind"] == "labels":
                outputs = list(label_flags(column, target["labels"]).T)
            else:
                outputs = [column.to_numpy(float if target["kind"] == "number" else str)]
            for i, output in enumerate(outputs):
                if len(np.unique(output)) == 1:
                    estimators[i] = Constant()  # Most classifiers refuse a single class.
                call(estimators[i].fit, features, output, groups=groups)
        return self

    @property
    def takes_counts(self) -> bool:
        """Whether it is one `FocusedSvm`, which scores `HashedNgrams.counted` faster than their matrix."""
        first, *others = [estimator for each in self.estimators for estimator in each] or [None]
        return not others and type(first) is Predictor and type(first.scorer_) is FocusedSvm

    def predict(self, features: Any) -> pd.DataFrame:
        """Each target and its scores."""
        columns: dict[str, Any] = {}
        for target, estimators in zip(self.targets, self.estimators, strict=True):
            name, labels = str(target["name"]), target["labels"]
            if target["kind"] == "number":
                columns[name] = np.asarray(estimators[0].predict(features), float)
            elif target["kind"] == "label":
                guesses, probabilities = _classify(estimators[0], features, labels)
                columns |= scored(name, labels, probabilities) | {name: guesses.astype(object)}
            else:
                each = [_classify(estimator, features, [True]) for estimator in estimators]
                columns[name] = label_sets(np.column_stack([guesses for guesses, _ in each]), labels)
                columns |= score_columns(name, labels, np.hstack([probabilities for _, probabilities in each]))
        return pd.DataFrame(columns)


def _classify(estimator: Any, features: Any, labels: Sequence[Any]) -> tuple[Array, Array]:
    """The estimator's guesses, and a probability for each of `labels` from the best thing that it offers."""
    if hasattr(estimator, "predict_proba"):
        probabilities = estimator.predict_proba(features)
    elif hasattr(estimator, "decision_function"):
        probabilities = softmax(estimator.decision_function(features))
    else:
        guesses = np.asarray(estimator.predict(features))
        return guesses, (guesses[:, None] == np.array(labels)).astype(float)
    ours = type(estimator) is Predictor  # It is spared scoring twice.
    guesses = np.asarray(estimator.decide(probabilities) if ours else estimator.predict(features))
    return guesses, pd.DataFrame(probabilities, columns=estimator.classes_).reindex(
        columns=labels, fill_value=0.0
    ).to_numpy()


class Constant(Portable, version=1, fields="guess_ classes_ shares_"):
    """Ignores the features: the commonest label with the labels' shares, or the mean of a number."""

    classes_: Any = None
    shares_: Any = None

    def fit(self, features: object, y: Array) -> Self:
        """Count the labels, or average the numbers."""
        if y.dtype.kind == "f":
            self.guess_ = float(y.mean())
        else:
            self.classes_, counts = np.unique(y, return_counts=True)
            self.guess_, self.shares_ = self.classes_[counts.argmax()].item(), counts / len(y)
        return self

    def predict(self, features: Any) -> Array:
        """The same guess for every row."""
        return np.full(_length(features), self.guess_)

    def predict_proba(self, features: Any) -> Array:
        """The same shares for every row."""
        return np.tile(self.shares_, (_length(features), 1))


def _length(features: Any) -> int:
    return features.shape[0] if hasattr(features, "shape") else len(features)
