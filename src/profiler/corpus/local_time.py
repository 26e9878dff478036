"""Local time, for the analyses."""

import zoneinfo

import pandas as pd

from profiler.errors import ProfilerError


def local_times(times: pd.Series, zone: str) -> pd.Series:
    """UTC times on the clocks of a zone.

    >>> profiler.local_times(pd.Series([profiler.moment("2022-01-01T03:00")]), "America/New_York").dt.hour.tolist()
    [22]
    """
    try:
        return times.dt.tz_convert(zoneinfo.ZoneInfo(zone))
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise ProfilerError(f"There is no time zone '{zone}'. Name one such as America/New_York or UTC.") from None
