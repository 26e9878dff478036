"""How well scores rank: AUC and average precision. Intervals call these hundreds of times, so each is one sort."""

import numpy as np

from profiler.support.arrays import Array


def _ties(scores: Array, flags: Array, groups: Array) -> tuple[Array, Array, Array]:
    """For each run of equal scores in a group, lowest first: the group, its positives and its negatives."""
    bits = np.nan_to_num(scores.astype(np.float32) + 0, nan=-np.inf).view(np.int32).astype(np.int64)
    keys = np.sort(groups.astype(np.int64) << 33 | np.where(bits < 0, ~bits, bits + 2**31) << 1 | flags)
    starts = np.flatnonzero(np.diff(keys >> 1, prepend=-1))
    positives = np.add.reduceat(keys & 1, starts)
    return keys[starts] >> 33, positives, np.diff(starts, append=len(keys)) - positives


def auc_by(scores: Array, flags: Array, groups: Array) -> tuple[Array, Array, Array]:
    """For each group, numbered from 0: its AUC, which is NaN if it has one class, its positives and its size.

    A missing score ranks last.

    >>> profiler.auc_by(np.array([0.2, 0.8, 0.5]), np.array([False, True, True]), np.array([0, 0, 1]))[0].tolist()
    [1.0, nan]
    """
    group, positives, negatives = _ties(scores, flags, groups)
    all_positives, all_negatives = np.bincount(group, positives), np.bincount(group, negatives)
    below = np.cumsum(negatives) - negatives / 2 - (np.cumsum(all_negatives) - all_negatives)[group]
    pairs = all_positives * all_negatives
    areas = np.bincount(group, positives * below) / np.where(pairs > 0, pairs, np.nan)
    return areas, all_positives, all_positives + all_negatives


def average_precision_of(scores: Array, flags: Array) -> float:
    """The mean, over the positives, of the precision among everything that is scored at least as high."""
    _, positives, negatives = (each[::-1] for each in _ties(scores, flags, np.zeros(len(flags), int)))
    precisions = np.cumsum(positives) / np.cumsum(positives + negatives)
    return float((positives * precisions).sum() / positives.sum()) if positives.any() else float("nan")
