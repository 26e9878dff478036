"""The members of `blend`, each with its scores for training authors that it did not see."""

from itertools import starmap
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

import profiler
from profiler import Array, FocusedSvm, Linear, Portable
from profiler_pan.ridge import ExactRidge, IteratedRidge
from profiler_pan.views import ViewMatrices

EVERYTHING, STEMS, MEANING, LOOKALIKES = range(4)  # What members read: the matrices of `member_views`.
PENALTY, MEANING_PENALTY, LIKENESS_PENALTY = 0.7, 2.4, 0.5
FOCUS = 0.7
MANY_AUTHORS = 1000  # From here on, more regularisation and fewer folds.
MOST_EXACT = 4000  # An exact ridge takes time with the cube of the authors.
MOST_LOOKALIKES, SKETCH_COLUMNS = 500, 8192  # A model holds that many numbers for each training author.


class Member(NamedTuple):
    """A fitted model, the view that it reads, and its held-out scores: one for each class, or one for two or none."""

    model: Any
    view: int
    scores: Array


def _sketch(ngrams: csr_array) -> Array:
    """The columns added up with signs into a few thousand, which keeps the products of rows nearly as they were."""
    laps, columns = np.divmod(ngrams.indices, SKETCH_COLUMNS)
    signed = np.where(laps % 2, ngrams.data, -ngrams.data)
    return csr_array((signed, columns, ngrams.indptr), (ngrams.shape[0], SKETCH_COLUMNS)).toarray()


def _sharpened(likeness: Array) -> Array:
    """Shares that go mostly to the few greatest of each row, and add up to less than 1 where none stands out."""
    cubes = likeness.clip(0) ** 3
    return cubes / (cubes.sum(axis=1, keepdims=True) + 1e-4)


def _side_by_side(viewed: ViewMatrices) -> dict[int, tuple[csr_array, Array]]:
    """The sparse and the dense columns that each ridge regression reads."""
    ngrams, stems, numbers, meaning = viewed.matrices
    return {EVERYTHING: (ngrams, numbers), MEANING: (stems, meaning)}


def _joined(sparse: csr_array, dense: Array) -> csr_array:
    return hstack([sparse, csr_array(dense)], format="csr")


def member_views(viewed: ViewMatrices, likeness: Linear | None) -> ViewMatrices:
    """From the matrices of `Views` to those that members read. `likeness` scores a sketch for each training author."""
    ngrams, stems, *_ = viewed.matrices
    lookalikes = likeness and _sharpened(likeness(_sketch(ngrams)))
    everything, meaning = starmap(_joined, _side_by_side(viewed).values())
    return ViewMatrices([everything, stems, meaning, lookalikes])


def _flags(y: Array) -> Array:
    """From class numbers to a column for each class, or of two classes only for the second."""
    return y[:, None] == np.arange(1 if y.max() == 1 else 0, y.max() + 1)


class EachAgainstRest(Portable, version=1, fields="svms"):
    """An SVM for each column of flags, focused on the words that tell that one class from the others."""

    def __init__(self, stems: csr_array, flags: Array, cost: float) -> None:
        self.svms = [
            FocusedSvm(stems, column.astype(int), 2, cost, FOCUS)
            if stems.nnz and column.any() and not column.all()
            else Linear(np.zeros(stems.shape[1]), 2 * column.mean() - 1)
            for column in flags.T
        ]

    def __call__(self, stems: csr_array) -> Array:
        return np.hstack([svm(stems) for svm in self.svms])


class Members:
    """Fits the members to any target of the same training authors, and does once what targets have in common.

    They are a ridge regression on everything, one on meaning, SVMs on stems, and the lookalikes: the truth of the
    training authors that a ridge regression, with an output for each of them, takes an author for.
    """

    def __init__(self, viewed: ViewMatrices, groups: Array, lookalikes: bool) -> None:
        size, self.groups, self.stems = len(viewed), groups, viewed.matrices[STEMS]
        penalties = {EVERYTHING: PENALTY * max(1, size / MANY_AUTHORS), MEANING: MEANING_PENALTY}
        self.ridges = {
            view: ExactRidge(_joined(*columns), groups, penalties[view])
            if size <= MOST_EXACT
            else IteratedRidge(*columns, penalties[view])
            for view, columns in _side_by_side(viewed).items()
        }
        self.likeness = None
        if lookalikes and size <= MOST_LOOKALIKES:
            ridge = ExactRidge(_sketch(viewed.matrices[0]), groups, LIKENESS_PENALTY)
            likeness = ridge.fit(np.eye(size))
            self.likeness = Linear(likeness.weights.astype(np.float16), likeness.bias)  # Rounded, to compress well.
            self.lookalikes = _sharpened(ridge.others)

    def fit(self, y: Array) -> list[Member]:
        """The members for class numbers, or for floats."""
        labelled, many = y.dtype.kind != "f", len(y) >= MANY_AUTHORS
        wanted = 2.0 * _flags(y) - 1 if labelled else y[:, None]
        wanted = wanted - wanted.mean(axis=0)
        folds = profiler.grouped_folds(self.groups, y if labelled else None, 3 if many else 5)
        members = []
        for view, ridge in self.ridges.items():
            if isinstance(ridge, ExactRidge):
                model, scores = ridge.fit(wanted), ridge.others @ wanted
            else:
                model, scores = ridge.fit(wanted, folds)
            members.append(Member(model, view, scores))
        if labelled:
            stems, flags, cost = self.stems, _flags(y), 1 if many else 3
            scores = profiler.held_out_scores(
                lambda train, test: EachAgainstRest(stems[train], flags[train], cost)(stems[test]), folds, flags.shape
            )
            members.append(Member(EachAgainstRest(stems, flags, cost), STEMS, scores))
        if self.likeness:
            members.append(Member(Linear(wanted, 0), LOOKALIKES, self.lookalikes @ wanted))
        return members
