"""Turn a classifier's scores into probabilities, and probabilities into decisions."""

from typing import NamedTuple

import numpy as np

from profiler.learn.linear import Linear, sigmoid, softmax
from profiler.learn.stacking import weigh_members
from profiler.support.arrays import Array

# A weak prior on the scale and the offsets, without which a few separable examples would give certainty.
USUAL_SCALE, SCALE_PULL, OFFSET_PULL = 3.0, 0.02, 0.5


class Calibration(NamedTuple):
    """Log-odds are `scale * scores + offsets`. `loss` is the log loss that they leave."""

    scale: float = USUAL_SCALE
    offsets: Array | float = 0.0
    loss: float = np.inf

    def __call__(self, scores: Array) -> Array:
        return softmax(self.scale * scores + self.offsets)


def calibrate(scores: Array, y: Array) -> Calibration:
    """Fit to held-out scores: a column for each class, or one for two classes. `y` has the classes' numbers.

    Calling the result turns scores into probabilities.

    >>> profiler.calibrate(np.array([[-1.0], [1.0]]), np.array([0, 1]))(np.array([[0.0]])).round(2)
    array([[0.5, 0.5]])
    """
    width = scores.shape[1]
    prior, pull = np.r_[USUAL_SCALE, np.zeros(width)], np.r_[SCALE_PULL, np.full(width, OFFSET_PULL)]
    (scale,), offsets, loss = weigh_members(scores[None], y, prior, np.diag(pull), least=0.5)
    return Calibration(scale, offsets, loss)


def best_threshold(probabilities: Array, truth: Array, least: float = 0.05) -> float:
    """From probabilities and true flags, the probability above which saying yes gives the best F1.

    For calibrated scores that is half of the best F1 (Lipton et al. 2014), which varies less than the best cut itself.

    >>> profiler.best_threshold(np.array([0.9, 0.6, 0.3]), np.array([True, False, True]))
    0.4
    """
    hits = np.cumsum(truth[np.argsort(-probabilities, kind="stable")])
    return float(np.clip((hits / (np.arange(1, len(hits) + 1) + hits[-1])).max(), least, 0.5))


def weigh_flags(inputs: Array, flags: Array, cost: float, scales: Array | None = None) -> tuple[Linear, Array]:
    """From held-out scores to each flag's log-odds, by logistic regression, and each flag's best threshold.

    `scales` has a row for each flag. An input with a larger scale is penalised less.

    >>> weigher, thresholds = profiler.weigh_flags(np.array([[-1.0], [1.0]]), np.array([[False], [True]]), cost=1)
    """

    def fit(column: int) -> Linear:
        scale = np.ones(inputs.shape[1]) if scales is None else scales[column]
        fitted = Linear.logistic(inputs * scale, flags[:, column], cost, solver="newton-cholesky")
        return Linear(fitted.weights * scale[:, None], fitted.bias)

    weigher = Linear.for_flags(fit, flags, inputs.shape[1], certain=9.0)
    return weigher, np.array(list(map(best_threshold, sigmoid(weigher(inputs)).T, flags.T)))
