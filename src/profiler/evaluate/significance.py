"""Whether a difference is more than chance."""

import numpy as np
import pandas as pd

from profiler.support.arrays import Array

SIGNIFICANT = 0.05
_MARGIN_SHARE = 0.6  # By simulation, enough to hold the 5% level when a label has two examples.
_ROUNDING = 5e-6  # Saved scores have six decimals.


def holm(p_values: pd.Series) -> pd.Series:
    """P-values corrected for how many there are, by Holm's method. Tests that could not be made do not count.

    >>> profiler.holm(pd.Series([0.01, 0.04])).tolist()
    [0.02, 0.04]
    """
    ranked = p_values.dropna().sort_values(kind="stable")
    return (ranked * np.arange(len(ranked), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)


def paired_p(difference: float, resampled: Array, authors: int, margin: float = 0) -> float:
    """The two-sided p of a difference in a metric, from that difference on each of the same resamples of authors.

    It is a t-test on the bootstrap's standard error. A metric such as accuracy moves in steps, and one is taken off
    the difference, as in McNemar's test. Without that, small test sets would reject too often. The error also has
    both results' `Scores.margin`, added as squares, for a label that is too rare for the bootstrap.
    """
    from scipy.special import stdtr

    resampled = np.sort(resampled[~np.isnan(resampled)])
    if len(resampled) < 2 or authors < 2 or np.isnan(difference):
        return float("nan")
    steps = np.diff(resampled)
    beyond = abs(difference) - max(_ROUNDING, steps[steps > _ROUNDING].min(initial=np.ptp(resampled)))
    error = np.hypot(resampled.std(ddof=1) * np.sqrt(authors / (authors - 1)), _MARGIN_SHARE * margin)
    return float(2 * stdtr(authors - 1, -beyond / max(error, _ROUNDING))) if beyond > 0 else 1.0
