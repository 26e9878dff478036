"""Rebuild cascades from repost events and the follow graph (section 3), and measure influence along them."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from profiler import Array, Events, Stream, kernel


def followees(stream: Stream, graph: bool) -> csr_array:
    """A row for each account, with those that it follows. Without a graph the rows are empty."""
    edges = stream.follows if graph and stream.follows is not None else np.zeros((0, 2), int)
    edges, size = edges[edges[:, 0] != edges[:, 1]], len(stream.accounts)
    return csr_array((np.ones(len(edges), bool), tuple(edges.T)), (size, size))


def rebuilt(stream: Stream, graph: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The reposts in cascades, and every edge along which one could have come.

    Reposts have `row` and `root` in the stream, `account`, `time`, `depth` (the fewest steps from the root), `virtual`
    (it follows nobody before it, so it is joined to the root) and `connected` (real edges lead to it from the root).
    Edges have `source`, an account, and `repost`, a row of the first table.
    """
    rows = np.flatnonzero((stream.originals >= 0) & ~np.isnan(stream.times))
    roots = stream.originals[rows]
    times = np.maximum(stream.times[rows], stream.times[roots])
    reposts = pd.DataFrame({"row": rows, "root": roots, "account": stream.authors[rows], "time": times})
    reposts = reposts[reposts["account"] != stream.authors[roots]].dropna().drop_duplicates(["root", "account"])
    reposts = reposts.sort_values("root", kind="stable", ignore_index=True)
    follows, size = stream.shared(followees, graph), len(reposts)
    roots, accounts = reposts["root"].to_numpy(copy=True), reposts["account"].to_numpy(copy=True)
    depth, sources, connected = np.ones(size, np.int64), np.zeros(size, np.int64), np.zeros(size, bool)
    cascades = roots, stream.authors[roots], accounts, follows.indptr, follows.indices
    found = np.empty(0, np.int64)
    for _ in range(2):  # Once to count the edges, and once to list them.
        found = np.empty(sources.sum(), np.int64)
        _connect(*cascades, np.full(len(stream.accounts), -1), depth, sources, connected, found)
    edges = pd.DataFrame({"source": found, "repost": np.repeat(np.arange(size), sources)})
    return reposts.assign(depth=depth, virtual=sources == 0, connected=connected), edges


@kernel
def _connect(
    roots: Array,
    authors: Array,
    accounts: Array,
    offsets: Array,
    followed: Array,
    places: Array,
    depth: Array,
    sources: Array,
    connected: Array,
    found: Array,
) -> None:
    first, filled = 0, 0
    for repost in range(len(roots)):
        if roots[repost] != roots[first]:
            first = repost
        nearest, sources[repost] = len(roots), 0
        for source in followed[offsets[accounts[repost]] : offsets[accounts[repost] + 1]]:
            from_root = source == authors[repost]
            if from_root or places[source] >= first:
                nearest = min(nearest, 0 if from_root else depth[places[source]])
                connected[repost] |= from_root or connected[places[source]]
                sources[repost] += 1
                if len(found):
                    found[filled] = source
                filled += 1
        depth[repost] = nearest + 1 if sources[repost] else 1
        places[accounts[repost]] = repost


def influence(stream: Stream, graph: bool, accounts: Array, moments: Array) -> dict[str, Array]:
    """Each account's influence and impressibility before a moment (section 4.1), and its followers' means of both."""
    follows, (reposts, edges) = stream.shared(followees, graph), stream.shared(rebuilt, graph)
    followers = np.bincount(follows.indices, minlength=len(stream.accounts))
    impressed, asked, columns = reposts[~reposts["virtual"]], np.argsort(moments, kind="stable"), {}
    for name, keys, times, contacts in (
        ("influence", edges["source"].to_numpy(), reposts["time"].to_numpy()[edges["repost"]], followers),
        ("impressibility", impressed["account"].to_numpy(), impressed["time"].to_numpy(), np.diff(follows.indptr)),
    ):
        shares, order, sums = 1 / contacts.clip(1), np.lexsort((keys, times)), np.empty(len(accounts))
        columns[name] = Events(keys, times).before(accounts, moments).count() * shares[accounts]
        questions = accounts[asked], moments[asked], np.zeros(len(followers)), sums
        _pass_on(keys[order], times[order], shares, follows.indptr, follows.indices, *questions)
        columns[f"followers_{name}"] = sums[np.argsort(asked)] / followers[accounts].clip(1)
    return columns


@kernel
def _pass_on(
    keys: Array,
    times: Array,
    shares: Array,
    offsets: Array,
    followed: Array,
    accounts: Array,
    moments: Array,
    running: Array,
    sums: Array,
) -> None:
    """In order of time, add each event's share to everyone that its account follows, and read off the sums."""
    event = 0
    for i in range(len(accounts)):
        while event < len(keys) and times[event] < moments[i]:
            for followee in followed[offsets[keys[event]] : offsets[keys[event] + 1]]:
                running[followee] += shares[keys[event]]
            event += 1
        sums[i] = running[accounts[i]]
