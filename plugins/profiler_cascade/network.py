"""The network features of the paper's Table 4, as of any moment."""

import numpy as np
import pandas as pd

from profiler import HOUR, Array, Events, Stream, take_spans
from profiler_cascade.graph import followees, influence
from profiler_cascade.sizes import Sizing, members, steps

HOURS = (1, 6, 12, 24, 48, 168)
# Reposters hear of their cascade's size each time that it grows by this factor. Telling all of them of every repost
# would take time in the square of its size.
NEWS = 1.1


def _moments_of(keys: Array, table: pd.DataFrame) -> Events:
    before, after = table["before"].to_numpy(float), table["after"].to_numpy(float)
    values = np.column_stack([table["first"], after - before, after**2 - before**2, after])
    return Events(keys, table["time"].to_numpy(), values)


def _written(stream: Stream, sizing: Sizing) -> Events:
    table = stream.shared(steps, sizing)
    return _moments_of(stream.authors[table["root"]], table)


def _joined(stream: Stream, sizing: Sizing) -> Events:
    """The sizes of the cascades that each account reposted in."""
    reposts = members(stream, sizing).iloc[: None if sizing.sizes == "events" else 0]
    rank, accounts, times = (reposts[name].to_numpy() for name in ("rank", "account", "time"))
    marks = np.unique(np.append(0, NEWS ** np.arange(300)).astype(np.int64))
    told = np.flatnonzero(np.isin(rank, marks))
    hearers, _ = take_spans(told - rank[told] + 1, told)
    told = np.repeat(told, rank[told] - 1)
    heard = np.maximum(marks[np.searchsorted(marks, rank[told]) - 1], rank[hearers])
    table = pd.concat(
        [
            pd.DataFrame({"time": times, "before": 0, "after": rank, "first": True}),
            pd.DataFrame({"time": times[told], "before": heard, "after": rank[told], "first": False}),
        ]
    )
    return _moments_of(np.append(accounts, accounts[hearers]), table)


def _size_columns(name: str, totals: Array, most: Array) -> dict[str, Array]:
    mean, square = (totals[:, 1:3] / totals[:, :1].clip(1)).T
    return {f"mean_{name}": mean, f"max_{name}": most, f"variance_{name}": (square - mean**2).clip(0)}


def _posted(stream: Stream) -> Events:
    return Events(stream.authors, stream.times, 1.0 * ~stream.is_repost)


def _counted_followers(stream: Stream) -> tuple[Events, Array]:
    counts = stream.posts["followers"].to_numpy(float, na_value=np.nan)
    return Events(stream.authors, np.where(np.isnan(counts), np.nan, stream.times), counts), counts


def followers_of(stream: Stream, sizing: Sizing, rows: Array) -> Array:
    """The count that a post came with, or else its author's latest, or else the follow graph's. -1 with none."""
    found = np.full(len(rows), np.nan)
    if sizing.followers:
        events, counts = stream.shared(_counted_followers)
        latest = events.before(stream.authors[rows], stream.moments[rows]).latest()
        found = np.where(np.isnan(counts[rows]), np.append(counts, np.nan)[latest], counts[rows])
    in_graph = np.bincount(stream.shared(followees, sizing.graph).indices, minlength=len(stream.accounts))
    return np.where(np.isnan(found), np.where(in_graph > 0, in_graph, -1)[stream.authors[rows]], found.clip(0))


def network(stream: Stream, sizing: Sizing, frozen_at: float | None = None) -> pd.DataFrame:
    """A row for each root post of the stream, as of its moment or of `frozen_at`. The index is its row there."""
    rows = np.flatnonzero(~stream.is_repost)
    accounts = stream.authors[rows]
    moments = stream.moments[rows] if frozen_at is None else np.minimum(frozen_at, stream.moments[rows])
    posts = stream.shared(_posted).before(accounts, moments)
    written, joined = (stream.shared(make, sizing).before(accounts, moments) for make in (_written, _joined))
    totals, most = written.total(), written.maximum()[:, 3]
    columns = {"followers": followers_of(stream, sizing, rows), "posts": posts.count(), "roots": posts.total()}
    columns |= _size_columns("root_size", totals, most)
    columns |= _size_columns("size", totals + joined.total(), np.maximum(most, joined.maximum()[:, 3]))
    for hours in HOURS:
        columns[f"posts_{hours}h"] = posts.count(hours * HOUR)
        columns[f"rate_{hours}h"] = columns[f"posts_{hours}h"] / hours
    return pd.DataFrame(columns | influence(stream, sizing.graph, accounts, moments), rows, dtype=np.float32)
