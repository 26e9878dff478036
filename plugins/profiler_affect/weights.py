"""One linear model over the n-grams and the cues, with many outputs."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from profiler import Array, Linear, Portable, grouped_folds, progress, without_empty_columns
from profiler_affect.features import Cued

BLOCK_LENGTHS = (0.6, 0.35, 0.7)  # Words, word pairs and characters.
MOST_CUES = 4
Solver = Callable[[csr_array, Array], Linear]


def damped(cues: pd.DataFrame) -> Array:
    """The cues on a scale that suits a linear model, where a second word adds less than the first."""
    return np.column_stack(
        [np.sqrt(cues.drop(columns="tokens").to_numpy().clip(0, MOST_CUES)), np.log1p(cues["tokens"]) / 3]
    )


def svms(cost: float) -> Solver:
    """A linear SVM for each column of flags."""

    def solve(features: csr_array, flags: Array) -> Linear:
        weights, bias = np.zeros((features.shape[1], flags.shape[1]), np.float32), np.where(flags[0], 1.0, -1.0)
        features = features.astype(np.float64)
        for column in np.flatnonzero(flags.any(axis=0) & ~flags.all(axis=0)):
            svm = Linear.svm(features, flags[:, column], cost)
            weights[:, column], bias[column] = svm.weights[:, 0], svm.bias[0]
        return Linear(weights, bias)

    return solve


class Weights(Portable, name="affect.weights/1"):
    """Scores that are linear in the n-grams and in some dense columns. Only the n-grams in use are stored, in bytes."""

    def __init__(self, joined: Linear, used: Array, cued: Cued, scale: float) -> None:
        width = cued.blocks[0].shape[1]
        sparse = used < width * len(BLOCK_LENGTHS)
        rows = joined.weights[sparse] * np.array(BLOCK_LENGTHS)[used[sparse] // width, None]
        self.step = np.abs(rows).max(axis=0, initial=1e-9) / 127
        self.rows, self.used, self.width = (
            (rows / self.step).round().astype(np.int8),
            used[sparse].astype(np.int32),
            width,
        )
        self.dense = Linear(joined.weights[~sparse] * scale, joined.bias)
        self.dense_used = used[~sparse] - width * len(BLOCK_LENGTHS)

    def __call__(self, cued: Cued, dense: Array) -> Array:
        places, rows = _unpacked(self)
        scores = self.dense(dense[:, self.dense_used])
        for number, block in enumerate(cued.blocks):
            columns = places[number][block.indices]
            scores += csr_array((block.data, columns, block.indptr), (block.shape[0], len(rows))) @ rows
        return scores


@lru_cache(maxsize=8)
def _unpacked(weights: Weights) -> tuple[Array, Array]:
    """Each block's column's row among the weights, and those with a last row of zeros for the columns never seen."""
    places = np.full(weights.width * len(BLOCK_LENGTHS), len(weights.used), np.int32)
    places[weights.used] = np.arange(len(weights.used))
    rows = np.vstack([weights.rows, np.zeros_like(weights.step, np.int8)]) * weights.step.astype(np.float32)
    return places.reshape(-1, weights.width), rows


def fit_weights(
    cued: Cued, dense: Array, scale: float, y: Array, solve: Solver, groups: Array, folds: int = 3
) -> tuple[Weights, Array]:
    """The fitted weights, and each example's scores from a fit without its author. `scale` is the dense columns'."""
    blocks = [block * length for block, length in zip(cued.blocks, BLOCK_LENGTHS, strict=True)]
    features, used = without_empty_columns(
        hstack([*blocks, csr_array((dense * scale).astype(np.float32))], format="csr")
    )
    held_out = np.zeros(y.shape)
    for train, test in progress(
        grouped_folds(groups if groups.max() >= folds else np.arange(len(y)), None, folds), "Folds"
    ):
        held_out[test] = solve(features[train], y[train])(features[test]) if len(train) else 0
    return Weights(solve(features, y), used, cued, scale), held_out
