"""The sliding window that a system trains on."""

import numpy as np

from profiler import DAY, Array
from profiler_cascade.sizes import Sizing


def latest(moments: Array, days: int, sizing: Sizing) -> Array:
    """The rows of the last `days` before training, in order of time. With 0, all rows.

    Training is at the first midnight (UTC) by which the last example's size was known. So a lag takes up some of the
    window, though never its last day.
    """
    lag = sizing.lag * DAY * (sizing.sizes == "counts")
    start = min((moments.max() + lag) // DAY + 1 - days, moments.max() // DAY) * DAY if days > 0 else -np.inf
    order = np.argsort(moments, kind="stable")
    return order[moments[order] >= start]
