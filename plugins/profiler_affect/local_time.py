"""Local time, for the analyses."""

import zoneinfo

import pandas as pd

from profiler import ProfilerError


def local_times(times: pd.Series, zone: str) -> pd.Series:
    """UTC times on the clocks of a zone."""
    try:
        return times.dt.tz_convert(zoneinfo.ZoneInfo(zone))
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise ProfilerError(f"There is no time zone '{zone}'. Name one such as America/New_York or UTC.") from None
