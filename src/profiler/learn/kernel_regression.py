"""Kernel regression on a fixed set of training rows."""

import numpy as np

from profiler.support.arrays import Array

CHUNK_ROWS = 2048  # With far fewer, waking BLAS's threads for each product takes longer than the product.


def nearness(rows: Array, landmarks: Array, weights: Array | None = None) -> Array:
    """`exp(rows @ landmarks.T)`, or its product with `weights`. Further columns make any Gaussian kernel of this.

    It is in double precision, since BLAS rounds by the size of the batch.

    >>> profiler.nearness(np.zeros((1, 2)), np.ones((3, 2)))
    array([[1., 1., 1.]])
    """
    found = np.empty((len(rows), len(landmarks) if weights is None else weights.shape[1]))
    columns, room = landmarks.T.astype(float), np.empty((min(CHUNK_ROWS, len(rows)), len(landmarks)))
    for start in range(0, len(rows), CHUNK_ROWS):
        chunk = rows[start : start + CHUNK_ROWS].astype(float)
        near = np.exp(np.matmul(chunk, columns, out=room[: len(chunk)]), out=room[: len(chunk)])
        found[start : start + CHUNK_ROWS] = near if weights is None else near @ weights.astype(float)
    return found
