"""The default system's numbers: the author's standing as of a post, and the post's form, timing and context."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from profiler import DAY, HOUR, Array, Events, Stream
from profiler_cascade.audience import attention
from profiler_cascade.network import followers_of
from profiler_cascade.online import similar_posts, trends
from profiler_cascade.sizes import Sizing, steps
from profiler_cascade.texts import texts

THREAD_SECONDS = 10
PRIOR_POSTS = 0.5  # An author's level starts as if from this many posts at everyone's level.
BLANK = "blank"  # Not a feature: no size of any post was known yet.


def _sums(stream: Stream, sizing: Sizing, rows: Array, keys: Array, usual: Array | float = 0.0) -> Events:
    """By root posts' keys: how many were known, and the sums of their log sizes above `usual`, and of squares."""
    table = stream.shared(steps, sizing)
    places, first = np.searchsorted(rows, table["root"]), table["first"].to_numpy()
    before, after = np.log1p(table["before"].to_numpy(float)), np.log1p(table["after"].to_numpy(float))
    above = after - before - first * np.broadcast_to(usual, len(rows))[places]
    return Events(keys[places], table["time"].to_numpy(), np.column_stack([first, above, after**2 - before**2]))


def levels_of(stream: Stream, sizing: Sizing) -> pd.DataFrame:
    """For each root post, the mean log size of everyone's known posts, and of its author's over several spans."""
    rows = np.flatnonzero(~stream.is_repost)
    authors, moments = stream.authors[rows], stream.moments[rows]
    everyone = _sums(stream, sizing, rows, 0 * rows).before(0 * rows, moments).total(7 * DAY)
    own = _sums(stream, sizing, rows, authors).before(authors, moments)
    (known, total, squares), overall = own.total().T, everyone[:, 1] / (everyone[:, 0] + 1)
    ever = (total + PRIOR_POSTS * overall) / (known + PRIOR_POSTS)
    table = {"known": known, "overall": overall, "ever": ever, BLANK: 1.0 * (everyone[:, 0] == 0)}
    for name, days in (("level", 20), ("week", 5), ("day", 1)):
        weights, sums, _ = own.total(days * DAY).T
        table[name] = (sums + PRIOR_POSTS * ever) / (weights + PRIOR_POSTS)
    table["spread"] = np.sqrt(((squares - total**2 / known.clip(1)).clip(0) + 10 * 0.8) / (known + 10))
    return pd.DataFrame(table, rows)


def _numbers(stream: Stream, sizing: Sizing) -> Iterator[tuple[str, Array]]:
    levels = stream.shared(levels_of, sizing)
    rows, level, known = levels.index.to_numpy(), levels["level"].to_numpy(), levels["known"].to_numpy()
    authors, moments, times = stream.authors[rows], stream.moments[rows], stream.times[rows]
    form, followers = stream.shared(texts).form, followers_of(stream, sizing, rows)
    yield from {"level": level, "spread": levels["spread"].to_numpy(), "known": np.log1p(known)}.items()
    yield BLANK, levels[BLANK].to_numpy()
    yield from ((name, levels[name].to_numpy() - level) for name in ("overall", "ever", "week", "day"))
    # The less is known of an author, the more their followers have to say.
    stranger, reach = 1 / (1 + known), np.log1p(followers.clip(0))
    yield from {"stranger": stranger, "followers": reach, "no_followers": followers < 0}.items()
    yield from {"stranger_followers": stranger * reach, "stranger_level": stranger * level}.items()
    yield from ((f"form_{i}", np.log1p(column)) for i, column in enumerate(form.T))

    own, everyone = Events(authors, times).before(authors, moments), Events(0 * rows, times).before(0 * rows, moments)
    gap, previous, hour = own.age(100 * DAY), own.latest(), moments % DAY / HOUR
    yield from ((f"posts_{hours}h", np.log1p(own.count(hours * HOUR))) for hours in (0.02, 1, 6, 24, 168))
    yield from ((f"everyone_{hours}h", np.log1p(everyone.count(hours * HOUR))) for hours in (1, 24))
    yield from {"gap": np.log1p(gap), "gap_before": np.log1p(own.age(100 * DAY, back=1))}.items()
    yield from {"thread": gap < THREAD_SECONDS, "soon": gap < 300, "on_the_minute": moments % 60 < 3}.items()
    yield from {"hour_x": np.cos(hour * np.pi / 12), "hour_y": np.sin(hour * np.pi / 12)}.items()
    yield "weekend", (moments // DAY + 3) % 7 >= 5
    yield from ((f"previous_{i}", np.where(previous >= 0, np.log1p(form[previous, i]), 0)) for i in (1, 2))

    # How the author's earlier posts of the same kind did against their level.
    kind = np.select([form[:, 0] > 0, gap < THREAD_SECONDS], [1, 2], 0)
    for name, keys in {
        "kind": kind,
        "links": kind + 3 * (form[:, 1] + 3 * (form[:, 5] > 0)),
        "length": kind + 3 * np.digitize(form[:, 2], [70, 135, 200]),
        "tags": kind + 3 * ((form[:, 3] > 0) + 2 * (form[:, 4] > 0)),
        "hours": hour // 4,
        "scheduled": kind + 3 * (moments % 60 < 3),
    }.items():
        paired = stream.pairs(authors, keys)
        count, above, _ = _sums(stream, sizing, rows, paired, level).before(paired, moments).total().T
        yield f"same_{name}", above / (count + 2)


def standing(stream: Stream, sizing: Sizing) -> pd.DataFrame:
    """The named numbers of every root post, indexed by its row in the stream."""
    columns = {name: column.astype(np.float32) for name, column in _numbers(stream, sizing)}
    return pd.DataFrame(columns, np.flatnonzero(~stream.is_repost))


def in_context(stream: Stream, sizing: Sizing) -> pd.DataFrame:
    """`standing`, and beside it what the rest of the stream says about each post's author and topic."""
    usual = standing(stream, sizing)
    more = chain(
        attention(stream, usual),
        similar_posts(stream, sizing, usual["level"]),
        trends(stream, usual.index.to_numpy()),
        ((f"meaning_{i}", column) for i, column in enumerate(stream.shared(texts).meaning.T)),
    )
    return usual.join(pd.DataFrame({name: column.astype(np.float32) for name, column in more}, usual.index))
