"""Draw pairs of an account and a post. Candidates are chosen from what came before the post, and then labelled."""

import numpy as np
import pandas as pd

from profiler import Array, Corpus, Events, ProfilerError, Stream, Unsupported, owners_of, take_spans
from profiler_values.retweet.interests import handle_columns, mentions, of_posts
from profiler_values.retweet.reposts import linked_reposts, reposts_of_others

MOST_PAIRS = 20_000_000
USUAL_MIN_REPOSTS = 5
POSTS_PER_REPOST = 300
_NEEDS = "The task 'retweet' needs a dump with times, and with reposts that name their original's id or author"


def _edges(stream: Stream, candidates: str) -> pd.DataFrame:
    """Each `account` and `author` to pair, and `since` when that has been known."""
    reposts = stream.shared(reposts_of_others).rename(columns={"time": "since"})
    table = reposts[reposts["author"] >= 0].drop_duplicates(["account", "author"])[["account", "author", "since"]]
    if candidates in ("likely", "reposted"):
        return table
    if candidates == "followed" and stream.follows is None:
        raise Unsupported("Candidates from followed accounts need a follow graph. Give one with --follows.")
    edges = table if stream.follows is None else pd.DataFrame(stream.follows, columns=["account", "author"])
    edges = edges[["account", "author"]].query("account != author").drop_duplicates()
    return (edges if candidates == "followed" else edges.merge(table)).assign(since=-np.inf)


def _require_few(size: int) -> None:
    if size > MOST_PAIRS:
        raise ProfilerError(
            f"This input makes {size:,} pairs or so, and the limit is {MOST_PAIRS:,}. "
            "Raise min_reposts, or use fewer days."
        )


def _spread(table: pd.DataFrame, roots: Array, starts: Array, ends: Array) -> pd.DataFrame:
    """Each row's `account` and `since`, once for each `root` in its span of `roots`."""
    _require_few((ends - starts).sum())
    repeated = table[["account", "since"]].iloc[np.repeat(np.arange(len(table)), ends - starts)]
    return repeated.assign(root=roots[take_spans(starts, ends)[0]])


def _by_author(stream: Stream, roots: Array, edges: pd.DataFrame) -> pd.DataFrame:
    """Each edge's account with its author's later posts."""
    roots = roots[np.argsort(stream.authors[roots], kind="stable")]
    written, authors = Events(stream.authors[roots], stream.moments[roots]), edges["author"].to_numpy()
    firsts = np.searchsorted(stream.authors[roots], authors)
    starts, ends = (
        firsts + written.before(authors, moments).count()
        for moments in (np.nextafter(edges["since"].to_numpy(float), np.inf), np.full(len(edges), np.inf))
    )
    return _spread(edges, roots, starts, ends)


def _regulars(stream: Stream, roots: Array, ready: Array) -> pd.DataFrame:
    """Each post with the accounts that had reposted two posts, and one for every `POSTS_PER_REPOST` in the stream."""
    reposts = stream.shared(linked_reposts)
    table = reposts.assign(made=reposts.groupby("account").cumcount() + 1).query("made >= 2")
    table = table.assign(since=np.maximum(table["time"], ready[table["account"]]))
    # Each repost extends the account's span of posts from where its previous one ended.
    posts_before = np.searchsorted(stream.moments[~stream.is_repost], stream.moments[roots])
    ends = np.searchsorted(posts_before, table["made"] * POSTS_PER_REPOST)
    starts = np.searchsorted(posts_before, (table["made"] - 1) * POSTS_PER_REPOST) * (table["made"].to_numpy() > 2)
    later = np.searchsorted(stream.moments[roots], table["since"], side="right")
    return _spread(table, roots, np.maximum(starts, later).clip(max=ends), ends)


def _mentioned(stream: Stream, roots: Array, ready: Array) -> pd.DataFrame:
    """Each post with the accounts that it mentions, if they had posted."""
    matrix = stream.shared(of_posts, mentions)[roots]
    named = pd.DataFrame({"root": roots[owners_of(matrix.indptr)], "handle": matrix.indices})
    seen = pd.Series(stream.times).groupby(stream.authors).min()
    accounts = {"account": seen.index, "handle": stream.shared(handle_columns)[seen.index]}
    table = named.merge(pd.DataFrame(accounts).assign(since=np.maximum(seen.to_numpy(), ready[seen.index])))
    return table[table["since"] < stream.moments[table["root"]]].drop(columns="handle")


