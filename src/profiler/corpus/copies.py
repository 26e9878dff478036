"""Find the examples that are copies of one another, so that none is tested on a model that was trained on its copy."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack, triu
from scipy.sparse.csgraph import connected_components

from profiler.corpus.examples import Examples
from profiler.corpus.reposts import PREFIXES
from profiler.support.arrays import Array, offsets_of, owners_of

SHORT = 20  # Characters of wording. People write a shorter text, such as "thank you so much", without copying it.
LARGEST_GROUP = 0.05  # Of the examples. Larger groups would unbalance the folds.
MOST_HOLDERS = 100  # A text in more timelines than this says nothing about any two of them.
LONG_EXCERPT = 300  # Characters of wording: several posts.
_COLUMNS = ["post_id", "text", "truncated", "repost_of_id"]
_NOT_WORDING = r"https?://\S+|@\w+|[\pP\pZ\s]+"


def wordings(posts: pd.DataFrame) -> pd.Series:
    """Each post's text without case, links, mentions, punctuation and spaces. A repost gets its original's."""
    posts = posts.reset_index(drop=True)
    text = posts["text"].str.lower()
    wording = text.str.replace(_NOT_WORDING, "", regex=True)
    wording = wording.mask(wording == "", text.str.strip())
    cut = posts["truncated"]
    if cut.any():
        whole = wording[~cut].sort_values()
        for size in sorted(PREFIXES):
            starts = wording[cut & (wording.str.len() >= size)].str[:size]
            found = _looked_up(starts, whole.str[:size], whole)
            found = found[[full.startswith(part) for full, part in zip(found, wording[found.index], strict=True)]]
            wording = found.reindex(wording.index).fillna(wording)
    originals = _looked_up(posts["repost_of_id"].dropna(), posts["post_id"], wording)
    return originals.reindex(wording.index).fillna(wording)


def _looked_up(wanted: pd.Series, keys: pd.Series, values: pd.Series) -> pd.Series:
    """The first value for each of the wanted keys that has one."""
    return wanted.map(values.set_axis(keys)[~keys.duplicated().to_numpy()]).dropna().astype("str")


def contents(*parts: Examples) -> tuple[csr_array, Array]:
    """Which wordings each example holds, and each wording's length. The rows are those of all the parts in turn.

    A pair's wording is that of its post for its account.
    """
    wording = wordings(pd.concat([part._corpus.posts[_COLUMNS].take(part._posts) for part in parts]))
    lengths = wording.str.len().to_numpy()
    if parts[0].unit == "pair":
        wording = wording + " " + pd.concat([part.table["author_id"] for part in parts], ignore_index=True)
    codes, distinct = pd.factorize(wording, sort=True)
    offsets = offsets_of(np.concatenate([part.sizes for part in parts]))
    held = csr_array((lengths > 0, (owners_of(offsets), codes)), (len(offsets) - 1, len(distinct)))
    held.eliminate_zeros()
    length_of = np.zeros(len(distinct))
    length_of[codes] = lengths
    return held.astype(float), length_of


class Copies:
    """The copies among some examples: posts with one wording, or timelines that have a `share` of theirs in common.

    Attributes:
        sets: A row for each example, and a column for each set of two or more copies.
        short: Whether each set's text is short enough to be a stock phrase.
    """

    def __init__(self, *parts: Examples, share: float = 0.5) -> None:
        sets, lengths = contents(*parts)
        if parts[0].unit == "author":
            sets, lengths = _timeline_sets(sets, lengths, share)
        several = sets.sum(axis=0) > 1
        self.sets, self.short = sets[:, several], lengths[several] < SHORT

    def without(self, train: Array, test: Array) -> Array:
        """The rows of `train` that have no copy in `test`."""
        return train[self.sets[train] @ self.sets[test].sum(axis=0) == 0]

    def joined(self, groups: Array) -> Array:
        """The examples' groups, such as their authors, merged where they hold copies.

        Where that would chain too many examples together, short texts do not merge groups, or failing that none does.
        """
        groups = np.unique(groups, return_inverse=True)[1]
        members, merged = _one_hot(groups), groups
        for sets in (self.sets[:, ~self.short], self.sets):
            links = members.T @ sets
            chains = _components(links)[groups]
            small = np.bincount(chains)[chains] <= LARGEST_GROUP * len(groups)
            merged = np.where(small, pd.Series(groups).groupby(chains).transform("min"), merged)
        return np.unique(merged, return_inverse=True)[1]


def _one_hot(codes: Array) -> csr_array:
    return csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))


def _components(links: csr_array) -> Array:
    """A number for each row, which is the same for rows that a chain of shared columns connects."""
    rows, columns = links.nonzero()
    size = sum(links.shape)
    graph = csr_array((np.ones(len(rows)), (rows, columns + links.shape[0])), (size, size))
    return connected_components(graph, directed=False)[1][: links.shape[0]]


def _timeline_sets(held: csr_array, lengths: Array, share: float) -> tuple[csr_array, Array]:
    """A set for each distinct timeline, and for each two of which one is mostly part of the other, with its length."""
    sizes = held @ lengths
    fingerprints = held @ np.random.default_rng(0).integers(2**40, size=len(lengths)).astype(float)
    _, firsts, same = np.unique(fingerprints, return_index=True, return_inverse=True)
    identical = csr_array(_one_hot(same).multiply(sizes[:, None] > 0))

    telling = held.sum(axis=0) <= MOST_HOLDERS
    common = triu(held[:, telling].multiply(lengths[telling]) @ held[:, telling].T, 1)
    smaller, larger = np.sort([sizes[common.row], sizes[common.col]], axis=0)
    copied = common.data >= share * np.asarray(np.where(common.data >= LONG_EXCERPT, smaller, larger))
    authors = np.concatenate([common.row[copied], common.col[copied]])
    pairs = csr_array(
        (np.ones(len(authors)), (authors, np.tile(np.arange(copied.sum()), 2))), (len(sizes), copied.sum())
    )
    return hstack([identical, pairs], "csr"), np.concatenate([sizes[firsts], common.data[copied]])


def fold_groups(examples: Examples) -> Array:
    """A group for each example, for the inner folds of tuning and calibration. Copies always share one.

    An author's examples share one too, except for a copy that could not bring its author along.
    """
    copies = Copies(examples)
    groups = copies.joined(pd.factorize(examples.table["author_id"], sort=True)[0])
    moved = pd.Series(groups).groupby(_components(copies.sets)).transform("min")
    return np.unique(moved, return_inverse=True)[1]
