"""Read times as people and tools spell them, into UTC. What could mean two things is asked about."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import TEXT, TIME
from profiler.errors import ProfilerError
from profiler.read.values import concatenated, stated
from profiler.support.arrays import Array

_MONTHS = pa.array(["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"], TEXT)
_DAY_AND_MONTH = r"^(\d{1,2})[./ -] ?(\d{1,2})[./ -] ?(\d{4}|\d{2})\b,?(.*)$"
_CLOCK = r"(?:^|[ T])(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d{1,6})?))?"
_ZONE_NAME = re.compile(r"\d(?: ?[AP]M)? +(?!(?:UTC|GMT|Z|[AP]M)\b)([A-Z]{2,5}|[A-Z][a-z]+ .*Time)(?: \d{4})?$")
# Names that only one zone has. PST, CST, EST and IST each have several.
_CLEAR_ZONES = {"PDT": "-0700", "MDT": "-0600", "EDT": "-0400", "CET": "+0100", "CEST": "+0200", "JST": "+0900"}
_EXCEL_EPOCH_DAYS = 25569


class UnclearDates(ProfilerError):
    """The dates so far do not show whether the day or the month comes first."""


def read_times(column: pa.Array, date_order: str | None, where: str) -> pa.Array:
    """Times in UTC, and null for what is no time. One without a zone is taken as UTC."""
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        return column.cast(TIME, safe=False)
    text = stated(column)
    distinct = pc.dictionary_encode(text)
    values = distinct.dictionary
    for parse in (_iso_times, _twitter_times):
        with suppress(pa.ArrowInvalid):
            parse(values[:9])  # Failing costs Arrow far more for each value than succeeding.
            return parse(values).take(distinct.indices)
    for zone, offset in _CLEAR_ZONES.items():
        if pc.match_substring(values, f" {zone}").true_count:
            return read_times(pc.replace_substring(text, f" {zone}", f" {offset}"), date_order, where)
    # Parsing takes 40 µs a time. Of those that differ only in their clock, one is enough.
    days, clocks = _apart(values)
    _, firsts, day = np.unique(pc.dictionary_encode(days).indices, return_index=True, return_inverse=True)
    parsed = _any_times(values.take(firsts).to_pandas(), date_order, where)
    return pa.array(parsed.take(day) + (clocks - clocks[firsts][day]), TIME).take(distinct.indices)


def _apart(text: pa.Array) -> tuple[pa.Array, Array]:
    """Times without their clocks, and each clock as a span of time. One without a sound clock stays whole.

    Hours 0, 1 to 11, 12, and the later ones stay apart, so that it does not matter whether AM or PM goes with them.
    """
    numbers = pc.extract_regex(text, _CLOCK).flatten()
    hour, minute, second = (pc.utf8_lpad(each.fill_null(""), 1, "0").cast(pa.float64()).to_numpy() for each in numbers)
    sound = numbers[0].is_valid().to_numpy(zero_copy_only=False) & (hour < 24)
    seconds, band = (hour * 3600 + minute * 60 + second) * sound, pa.array(np.digitize(hour, [1, 12, 13])).cast(TEXT)
    bare = pc.replace_substring_regex(text, _CLOCK, "\0", max_replacements=1)
    days = pc.if_else(sound, concatenated(bare, band), text)
    return days, (seconds * 1e6).round().astype("timedelta64[us]")


def shown_order(columns: Iterable[pa.Array]) -> str | None:
    """`dmy` or `mdy`, if these columns' dates allow only one. A file's dates are all written one way."""
    texts = [column.drop_null() for column in columns if pa.types.is_large_string(column.type)]
    numeric = [text for text in texts if pc.any(pc.match_substring_regex(text[:100], _DAY_AND_MONTH)).as_py()]
    if not numeric:
        return None
    dates = pc.unique(pc.utf8_slice_codeunits(pa.concat_arrays(numeric), 0, len("14. 02. 2023 ")))
    possible = _possible_orders(dates.to_pandas().str.extract(_DAY_AND_MONTH).dropna())
    return possible[0] if len(possible) == 1 else None


def _possible_orders(parts: pd.DataFrame) -> list[str]:
    return [order for order, month in (("dmy", parts[1]), ("mdy", parts[0])) if (month.astype(int) <= 12).all()]


def _iso_times(text: pa.Array) -> pa.Array:
    zoned = pc.any(pc.match_substring_regex(text[:9], r":\d.*[Z+-]")).as_py()
    return text.cast(TIME if zoned else pa.timestamp("us")).cast(TIME)


def _twitter_times(text: pa.Array) -> pa.Array:
    """`Tue Feb 14 09:15:07 +0000 2023`, rearranged as ISO: `strptime` is slower, and depends on the locale."""

    def part(start: int, end: int) -> pa.Array:
        return pc.binary_slice(text.view(pa.large_binary()), start, end).cast(TEXT)

    month = pc.utf8_lpad(pc.add(pc.index_in(part(4, 7), _MONTHS), 1).cast(TEXT), 2, "0")
    if month.null_count > text.null_count:
        raise pa.ArrowInvalid
    return concatenated(part(26, 40), "-", month, "-", part(8, 19), part(20, 25)).cast(TIME)


def _any_times(text: pd.Series, date_order: str | None, where: str) -> pd.Series:
    for value in text[text.str.contains(r"[A-Z]{2}|Time$")]:
        if zone := _ZONE_NAME.search(value):
            raise ProfilerError(
                f"{where}: the zone '{zone[1]}' in '{value}' is ambiguous. Write times in UTC, or with +01:00."
            )
    # To people, GMT+2 is two hours ahead. To the parser, as to POSIX, it is two behind.
    text = _year_first(text.str.replace(" · ", " "), date_order, where).str.replace(
        r" ?(?:UTC|GMT)(?:([+-]\d)|$)| \(.*\)$", r"\1", regex=True
    )
    times = _from_numbers(text)
    dated = text.str.contains(
        r"\d{4}\D+\w+\D+\d|\d\W*[A-Za-z]{3,}\W*\d\d|[A-Za-z]{3}\W+\d.*\d{4}|^\d{8}(?:T?\d{6}Z?)?$"
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for spelling in ("ISO8601", None, "mixed"):  # From the fastest. None takes the first value's for them all.
            pending = text[times.isna() & dated]
            times[pending.index] = pd.to_datetime(pending, format=spelling, utc=True, errors="coerce").dt.as_unit("us")
    return times


def _from_numbers(text: pd.Series) -> pd.Series:
    """Seconds, milliseconds, microseconds or nanoseconds since 1970, or a spreadsheet's days since 1900."""
    plain = text.str.fullmatch(r"\d+([.,]\d+)?|\d\.\d{9,}[eE]\+\d+") & ~text.str.fullmatch(r"(19|20)\d{6}(\d{6})?")
    number = pd.to_numeric(text.where(plain).str.replace(",", "."), errors="coerce").astype(float)
    seconds = pd.Series(np.nan, text.index)
    for scale in (1, 1e3, 1e6, 1e9):
        seconds = seconds.fillna((number / scale).where(lambda each: each.between(5e8, 5e9)))
    seconds = seconds.fillna(((number - _EXCEL_EPOCH_DAYS) * 86400).round().where(number.between(30000, 80000)))
    return pd.to_datetime((seconds * 1e3).round(), unit="ms", utc=True).dt.as_unit("us")


def _year_first(text: pd.Series, date_order: str | None, where: str) -> pd.Series:
    """Rewrite dates such as 14/02/2023 with the year first. The whole column decides which number is the day."""
    parts = text.str.extract(_DAY_AND_MONTH).dropna()
    if parts.empty:
        return text
    first, second = parts[0].astype(int), parts[1].astype(int)
    possible = _possible_orders(parts)
    if date_order is None and len(possible) != 1 and (first != second).any():
        value = text[(first != second).idxmax()]
        doubt = "could be day first or month first" if possible else "mix day first and month first"
        raise UnclearDates(
            f"{where}: dates such as '{value}' {doubt}. Say which with --date-order dmy or --date-order mdy."
        )
    day, month = (parts[0], parts[1]) if (date_order or [*possible, "dmy"][0]) == "dmy" else (parts[1], parts[0])
    year = parts[2].str.replace(r"^(\d\d)$", r"20\1", regex=True)
    # A month past 12 stays unread, where the parser would swap it with the day.
    rewritten = (year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + parts[3]).where(month.astype(int) <= 12, "")
    return rewritten.reindex(text.index).fillna(text)
