"""Draw pairs of an account and a post. Candidates are chosen from what came before the post, and then labelled."""

import numpy as np
import pandas as pd

from profiler import Corpus, Events, ProfilerError, Stream, Unsupported, take_spans

MOST_PAIRS = 20_000_000
_NEEDS = "The task 'retweet' needs a dump with times, and with reposts that name their original's id or author"


def reposts_of_others(stream: Stream) -> pd.DataFrame:
    """`account`, `author`, `root` (-1 where the dump lacks it) and `time` of each repost of someone else, in order."""
    table = pd.DataFrame(
        {"account": stream.authors, "author": stream.reposted_authors, "root": stream.originals, "time": stream.times}
    )
    return table[stream.is_repost & (table["author"] != table["account"]) & table["time"].notna()]


def linked_reposts(stream: Stream) -> pd.DataFrame:
    """Those whose original is in the dump, and only an account's first repost of each."""
    reposts = stream.shared(reposts_of_others)
    return reposts[reposts["root"] >= 0].drop_duplicates(["account", "root"])


def _candidates(stream: Stream, candidates: str, min_reposts: int) -> pd.DataFrame:
    """Each `account` and `author` to pair, and `since` when that has been known."""
    reposts = stream.shared(reposts_of_others)
    active = reposts[reposts.groupby("account").cumcount() == max(min_reposts, 1) - 1].set_index("account")["time"]
    table = reposts[reposts["author"] >= 0].drop_duplicates(["account", "author"])[["account", "author", "time"]]
    if candidates == "followed" and stream.follows is None:
        raise Unsupported("Candidates from followed accounts need a follow graph. Give one with --follows.")
    if candidates != "reposted":
        edges = table if stream.follows is None else pd.DataFrame(stream.follows, columns=["account", "author"])
        edges = edges[["account", "author"]].query("account != author").drop_duplicates()
        table = (edges if candidates == "followed" else edges.merge(table)).assign(time=-np.inf)
    table = table[table["account"].isin(active.index)]
    # The paper picks its accounts, and whom they repost, from the whole period.
    since = table["time"] if candidates == "paper" else np.maximum(table["time"], table["account"].map(active))
    return table.assign(since=since)


def pairs(corpus: Corpus, candidates: str, min_reposts: int, as_of: float = np.inf) -> pd.DataFrame:
    """A row for each root post and each account that was a candidate for it when it was written."""
    if missing := corpus.lacks(["created_at", "is_repost"]):
        lacking = " and no ".join({"created_at": "times", "is_repost": "reposts"}[name] for name in missing)
        raise Unsupported(f"{_NEEDS}. This input has no {lacking}. For new posts, give earlier ones with --history.")
    stream = corpus.stream
    table, done = _candidates(stream, candidates, min_reposts), stream.shared(linked_reposts)
    roots = np.sort(stream.places[~stream.is_repost[stream.places]])
    roots = roots[np.argsort(stream.authors[roots], kind="stable")]
    written, authors = Events(stream.authors[roots], stream.moments[roots]), table["author"].to_numpy()
    firsts = np.searchsorted(stream.authors[roots], authors)
    starts, ends = (
        firsts + written.before(authors, moments).count()
        for moments in (np.nextafter(table["since"].to_numpy(float), np.inf), np.full(len(table), np.inf))
    )
    if (size := (ends - starts).sum()) > MOST_PAIRS:
        raise ProfilerError(
            f"This input makes {size:,} pairs, and the limit is {MOST_PAIRS:,}. Raise min_reposts, or use fewer days."
        )
    drawn = table.iloc[np.repeat(np.arange(len(table)), ends - starts)].assign(root=roots[take_spans(starts, ends)[0]])
    if candidates == "paper":  # Every repost is a positive, whoever wrote the post.
        active = stream.shared(reposts_of_others)["account"].value_counts() >= min_reposts
        positives = done[done["account"].map(active) & done["root"].isin(roots)].assign(since=-np.inf)
        drawn = pd.concat([drawn, positives]).drop_duplicates(["account", "root"])
    if drawn.empty:
        raise Unsupported(
            f"{_NEEDS}. Here no post is by someone whom an account with {min_reposts} reposts had already reposted. "
            "Give earlier posts with --history, or lower min_reposts."
        )
    drawn = drawn.assign(order=np.argsort(stream.accounts.argsort())[drawn["account"]]).sort_values(["root", "order"])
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
