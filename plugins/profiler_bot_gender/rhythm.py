"""When an account posts: at regular gaps, through the night, or in bursts."""

import numpy as np
import pandas as pd

from profiler import Array, Documents

NAMES = ["regular_gaps", "posts_all_night", "bursts"]
DAY = 24 * 60  # Times are read to the minute, which every format with a time of day has.
FEWEST_POSTS, SHORTEST_SPAN = 10, DAY // 2
BURST_GAP, SCHEDULE_GAP = 1, 10
NIGHT_HOURS = 6
DOUBT = 10  # Each share counts this many further cases against itself, so that a few posts show little.


def rhythm(documents: Documents) -> pd.DataFrame:
    """`NAMES`, each from 0 to 1, for each document. NaN where times are missing, few, close together or only dates."""
    times, size = documents.column("created_at"), len(documents)
    known = times.notna().to_numpy()
    if not known.any():
        return pd.DataFrame(np.full((size, len(NAMES)), np.nan), columns=NAMES)
    owners, minutes = documents.owners[known], times[known].to_numpy("datetime64[m]").astype(np.int64)
    order = np.lexsort((minutes, owners))
    owners, minutes = owners[order], minutes[order]
    follows = owners[1:] == owners[:-1]
    gaps, whose = np.diff(minutes)[follows], owners[1:][follows]

    def total(values: Array) -> Array:
        return np.bincount(whose, values, size)

    count = np.bincount(whose, minlength=size)
    repeated = (np.abs(gaps - np.roll(gaps, 1)) <= 1) & (np.diff(whose, prepend=-1) == 0) & (gaps >= SCHEDULE_GAP)
    shares = [total(repeated) / (count + DOUBT), _sleepless(owners, minutes, size)]
    shares.append(total(gaps <= BURST_GAP) / (count + DOUBT))
    # A date's midnight moves by an hour with summer time.
    has_clock = total(~np.isin(gaps % DAY, (0, 60, DAY - 60))) > 0
    hourly = total(gaps == 60) > count / 2
    measured = (count + 1 >= FEWEST_POSTS) & (total(gaps) >= SHORTEST_SPAN) & (has_clock | hourly)
    return pd.DataFrame(np.where(measured, shares, np.nan).T, columns=NAMES)


def _sleepless(owners: Array, minutes: Array, size: int) -> Array:
    """How busy the quietest `NIGHT_HOURS` of the day are, where 1 is as busy as any. It needs no time zone."""
    hours = minutes // 60
    first = (np.diff(hours, prepend=hours[:1] - 1) != 0) | (np.diff(owners, prepend=-1) != 0)
    active = np.bincount(owners[first] * 24 + hours[first] % 24, minlength=size * 24).reshape(size, 24)
    nights = np.sum([np.roll(active, shift, axis=1) for shift in range(NIGHT_HOURS)], axis=0)
    return nights.min(axis=1) * (24 / NIGHT_HOURS) / (active.sum(axis=1) + DOUBT)