def _ready(stream: Stream, min_reposts: int) -> Array:
    """For each account, when it had made this many reposts. Infinity if it never had."""
    reposts = stream.shared(reposts_of_others)
    last_needed = reposts[reposts.groupby("account").cumcount() == min_reposts - 1]
    ready = np.full(len(stream.accounts), np.inf if min_reposts else -np.inf)
    ready[last_needed["account"]] = last_needed["time"]
    return ready


def _candidates(stream: Stream, candidates: str, min_reposts: int) -> pd.DataFrame:
    """Each `account` and `root` post to pair, and `since` when the account has been known to be such a candidate."""
    roots = np.sort(stream.places[~stream.is_repost[stream.places]])
    ready, edges = _ready(stream, max(min_reposts, candidates != "likely")), _edges(stream, candidates)
    if candidates == "paper":  # It picks accounts from the whole period, and every repost is a positive.
        ready, done = np.where(ready < np.inf, -np.inf, np.inf), stream.shared(linked_reposts)
        others = [done[(ready[done["account"]] < 0) & done["root"].isin(roots)].assign(since=-np.inf)]
    else:
        others = [_regulars(stream, roots, ready), _mentioned(stream, roots, ready)] if candidates == "likely" else []
    edges = edges.assign(since=np.maximum(edges["since"], ready[edges["account"]]))
    table = pd.concat([_by_author(stream, roots, edges), *others], join="inner", ignore_index=True)
    _require_few(len(table))
    table = table[table["account"] != stream.authors[table["root"]]]
    table = table.assign(order=np.argsort(stream.accounts.argsort())[table["account"]])
    return table.groupby(["root", "order"]).min().reset_index("root")  # In order of time, and then of ids.


def pairs(corpus: Corpus, candidates: str, min_reposts: int, as_of: float = np.inf) -> pd.DataFrame:
    """A row for each root post and each account that was a candidate for it when it was written."""
    if missing := corpus.lacks(["created_at", "is_repost"]):
        lacking = " and no ".join({"created_at": "times", "is_repost": "reposts"}[name] for name in missing)
        raise Unsupported(f"{_NEEDS}. This input has no {lacking}. For new posts, give earlier ones with --history.")
    if min_reposts < 0:
        min_reposts = 0 if candidates == "likely" else USUAL_MIN_REPOSTS
    stream = corpus.stream
    drawn, done = stream.shared(_candidates, candidates, min_reposts), stream.shared(linked_reposts)
    if drawn.empty:
        who, advice = (f" with {min_reposts} reposts", ", or lower min_reposts") if min_reposts > 1 else ("", "")
        raise Unsupported(
            f"{_NEEDS}. Here no post is by someone whom an account{who} had already reposted. "
            f"Give earlier posts with --history{advice}."
        )
    accounts, rows, known = drawn["account"].to_numpy(), drawn["root"].to_numpy(), done[done["time"] < as_of]
    reposted = np.isin(
        stream.pairs(accounts, rows), stream.pairs(known["account"].to_numpy(), known["root"].to_numpy())
    )
    return pd.DataFrame(
        {
            "author_id": stream.accounts[accounts],
            "post_id": stream.posts["post_id"].array[rows],
            "retweet": pd.array(["no", "yes"], "str")[reposted.astype(int)],
            "candidate_since": drawn["since"].to_numpy(),
        }
    )


def by_rank(predictions: pd.DataFrame) -> pd.DataFrame:
    """Each post's accounts with the likeliest first, and their `rank`."""
    posts = pd.factorize(predictions["post_id"])[0]
    order = np.lexsort((-predictions["retweet:yes"].to_numpy(), posts))
    table = predictions.take(order).reset_index(drop=True)
    return table.assign(rank=table.groupby(posts[order]).cumcount() + 1)
