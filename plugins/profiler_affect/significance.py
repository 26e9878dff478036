"""What the analyses share in testing and in telling the time."""

import zoneinfo

import numpy as np
import pandas as pd

from profiler import ProfilerError

LEVEL = 0.05


def holm(p_values: pd.Series) -> pd.Series:
    """P-values corrected for how many there are, by Holm's method. Tests that could not be made do not count."""
    ranked = p_values.dropna().sort_values(kind="stable")
    return (ranked * np.arange(len(ranked), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)


def local_times(times: pd.Series, zone: str) -> pd.Series:
    """UTC times on the clocks of a zone."""
    try:
        return times.dt.tz_convert(zoneinfo.ZoneInfo(zone))
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise ProfilerError(f"There is no time zone '{zone}'. Name one such as America/New_York or UTC.") from None
