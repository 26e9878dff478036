"""Turn a classifier's scores into probabilities, and probabilities into decisions."""

from typing import NamedTuple

import numpy as np

from profiler.learn.linear import Linear, sigmoid, softmax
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
    """Fit to held-out scores: a column for each class, or one for two classes. `y` has the classes' numbers."""
    from scipy.optimize import minimize

    truth, width = np.eye(max(2, scores.shape[1]))[y], scores.shape[1]
    prior, pull = np.r_[USUAL_SCALE, np.zeros(width)], np.r_[SCALE_PULL, np.full(width, OFFSET_PULL)]

    def loss(x: Array) -> tuple[float, Array]:
        probabilities = Calibration(x[0], x[1:])(scores)
        error = (probabilities - truth)[:, -width:]
        value = -np.log((probabilities * truth).sum(axis=1) + 1e-12).sum() + pull @ (x - prior) ** 2 / 2
        return value, np.r_[(error * scores).sum(), error.sum(axis=0)] + pull * (x - prior)

    best = minimize(loss, prior, jac=True, bounds=[(0.5, None)] + [(None, None)] * width, method="L-BFGS-B")
    return Calibration(best.x[0], best.x[1:], best.fun)


def best_threshold(probabilities: Array, truth: Array, least: float = 0.05) -> float:
    """The probability above which saying yes gives the best F1.

    For calibrated scores that is half of the best F1 (Lipton et al. 2014), which varies less than the best cut itself.
    """
    hits = np.cumsum(truth[np.argsort(-probabilities, kind="stable")])
    return float(np.clip((hits / (np.arange(1, len(hits) + 1) + hits[-1])).max(), least, 0.5))


def weigh_flags(inputs: Array, flags: Array, cost: float, scales: Array | None = None) -> tuple[Linear, Array]:
    """From held-out scores to each flag's log-odds, by logistic regression, and each flag's best threshold.

    `scales` has a row for each flag. An input with a larger scale is penalised less.
    """
    from sklearn.linear_model import LogisticRegression

    weights, bias = np.zeros((inputs.shape[1], flags.shape[1])), np.where(flags[0], 9.0, -9.0)
    for column in np.flatnonzero(flags.any(axis=0) & ~flags.all(axis=0)):
        scale = 1 if scales is None else scales[column]
        fitted = LogisticRegression(C=cost, solver="newton-cholesky").fit(inputs * scale, flags[:, column])
        weights[:, column], bias[column] = fitted.coef_[0] * scale, fitted.intercept_[0]
    weigher = Linear(weights, bias)
    return weigher, np.array(list(map(best_threshold, sigmoid(weigher(inputs)).T, flags.T)))
