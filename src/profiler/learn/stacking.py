"""Stacking: a second level learns from the first level's scores on examples that it did not see."""

from collections.abc import Callable, Sequence

import numpy as np

from profiler.learn.linear import softmax
from profiler.support.arrays import Array
from profiler.support.parallel import progress


def held_out_scores(
    score: Callable[[Array, Array], Array], folds: Sequence[tuple[Array, Array]], shape: tuple[int, ...]
) -> Array:
    """Each row's scores from a fit without it. `score` fits to its first row numbers, and scores its second.

    `shape` is the result's. A row that no fold tests, or whose fold has nothing to train on, gets zeros.

    >>> y, folds = np.array([1.0, 3.0]), profiler.grouped_folds(np.arange(2))
    >>> profiler.held_out_scores(lambda train, test: y[train].mean(), folds, y.shape)
    array([3., 1.])
    """
    scores = np.zeros(shape)
    for train, test in progress(folds, "Folds"):
        if len(train):
            scores[test] = score(train, test)
    return scores


def weigh_members(
    scores: Array, y: Array, prior: Array, precision: Array, least: float = 0.0
) -> tuple[Array, Array, float]:
    """A weight for each member and an offset for each output, and the loss that they leave.

    `scores` has each member's outputs for each row. They are log-odds if `y` holds class numbers, and are fitted by
    least squares if it holds floats. The weights, which are at least `least`, and then the offsets have a Gaussian
    prior with the mean `prior` and the matrix `precision`.

    >>> y = np.array([1.0, 2.0, 4.0])
    >>> profiler.weigh_members(y[None, :, None] / 2, y, np.zeros(2), 1e-9 * np.eye(2))[0].round(2)
    array([2.])
    """
    from scipy.optimize import minimize

    members, _, width = scores.shape
    numbers = y.dtype.kind == "f"
    wanted = y[:, None] if numbers else np.eye(max(2, width))[y]

    def loss(x: Array) -> tuple[float, Array]:
        outputs, pull = np.tensordot(x[:members], scores, 1) + x[members:], precision @ (x - prior)
        outputs = outputs if numbers else softmax(outputs)
        errors = (outputs - wanted)[:, -width:]
        value = (errors**2).sum() / 2 if numbers else -np.log((outputs * wanted).sum(axis=1) + 1e-12).sum()
        return value + pull @ (x - prior) / 2, np.r_[(scores * errors).sum(axis=(1, 2)), errors.sum(axis=0)] + pull

    best = minimize(loss, prior, jac=True, bounds=[(least, None)] * members + [(None, None)] * width)
    return best.x[:members], best.x[members:], best.fun
