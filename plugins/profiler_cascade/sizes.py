"""Cascades' sizes: where they come from, when each became known, and the examples that they make."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from profiler import DAY, Array, Corpus, ProfilerError, Stream, Unsupported
from profiler_cascade.graph import rebuilt
from profiler_cascade.metrics import SIZES

logger = logging.getLogger("profiler.cascade")

MOST_GROWTH = 2.0  # The most that extrapolation multiplies by. Most reposts come in the first hours.
NEEDS = "they need posts with times, and either reposts or repost counts, in the input or in --history"


@dataclass(frozen=True)
class Sizing:
    """The task's options that features depend on."""

    sizes: str = "auto"
    lag: float = 2.0
    edges: str = "virtual"
    graph: bool = True
    followers: bool = True

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Sizing":
        """From all of a task's or an analysis's settings."""
        return cls(**{each.name: settings[each.name] for each in fields(cls)})

    def on(self, stream: Stream) -> "Sizing":
        """With `sizes` settled for a stream. Events are used if they make up half of what the platform counted."""
        if self.lag <= 0:
            raise ProfilerError("The lag must be above 0 days, or a post's count would be known as it is written.")
        events, counted = stream.shared(_evidence)
        has = {"events": events > 0, "counts": counted is not None}
        if has.get(self.sizes):
            return self
        return replace(self, sizes="events" if events and 2 * events >= (counted or 0) else "counts")


def _evidence(stream: Stream) -> tuple[int, float | None]:
    counts = stream.repost_counts()[1]
    return int((stream.originals >= 0).sum()), None if np.isnan(counts).all() else float(np.nansum(counts))


def _check_observable(stream: Stream, minutes: float, lag: float) -> None:
    """Raise an error unless a stream can show the reposts in a post's first minutes."""
    if not 0 <= 60 * minutes <= lag * DAY:
        raise ProfilerError(
            f"The option observe is minutes after a post, from 0 to the lag of {lag:g} days. It cannot be {minutes:g}."
        )
    if minutes and not (stream.originals[~np.isnan(stream.times)] >= 0).any():
        raise Unsupported(
            f"With observe={minutes:g} each repost is needed, with its time, and this input has no repost of any of "
            "its posts. Add them to the input or to --history, or train without observe."
        )


def cuts_of(cuts: str) -> list[int]:
    """The two limits that an option gives."""
    parts = [part.strip() for part in cuts.split(",")]
    if len(parts) != 2 or not all(part.isdecimal() for part in parts) or int(parts[0]) >= int(parts[1]):
        raise ProfilerError(f"The cuts are two rising whole numbers, such as 10,100 or 0,3. They cannot be '{cuts}'.")
    return [int(part) for part in parts]


def steps(stream: Stream, sizing: Sizing) -> pd.DataFrame:
    """Each time that a cascade was seen to change: its `root`, the `time`, its size `before` and `after`.

    `first` marks the step from which the cascade counts as known. That is the post itself where there are events.
    """
    known, counts = stream.repost_counts(sizing.lag * DAY)
    if sizing.sizes == "counts":
        rows = np.flatnonzero(~np.isnan(known))
        return pd.DataFrame(
            {"root": rows, "time": known[rows], "before": 0, "after": counts[rows].clip(0), "first": True}
        )
    reposts, rows = members(stream, sizing), np.flatnonzero(~stream.is_repost & ~np.isnan(stream.times))
    posted = pd.DataFrame({"root": rows, "time": stream.times[rows], "before": 0, "after": 0, "first": True})
    grown = reposts[["root", "time"]].assign(before=reposts["rank"] - 1, after=reposts["rank"], first=False)
    return pd.concat([posted, grown], ignore_index=True)


def members(stream: Stream, sizing: Sizing) -> pd.DataFrame:
    """The reposts that count, each with its `rank` in its cascade."""
    reposts, _ = stream.shared(rebuilt, sizing.graph)
    if sizing.edges == "component":
        if stream.follows is None or not sizing.graph:
            raise Unsupported("Without a follow graph no repost is in its root's component. Give one with --follows.")
        reposts = reposts[reposts["connected"]]
    return reposts.assign(rank=reposts.groupby("root").cumcount() + 1)


