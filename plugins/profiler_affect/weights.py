"""One linear model over the n-grams and the cues, with many outputs."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import scipy

from profiler import Array, Linear, Portable, grouped_folds, held_out_scores, without_empty_columns
from profiler_affect.features import Cued

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BLOCK_LENGTHS = (0.6, 0.35, 0.7)  # Words, word pairs and characters.
MOST_CUES = 4
Solver = Callable[["csr_array", Array], Linear]


def damped(cues: pd.DataFrame) -> Array:
    """The cues on a scale that suits a linear model, where a second word adds less than the first."""
    return np.column_stack(
        [np.sqrt(cues.drop(columns="tokens").to_numpy().clip(0, MOST_CUES)), np.log1p(cues["tokens"]) / 3]
    )


def svms(cost: float) -> Solver:
    """A linear SVM for each column of flags."""

    def solve(features: csr_array, flags: Array) -> Linear:
        rows = features.astype(np.float64)
        return Linear.for_flags(lambda column: Linear.svm(rows, flags[:, column], cost), flags, rows.shape[1])

    return solve


class Weights(Portable, version=1, fields="step rows used width dense dense_used"):
    """Scores that are linear in the n-grams and in some dense columns. Only the n-grams in use are stored, in bytes."""

    def __init__(self, joined: Linear, used: Array, cued: Cued, scale: float) -> None:
        width = cued.blocks[0].shape[1]
        sparse = used < width * len(BLOCK_LENGTHS)
        rows = joined.weights[sparse] * np.array(BLOCK_LENGTHS)[used[sparse] // width, None]
        self.step = np.abs(rows).max(axis=0, initial=1e-9) / 127
        self.rows = (rows / self.step).round().astype(np.int8)
        self.used, self.width = used[sparse].astype(np.int32), width
        self.dense = Linear(joined.weights[~sparse] * scale, joined.bias)
        self.dense_used = used[~sparse] - width * len(BLOCK_LENGTHS)

    def __call__(self, cued: Cued, dense: Array) -> Array:
        places, rows = self.shared(_unpacked)
        scores = self.dense(dense[:, self.dense_used])
        for number, block in enumerate(cued.blocks):
            columns = places[number][block.indices]
            scores += scipy.sparse.csr_array((block.data, columns, block.indptr), (block.shape[0], len(rows))) @ rows
        return scores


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
    blocks.append(scipy.sparse.csr_array((dense * scale).astype(np.float32)))
    features, used = without_empty_columns(scipy.sparse.hstack(blocks, format="csr"))
    apart = grouped_folds(groups if groups.max() >= folds else np.arange(len(y)), None, folds)
    held_out = held_out_scores(lambda train, test: solve(features[train], y[train])(features[test]), apart, y.shape)
    return Weights(solve(features, y), used, cued, scale), held_out
