"""What a stream has taught by the moment of each post: how posts like it did, and how usual its terms are."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from profiler import DAY, HOUR, Array, Events, Stream, kernel
from profiler_cascade.sizes import Sizing, steps
from profiler_cascade.texts import texts, with_authors

# Ages at which a growing cascade is read, and the share of its final log size that usually comes since the last.
CHECKPOINTS = {120: 0.2, 900: 0.25, 2 * HOUR: 0.25, DAY: 0.3}
# The prior variance of a weight in each part of the regression, and that of a log size around its prediction.
VARIANCES = {
    "everyone": 0.3,
    "author": 0.6,
    "form": 0.05,
    "stems": 0.2,
    "hashtags": 0.15,
    "mentions": 0.15,
    "own": 0.15,
}
NOISE = 0.5
FORM_FLAGS = [0, 1, 3, 4, 5, 6, 11]  # Is a reply, ends in a link, and has mentions, hashtags, links, emoji, new lines.
HALF_LIVES = np.array([30 * DAY, HOUR / 2, DAY / 2])  # Of a term's usual use, and of two spans to compare with it.


def _readings(stream: Stream, sizing: Sizing) -> pd.DataFrame:
    """In order of `time`: a root `post` by its place, the `gain` in its log size, and the `share` usual by then.

    So a young cascade counts as far as it has grown, and is not mistaken for a small one.
    """
    rows, table = np.flatnonzero(~stream.is_repost), stream.shared(steps, sizing)
    places, times = np.searchsorted(rows, table["root"]), table["time"].to_numpy()
    gains = np.log1p(table["after"].to_numpy(float)) - np.log1p(table["before"].to_numpy(float))
    if sizing.sizes == "counts":
        return pd.DataFrame({"post": places, "time": times, "share": 1.0, "gain": gains})
    posted, ages = stream.times[rows], np.array(list(CHECKPOINTS))
    cells = places * (len(ages) + 1) + np.searchsorted(ages, times - posted[places])
    gained = np.bincount(cells, gains, len(rows) * (len(ages) + 1)).reshape(len(rows), -1)
    parts = [
        pd.DataFrame({"post": np.arange(len(rows)), "time": posted + age, "share": share, "gain": gain})
        for (age, share), gain in zip(CHECKPOINTS.items(), gained.T, strict=False)
    ]
    return pd.concat(parts).dropna().sort_values("time", kind="stable")


@kernel
def _regress(
    offsets: Array,
    columns: Array,
    values: Array,
    parts: Array,
    order: Array,
    moments: Array,
    posts: Array,
    times: Array,
    shares: Array,
    gains: Array,
    state: Array,
    found: Array,
) -> None:
    """A Kalman filter with independent weights. A row of `state` is a weight and its variance.

    A row of `found` gets the sum of each part, and last the variance of their total. `order` sorts `moments`.
    """
    reading = 0
    for i in order:
        while reading < len(times) and times[reading] < moments[i]:
            post, share = posts[reading], shares[reading]
            expected, doubt = 0.0, 0.0
            for j in range(offsets[post], offsets[post + 1]):
                expected += state[columns[j], 0] * values[j]
                doubt += state[columns[j], 1] * values[j] ** 2
            error, trust = gains[reading] - share * expected, 1 / (NOISE + share * doubt)
            for j in range(offsets[post], offsets[post + 1]):
                pull = state[columns[j], 1] * values[j]
                state[columns[j], 0] += trust * pull * error
                state[columns[j], 1] -= trust * pull * pull * share
            reading += 1
        for j in range(offsets[i], offsets[i + 1]):
            found[i, parts[columns[j]]] += state[columns[j], 0] * values[j]
            found[i, -1] += state[columns[j], 1] * values[j] ** 2


def _one_hot(keys: Array) -> csr_array:
    offsets = np.arange(len(keys) + 1, dtype=np.int32)
    return csr_array((np.ones(len(keys), np.float32), keys.astype(np.int32), offsets))


def _features(stream: Stream, rows: Array) -> tuple[csr_array, Array]:
    """A row for each root post, and for each column its place in `VARIANCES`."""
    read = stream.shared(texts)
    lengths = np.eye(5, dtype=bool)[np.digitize(read.form[:, 2], [40, 75, 135, 200])]
    blocks = read.terms | {
        "everyone": _one_hot(0 * rows),
        "author": _one_hot(stream.authors[rows] + 1),
        "form": csr_array(np.column_stack([read.form[:, FORM_FLAGS] > 0, lengths]), dtype=np.float32),
        "own": with_authors(read.terms["stems"], stream.posts["author_id"].take(rows)),
    }
    parts = np.repeat(np.arange(len(VARIANCES), dtype=np.int8), [blocks[name].shape[1] for name in VARIANCES])
    return hstack([blocks[name] for name in VARIANCES], format="csr"), parts


def similar_posts(stream: Stream, sizing: Sizing, level: pd.Series) -> Iterator[tuple[str, Array]]:
    """For each root post, the parts of a regression of log size that learns from each cascade as it becomes known.

    A surprise goes mostly to what is least known. So a newcomer's post is judged by its words, and a first success
    with words that always do well says little about its author. `level` is indexed by the roots' rows.
    """
    rows = level.index.to_numpy()
    (matrix, parts), readings = _features(stream, rows), _readings(stream, sizing)
    state, found = np.zeros((len(parts), 2), np.float32), np.zeros((len(rows), len(VARIANCES) + 1))
    state[:, 1] = np.array(list(VARIANCES.values()))[parts]
    known = (readings[name].to_numpy(copy=True) for name in ("post", "time", "share", "gain"))
    moments = stream.moments[rows]
    _regress(matrix.indptr, matrix.indices, matrix.data, parts, np.argsort(moments), moments, *known, state, found)
    added = dict(zip(VARIANCES, found.T, strict=False))
    yield "online_author", added.pop("author") + added.pop("everyone") - level.to_numpy()
    yield from ((f"online_{name}", column) for name, column in added.items())
    yield from {"online_post": np.sum(list(added.values()), axis=0), "online_doubt": np.sqrt(found[:, -1])}.items()


@kernel
def _compare_use(
    offsets: Array, columns: Array, times: Array, order: Array, moments: Array, posts: Array, state: Array, found: Array
) -> None:
    """A row of `state` is a term's faded counts for `HALF_LIVES`, and when it was last used. `posts` counts all.

    A row of `found` gets sums over a post's terms: their log counts, their log rise in each span, and the new ones.
    """
    counted = 0
    for i in order:
        while counted < len(times) and times[counted] < moments[i]:
            for term in columns[offsets[counted] : offsets[counted + 1]]:
                age = times[counted] - state[term, -1]
                for span in range(len(HALF_LIVES)):
                    state[term, span] = state[term, span] * np.exp2(-age / HALF_LIVES[span]) + 1
                state[term, -1] = times[counted]
            counted += 1
        for term in columns[offsets[i] : offsets[i + 1]]:
            age = moments[i] - state[term, -1]
            usual = state[term, 0] * np.exp2(-age / HALF_LIVES[0])
            found[i, 0] += np.log1p(usual)
            found[i, -1] += usual == 0
            for span in range(1, len(HALF_LIVES)):
                lately = state[term, span] * np.exp2(-age / HALF_LIVES[span])
                found[i, span] += np.log((lately + 1) / (usual * posts[i, span] / (posts[i, 0] + 1) + 1))


def trends(stream: Stream, rows: Array) -> Iterator[tuple[str, Array]]:
    """For the stems, hashtags and mentions of every root post: how common, how new, and how much in use just now."""
    times, moments = stream.times[rows], stream.moments[rows]
    earlier = Events(0 * rows, times).before(0 * rows, moments)
    posts = np.column_stack([earlier.total(half_life) for half_life in HALF_LIVES])
    for name, terms in stream.shared(texts).terms.items():
        state, found = np.zeros((terms.shape[1], len(HALF_LIVES) + 1)), np.zeros((len(rows), len(HALF_LIVES) + 1))
        state[:, -1] = -np.inf
        _compare_use(terms.indptr, terms.indices, times, np.argsort(moments), moments, posts, state, found)
        common, hour, day = found[:, :-1].T / (np.diff(terms.indptr) + 1)
        yield f"trend_{name}_common", common / np.log(posts[:, 0] + 2)
        yield from {f"trend_{name}_hour": hour, f"trend_{name}_day": day}.items()
        yield f"trend_{name}_new", np.log1p(found[:, -1])