def sizes_at(stream: Stream, sizing: Sizing, moment: float = np.inf) -> Array:
    """Each post's size, counting the events before a moment. NaN for a repost, a draft, or a post without a count."""
    table = stream.shared(steps, sizing)
    table = table if sizing.sizes == "counts" else table[(table["time"] < moment) | table["first"]]
    sizes = np.bincount(table["root"], table["after"] - table["before"], len(stream))
    return np.where(np.bincount(table["root"], minlength=len(stream)) > 0, sizes, np.nan)


def sources(stream: Stream, sizing: Sizing) -> str:
    """A sentence on what the sizes and the features are made from."""
    origin = "repost events" if sizing.sizes == "events" else f"the platform's counts, known after {sizing.lag:g} days"
    counts = sizing.followers and stream.posts["followers"].notna().any()
    graph = sizing.graph and stream.follows is not None
    followers = "from follower counts" if counts else "from the follow graph" if graph else "not used"
    used = "used" if graph and sizing.sizes == "events" else "not used, as they need events and a follow graph"
    return f"Sizes are from {origin}. Followers are {followers}. Influence and impressibility are {used}."


def _say_sources(stream: Stream, sizing: Sizing) -> None:
    seen = not stream.shared(steps, sizing).empty
    logger.info(sources(stream, sizing) if seen else f"No sizes of cascades are known: {NEEDS}.")


def _growth(stream: Stream, sizing: Sizing, moment: float, ages: Array) -> Array:
    """By what factor cascades grow from these ages to `lag`, judged by the reposts before a moment."""
    table = stream.shared(steps, sizing)
    table = table[table["time"] < moment]
    first = table["first"].to_numpy()
    delays = np.sort(table["time"].to_numpy()[~first] - stream.times[table["root"]][~first])
    # A late repost counts for more, as fewer posts are old enough to have had one.
    old_enough = np.searchsorted(np.sort(table["time"].to_numpy()[first]), moment - delays, "right")
    grown = np.append(0, np.cumsum(1 / old_enough.clip(1)))
    return grown[np.searchsorted(delays, sizing.lag * DAY)] / grown[np.searchsorted(delays, ages)].clip(1e-9)


def roots(
    corpus: Corpus,
    cuts: str,
    sizes: str,
    lag: float,
    edges: str,
    graph: bool,
    followers: bool,
    growth: str,
    observe: float = 0,
    as_of: float | None = None,
) -> pd.DataFrame:
    """A row for each root post. For training `as_of` a moment, a young cascade is extrapolated from what it had."""
    stream, limits = corpus.stream, cuts_of(cuts)
    sizing = Sizing(sizes, lag, edges, graph, followers).on(stream)
    own = ~corpus.posts["is_repost"].to_numpy()
    if not own.any():
        raise Unsupported("The task 'cascade' is about root posts, and this input has only reposts.")
    rows = stream.places[own]
    reposts = sizes_at(stream, sizing, np.inf if as_of is None else as_of)[rows]
    if sizes not in ("auto", sizing.sizes):
        raise Unsupported(f"This input has no repost {sizes}. Leave out --set sizes, or give --history that has them.")
    _check_observable(stream, observe, lag)
    if as_of is None:
        stream.shared(_say_sources, sizing)
    elif sizing.sizes == "events" and growth != "none":
        ages = (as_of - stream.times[rows]).clip(1)
        factors = lag * DAY / ages if growth == "linear" else _growth(stream, sizing, as_of, ages)
        reposts = (reposts * factors.clip(1, MOST_GROWTH)).round()
    posts = corpus.posts[own]
    table: dict[str, Any] = {"post_id": posts["post_id"].array, "reposts": reposts}
    table["size"] = pd.array([*SIZES, None], "str")[np.where(np.isnan(reposts), -1, np.searchsorted(limits, reposts))]
    wait = max(lag * DAY * (sizing.sizes == "counts"), 60 * observe)
    table["known_at"] = (posts["created_at"] + pd.Timedelta(seconds=wait)).array
    return pd.DataFrame(table)


def training_window(moments: Array, days: int, sizing: Sizing) -> Array:
    """The rows of the last `days` before training, in order of time. With 0, all rows.

    Training is at the first midnight (UTC) by which the last example's size was known. So a lag takes up some of the
    window, though never its last day.
    """
    lag = sizing.lag * DAY * (sizing.sizes == "counts")
    start = min((moments.max() + lag) // DAY + 1 - days, moments.max() // DAY) * DAY if days > 0 else -np.inf
    order = np.argsort(moments, kind="stable")
    return order[moments[order] >= start]
