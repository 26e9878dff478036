"""Decide between labels of which some are rare. The likeliest label is then hardly ever a rare one."""

import numpy as np

from profiler.support.arrays import Array

RATIO, FEWEST_EXAMPLES = 3, 3
ACCURACY_WEIGHT = 0.5  # Beside macro F1. With this, a rare label is said nearly as often as it occurs.
_POWERS = np.linspace(0, 1, 11)


def imbalanced(sizes: Array) -> bool:
    """Whether the commonest label has three times the examples of another. One or two strays make no label.

    >>> profiler.imbalanced(np.array([30, 10]))
    True
    """
    sizes = np.asarray(sizes)
    return bool(((sizes >= FEWEST_EXAMPLES) & (RATIO * sizes <= sizes.max())).any())


def label_bars(chances: Array, y: Array) -> list[float]:
    """From held-out probabilities and labels' numbers, a bar for each label, to divide its probability by.

    The bars are the labels' shares to the power that gives the best macro F1 and accuracy. Those are measured
    against a blend of the labels and the probabilities, since a few rare examples alone would choose by chance.

    >>> profiler.label_bars(np.eye(2)[[0, 0, 1]], np.array([0, 0, 1]))
    [0.5, 0.5]
    """
    flags = np.eye(chances.shape[1])[y]
    truth, sizes = (flags + chances) / 2, flags.sum(axis=0).clip(FEWEST_EXAMPLES)

    def merit(power: float) -> float:
        said = np.eye(len(sizes))[(chances / sizes**power).argmax(axis=1)]
        hits = (said * truth).sum(axis=0)
        return ACCURACY_WEIGHT * hits.sum() / len(y) + (2 * hits / (said + truth).sum(axis=0)).mean()

    bars = sizes ** max(_POWERS, key=merit)
    return (bars / bars.sum()).tolist()
