"""Who attends to a post's author and to the stream, from reposts and mentions. These need no known sizes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from profiler import DAY, HOUR, Array, Events, Stream, owners_of
from profiler_cascade.texts import texts


def attention(stream: Stream, usual: pd.DataFrame) -> Iterator[tuple[str, Array]]:
    """For each root post: what its author has got and given, who it mentions, and how busy reposters are.

    A repost counts here even if its original is not in the stream. `usual` has each root's `followers` and `stranger`.
    """
    rows, stranger = usual.index.to_numpy(), usual["stranger"].to_numpy()
    authors, moments, times, everyone = stream.authors[rows], stream.moments[rows], stream.times[rows], 0 * rows
    shared = np.flatnonzero(stream.is_repost & (stream.reposted_authors != stream.authors))
    by, of, at = stream.authors[shared], stream.reposted_authors[shared], stream.times[shared]
    got, made = Events(of, at).before(authors, moments), Events(by, at)
    firsts = np.unique(stream.pairs(by, of), return_index=True)[1]
    yield from {"reposted": np.log1p(got.count()), "reposted_1h": np.log1p(got.total(HOUR))}.items()
    yield "reposted_by", np.log1p(Events(of[firsts], at[firsts]).before(authors, moments).count())
    yield "reposting", np.log1p(made.before(authors, moments).count())

    reposts, roots = Events(0 * shared, at).before(everyone, moments), Events(everyone, times).before(everyone, moments)
    for minutes in (10, 180):
        yield f"everyone_reposts_{minutes}m", np.log1p(reposts.total(60.0 * minutes))
        yield f"everyone_{minutes}m", np.log1p(roots.total(60.0 * minutes))

    mentions = stream.shared(texts).mentioned
    posts, named = owners_of(mentions.indptr), mentions.indices
    posts, named = posts[named != authors[posts]], named[named != authors[posts]]
    mentioned, theirs = Events(named, times[posts]).before(authors, moments), made.before(named, moments[posts])
    yield from {"mentioned": np.log1p(mentioned.count()), "mentioned_1h": np.log1p(mentioned.total(HOUR))}.items()
    yield "mentioned_stranger", stranger * np.log1p(mentioned.count())
    for name, values in {
        "present": Events(stream.authors, stream.times).before(named, moments[posts]).count() > 0,
        "reposting": np.log1p(theirs.count()),
        "reposting_now": theirs.total(DAY / 4).clip(0, 1),
    }.items():
        yield f"named_{name}", np.log1p(np.bincount(posts, values, len(rows)))

    # Beside the stream's other authors, followers mean the same on any stream.
    counted, reach = 1 - usual["no_followers"].to_numpy(float), usual["followers"].to_numpy(float)
    others, total = Events(everyone, times, np.column_stack([counted, reach])).before(everyone, moments).total().T
    above = counted * (reach - (total + reach) / (others + 1))
    for name, weight in {"": 1, "newcomer_": np.sqrt(stranger), "stranger_": stranger}.items():
        yield f"{name}relative_followers", weight * above
