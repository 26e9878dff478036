"""Cut timelines: long ones into pieces of the size that PAN has, and training ones into what real dumps hold."""

import numpy as np
import pandas as pd

from profiler import Array, Documents, Kind

PIECE = 100
FEWEST_POSTS = 3
LONG_TOKENS = 24


def _offsets(owners: Array, size: int) -> Array:
    return np.searchsorted(owners, np.arange(size + 1))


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
    rank = np.arange(len(owners)) - documents.offsets[owners]
    piece = (np.cumsum(counts) - counts)[owners] + rank * counts[owners] // documents.sizes[owners]
    return documents.regroup(_shuffled(documents.comparable()), _offsets(piece, counts.sum())), np.repeat(
        np.arange(len(counts)), counts
    )


def excerpts(documents: Documents, shares: Array) -> tuple[Documents, Array]:
    """Timelines as other collections would have them, and the document that each came from.

    A dump may hold a few posts of each author, no reposts, no replies, or only long posts or those with a link. Humans
    then look more like bots, so a model has to see both in each of these states. `shares` thins out large groups.
    """
    random, tokens, owners = np.random.default_rng(0), documents.tokens, documents.owners
    own = ~documents.column("is_repost").to_numpy()
    roots = own & (documents.at(tokens.kinds, 0) != Kind.MENTION)
    links = documents.hashes(Kind.LINK)
    everything = np.ones(len(own), bool)
    kinds = [
        (own, 0.5, False),
        (roots, 0.35, False),
        (roots & (links.ends > links.starts), 0.35, False),
        (roots & (documents.ends - documents.starts > LONG_TOKENS), 0.5, False),
        (everything, 0.9, True),
        (own, 0.35, True),
        (roots, 0.25, True),
    ]
    entries, sizes, sources = [], [], []
    for allowed, share, short in kinds:
        chosen = np.flatnonzero(allowed & (random.random(len(documents)) < share * shares)[owners])
        offsets = _offsets(owners[chosen], len(documents))
        length = np.diff(offsets)
        wanted = (
            np.minimum(np.geomspace(FEWEST_POSTS, 60, 1000)[random.integers(1000, size=len(length))].round(), length)
            if short
            else length
        )
        # A run of neighbouring posts, as a collection over a short time would have.
        rank = np.arange(len(chosen)) - (offsets[:-1] + random.integers(length - wanted + 1))[owners[chosen]]
        entries.append(chosen[(rank >= 0) & (rank < wanted[owners[chosen]]) & (wanted >= FEWEST_POSTS)[owners[chosen]]])
        sources.append(np.flatnonzero(wanted >= FEWEST_POSTS))
        sizes.append(wanted[sources[-1]].astype(np.int64))
    return documents.regroup(np.concatenate(entries), np.cumsum(np.concatenate([[0], *sizes]))), np.concatenate(sources)
