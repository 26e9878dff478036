"""The reposts in a post's first minutes, for `observe`."""

from dataclasses import replace

import numpy as np
import pandas as pd

from profiler import Array, Events, Stream
from profiler_cascade.network import followers_of
from profiler_cascade.sizes import Sizing, members

SEEN = "seen"  # Not a feature: the least that the final size can be.


def first_reposts(stream: Stream, sizing: Sizing, minutes: float) -> pd.DataFrame:
    """For each root post, by its row: the reposts `SEEN` in its first minutes, and numbers that describe them.

    Where the stream ends before those minutes do, the author's usual early reposts stand in for the rest.
    """
    rows, window = np.flatnonzero(~stream.is_repost), 60 * minutes
    reposts = members(stream, sizing if sizing.sizes == "events" else replace(sizing, edges="virtual"))
    authors, moments, times = stream.authors[rows], stream.moments[rows], stream.times[rows]
    posts, at = np.searchsorted(rows, reposts["root"]), reposts["time"].to_numpy()
    ages = (at - times[posts]) / window

    # An explanation tries other words in a draft at the moment of a real post, whose reposts it shares.
    latest = Events(authors, times).before(authors, np.nextafter(moments, np.inf)).latest()
    real = np.where(np.isnan(times) & (times[latest] == moments) & (latest >= 0), latest, np.arange(len(rows)))

    def early(values: Array | float = 1.0) -> Array:
        return np.bincount(posts, values * (ages <= 1), len(rows))[real]

    seen = early()
    earlier = Events(authors, times + window, seen).before(authors, moments)
    usual = earlier.total() / (earlier.count() + 1)
    unseen = usual * ((moments + window - np.fmax.reduce(stream.times, initial=0)) / window).clip(0, 1)
    # An account that reposts the author's every post says less about this one than a new reposter does.
    pairs = stream.pairs(reposts["account"].to_numpy(), authors[posts])
    habit = Events(pairs, at).before(pairs, at).count()
    reach = followers_of(stream, sizing, reposts["row"].to_numpy()).clip(0)
    numbers = {
        "early": np.log1p(seen + unseen),
        "early_any": (seen + unseen).clip(0, 1),
        "early_usual": np.log1p(usual),
        "early_late": np.log1p(early(ages) + unseen / 2),
        "early_new": np.log1p(early(1 / (1 + habit))),
        "early_reach": np.log1p(early(reach) / 1000),
    }
    return pd.DataFrame(numbers | {SEEN: seen}, rows, dtype=np.float32)
