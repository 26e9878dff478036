"""scikit-learn's verbs around any function that fits scores, such as a linear model's."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from profiler.learn.linear import softmax
from profiler.plugins.options import call
from profiler.support.arrays import Array
from profiler.support.portable import Portable


class Predictor(Portable, version=1, fields="scorer_ classes_ threshold_ range_"):
    """A classifier or a regressor, whichever its target asks for.

    `solve` takes the features and `y`, which is class numbers or floats, and `groups` if it names them. It gives a
    portable scorer, from features to log-odds or to one column of numbers. For two classes it may give the scorer and
    the probability above which to say the second, and for any number a list of bars to divide the probabilities by.
    With `clip`, numbers stay within the range that training saw.

    >>> rows = np.array([[0.0], [1.0], [5.0], [6.0]])
    >>> profiler.Predictor(profiler.Linear.logistic).fit(rows, np.array(list("aabb"))).predict(rows).tolist()
    ['a', 'a', 'b', 'b']
    """

    classes_: Any = None
    threshold_: float | list[float] | None = None
    range_: list[float] | None = None

    def __init__(self, solve: Callable[..., Any], clip: bool = True) -> None:
        self.solve, self.clip = solve, clip

    def fit(self, features: Any, y: Array, groups: Array | None = None) -> Self:
        """Fit to labels, or to numbers if `y` holds floats. `groups` gives each row's author."""
        if y.dtype.kind != "f":
            self.classes_, y = np.unique(y, return_inverse=True)
        elif self.clip:
            self.range_ = [float(y.min()), float(y.max())]
        solved = call(self.solve, features, y, groups=groups)
        self.scorer_, self.threshold_ = solved if isinstance(solved, tuple) else (solved, None)
        return self

    def predict_proba(self, features: Any) -> Array:
        """A probability for each of `classes_`."""
        return softmax(self.scorer_(features))

    def predict(self, features: Any) -> Array:
        """A number for each row, or a class: the likeliest, unless there is a threshold."""
        if self.classes_ is None:
            return np.clip(self.scorer_(features)[:, 0], *(self.range_ or (-np.inf, np.inf)))
        return self.decide(self.predict_proba(features))

    def decide(self, chances: Array) -> Array:
        """The class for each row of probabilities."""
        if isinstance(self.threshold_, list | None):
            return self.classes_[(chances / (self.threshold_ or 1)).argmax(axis=1)]
        return self.classes_[(chances[:, 1] > self.threshold_).astype(int)]
