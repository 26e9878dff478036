"""Cut timelines: long ones into pieces of the size that PAN has, and training ones into what real dumps hold."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from profiler import Array, Documents, Kind, owners_of, take_spans

PIECE = 100
LONG_TOKENS = 24
# A short excerpt's length is drawn evenly between these on a log scale, and rounded.
SHORT_POSTS, FEW_POSTS = (0.7, 60), (0.6, 8)
JOINED_POSTS = 2, 20


class Cut(NamedTuple):
    """One way in which another collection would hold a timeline.

    Attributes:
        posts: Which it has: `all`, `reposts`, those `tagged` with one hashtag, `own`, `roots` (no replies either), or
            the roots that are `long` or `linked`.
        rate: How many such excerpts to draw from a timeline, on average.
        short: It has only a run of neighbouring posts, as a keyword stream does.
        without: Kinds of token that its platform lacks, or that were cleaned out of it. Only for own posts.
        joined: Several posts make one, as on a blog.
        spare: It has only a few posts, and serves only to calibrate gender, where few of those are telling.
    """

    posts: str
    rate: float
    short: bool = False
    without: tuple[Kind, ...] = ()
    joined: bool = False
    spare: bool = False


WHOLE = Cut("all", 1)
_CLEANED, _PROSE = (Kind.MENTION, Kind.LINK), (Kind.MENTION, Kind.LINK, Kind.HASHTAG)
CUTS = (
    Cut("own", 0.25),
    Cut("roots", 0.25),
    Cut("linked", 0.2),
    Cut("long", 0.25),
    Cut("own", 0.25, without=_CLEANED),
    Cut("own", 0.15, without=(Kind.MENTION,)),
    Cut("own", 0.2, without=_PROSE),
    Cut("own", 0.1, without=_PROSE, joined=True),
    Cut("own", 0.08, without=(Kind.MENTION, Kind.HASHTAG), joined=True),
    Cut("tagged", 0.4),
    Cut("reposts", 0.3, short=True),
    Cut("all", 1.5, short=True),
    Cut("own", 0.5, short=True),
    Cut("roots", 0.3, short=True),
    Cut("linked", 0.15, short=True),
    Cut("own", 0.3, short=True, without=_CLEANED),
    Cut("roots", 0.2, short=True, without=_PROSE),
    Cut("own", 0.15, short=True, without=_PROSE, joined=True),
    Cut("all", 3, short=True, spare=True),
)


def _offsets(owners: Array, size: int) -> Array:
    return np.searchsorted(owners, np.arange(size + 1))


def _ranks(documents: Documents) -> Array:
    """Each post's place in its document."""
    return np.arange(len(documents.posts)) - documents.offsets[documents.owners]


def _shuffled(documents: Documents) -> Array:
    """The entries, still by document, in an order that looks random and depends only on their words."""
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(documents.tokens.hashes)])
    keys = pd.DataFrame({"owner": documents.owners, "words": sums[documents.ends] - sums[documents.starts]})
    # Copies of a post must not stay together, or one piece would get them all.
    mixed = pd.util.hash_array(
        keys["words"].to_numpy() + keys.groupby(["owner", "words"]).cumcount().to_numpy(np.uint64)
    )
    return np.lexsort((mixed, documents.owners))


def pieces(documents: Documents) -> tuple[Documents, Array]:
    """Documents of at most `PIECE` posts each, and the document that each came from."""
    counts = np.maximum(-(-documents.sizes // PIECE), 1)
    if (counts == 1).all():
        return documents, np.arange(len(documents))
    owners = documents.owners
    piece = (np.cumsum(counts) - counts)[owners] + _ranks(documents) * counts[owners] // documents.sizes[owners]
    return documents.regroup(_shuffled(documents.comparable()), _offsets(piece, counts.sum())), np.repeat(
        np.arange(len(counts)), counts
    )


def _tagged(documents: Documents, random: np.random.Generator) -> Documents:
    """The posts that have one of the author's hashtags, drawn by how often they use it."""
    tags = documents.hashes(Kind.HASHTAG)
    places, offsets = take_spans(tags.starts, tags.ends)
    used, entries, bounds = tags.symbols[places], owners_of(offsets), offsets[documents.offsets]
    drawn = bounds[:-1] + (random.random(len(documents)) * np.diff(bounds)).astype(np.int64)
    matching = entries[used == used[drawn[documents.owners[entries]]]]
    return documents.where(np.bincount(matching, minlength=len(documents.posts)) > 0)


def _chosen(documents: Documents, posts: str, random: np.random.Generator) -> Documents:
    if posts == "all":
        return documents
    if posts == "tagged":
        return _tagged(documents, random)
    if posts == "reposts":
        return documents.reposts()
    own = documents.own()
    if posts == "own":
        return own
    roots = own.at(own.tokens.kinds, 0) != Kind.MENTION
    if posts == "long":
        return own.where(roots & (own.ends - own.starts > LONG_TOKENS))
    if posts == "linked":
        links = own.hashes(Kind.LINK)
        return own.where(roots & (links.ends > links.starts))
    return own.where(roots)


def _shortened(documents: Documents, lengths: tuple[float, float], random: np.random.Generator) -> Documents:
    fewest, most = np.log(lengths)
    drawn = np.exp(random.uniform(fewest, most, len(documents))).round().astype(np.int64)
    wanted = np.minimum(drawn, documents.sizes)
    places = _ranks(documents) - random.integers(documents.sizes - wanted + 1)[documents.owners]
    return documents.where((places >= 0) & (places < wanted[documents.owners]))


def _stripped(documents: Documents, kinds: tuple[Kind, ...]) -> Documents:
    positions, _ = documents.positions()
    stripped = documents.without(positions[np.isin(documents.tokens.kinds[positions], kinds)])
    return stripped.where(stripped.ends > stripped.starts)


def _joined(stripped: Documents, random: np.random.Generator) -> Documents:
    """Runs of posts as one. Stripping has left their tokens side by side."""
    firsts = _ranks(stripped) % random.integers(*JOINED_POSTS, len(stripped))[stripped.owners] == 0
    return replace(stripped.where(firsts), ends=stripped.ends[np.roll(firsts, -1)])


def excerpts(documents: Documents, shares: Array, spares: Array) -> Iterator[tuple[Cut, Documents, Array]]:
    """For each of `CUTS`, excerpts and the document that each came from. `shares` scales each document's rate.

    In most of these states people look more like bots, so a model has to see both in each. `spares` scales
    the rate of spare excerpts further.
    """
    random = np.random.default_rng(0)
    for cut in CUTS:
        draws = (shares * cut.rate * (spares if cut.spare else 1) + random.random(len(documents))).astype(np.int64)
        sources = np.repeat(np.arange(len(documents)), draws)
        parts = _chosen(documents.take(sources), cut.posts, random)
        if cut.short:
            parts = _shortened(parts, FEW_POSTS if cut.spare else SHORT_POSTS, random)
        if cut.without:
            parts = _stripped(parts, cut.without)
        if cut.joined:
            parts = _joined(parts, random)
        kept = np.flatnonzero(parts.sizes)
        if len(kept):
            yield cut, parts.take(kept), sources[kept]
