"""The features of `blend`: an author's n-grams, habits and topics, and what their hostile posts are about."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

import profiler
from profiler import Array, Documents, Examples, HashedNgrams, Kind, Linear, Ngrams, Portable, Scaler, Sequences
from profiler_affect import AFFECT
from profiler_affect.features import Cues
from profiler_bot_gender.cues import cues
from profiler_bot_gender.statistics import statistics
from profiler_pan.topics import topics

# Each block of n-grams, with how far authors vary in it: the mean squared distance of its rows from their centre.
BLOCKS = {
    Ngrams("stems"): 1.0,
    Ngrams("words"): 1.0,
    Ngrams("words", 2, 2): 0.5,
    Ngrams("cased", 1, 2): 0.5,
    Ngrams("cased", 4, 4): 1.0,
    Ngrams("shapes", 1, 3): 1.0,
}
# The same for habits, topics, hostile posts' subjects, and hostility.
NUMBER_VARIANCES = 1.5, 0.7, 0.7, 0.2
WAVES = 1024


@dataclass(frozen=True, eq=False)
class ViewMatrices:
    """Several matrices with a row for each author."""

    matrices: list[Any]

    def __len__(self) -> int:
        return self.matrices[0].shape[0]


class Numbers(NamedTuple):
    """What is measured of each author, before anything is fitted. `hostile` is `meaning`, weighted by `hostility`."""

    habits: Array
    topics: Array
    meaning: Array
    hostile: Array
    hostility: Array


def habits(documents: Documents, lang: str, moods: Cues) -> Array:
    """For each timeline, the statistics of `bot-gender`, and how often it uses its word lists and those of `affect`."""
    every = documents.comparable().as_own()
    rates = cues(documents, lang).drop(columns=["own", "reposts"]).to_numpy() / documents.sizes.clip(1)[:, None]
    felt = every.mean(moods.cued(every.each_post()).cues.to_numpy())
    return np.hstack([statistics(documents, lang).fillna(-1), np.sqrt(rates), felt])


def in_batches(measure: Callable[[Documents], Any], examples: Examples) -> list[Array]:
    """Each of the arrays that `measure` gives, for all of the examples."""
    parts = profiler.in_parallel(lambda rows: measure(examples.batch(rows).documents), examples.batches(), "Features")
    return [np.vstack(each) for each in zip(*parts, strict=True)]


def seen_ngrams(ngrams: HashedNgrams, examples: Examples) -> list[csr_array]:
    """A matrix for each block, with only the columns that training saw."""
    narrow = []
    for matrix, idf in zip(ngrams.transform_blocks(examples.documents.comparable().as_own()), ngrams.idf_, strict=True):
        places = np.cumsum(idf > 0, dtype=np.int32)  # The first column stays empty, so that there always is one.
        narrow.append(csr_array((matrix.data, places[matrix.indices], matrix.indptr), (len(examples), places[-1] + 1)))
    return narrow


def _scale(rows: Any, variance: float) -> float:
    """The factor that gives rows this variance. Rows that hardly differ are not blown up."""
    squares = np.square(rows if isinstance(rows, np.ndarray) else rows.data).sum(dtype=float) / rows.shape[0]
    found = squares - np.square(rows.mean(axis=0)).sum()
    return float(np.sqrt(variance / max(found, squares / 1000, 1e-9)))


class NgramsWithMentions(HashedNgrams, version=1, fields=""):
    """Its stems keep the accounts that are mentioned, which every other view masks."""

    def read(self, documents: Documents, name: str) -> Sequences:
        """The view that a block names."""
        found = super().read(documents, name)
        if name != "stems":
            return found
        tokens, (positions, _) = documents.tokens, documents.positions()
        mentions = tokens.kinds[positions] == Kind.MENTION
        return replace(found, symbols=np.where(mentions, tokens.hashes[positions], found.symbols))


class Views(Portable, version=1, fields="lang_ moods affect ngrams scaler_ waves_ meaning_ scales_"):
    """Four matrices: all n-grams, stems alone, habits with topics, and topics with hostility.

    Reposts count as the author's text, since several editions ask what an author spreads. It keeps a copy of the
    shipped affect model, so that a saved model outlives changes to that one.
    """

    def __init__(self) -> None:
        self.moods, self.ngrams = Cues(), NgramsWithMentions(BLOCKS, bits=20)
        (part,) = profiler.shipped_model(AFFECT.name).parts.values()
        self.affect = [part["features"], part["classifier"]]

    def _measure(self, documents: Documents) -> Numbers:
        every, (features, classifier) = documents.comparable().as_own(), self.affect
        hostility = classifier.predict(features.transform(every.each_post()))[["affect:hostility"]].to_numpy(np.float32)
        meanings = profiler.meanings(every)
        pooled = map(every.mean, (meanings, meanings * hostility, hostility))
        return Numbers(habits(documents, self.lang_, self.moods), topics(every), *pooled)

    def fit_transform(self, examples: Examples, y: object = None) -> ViewMatrices:
        """Learn the IDF and every scale. The word lists are those of the commonest language."""
        self.lang_ = examples.table["lang"].fillna("en").mode()[0]
        numbers = Numbers(*in_batches(self._measure, examples))
        self.ngrams.fit(examples.documents.comparable().as_own())
        self.scaler_, self.meaning_ = Scaler.standard(numbers.habits), numbers.meaning.mean(axis=0)
        # Cosines of random projections make a linear model a Gaussian kernel's (Rahimi and Recht 2007).
        random, width = np.random.default_rng(0), numbers.habits.shape[1]
        directions = random.choice([-1, 1], (width, WAVES)) / np.sqrt(width)
        self.waves_ = Linear(directions, random.uniform(0, 2 * np.pi, WAVES))
        blocks = self._blocks(examples, numbers)
        self.scales_ = list(map(_scale, blocks, [*BLOCKS.values(), *NUMBER_VARIANCES]))
        return self._viewed(blocks)

    def transform(self, examples: Examples) -> ViewMatrices:
        """The features of each author."""
        return self._viewed(self._blocks(examples, Numbers(*in_batches(self._measure, examples))))

    def _blocks(self, examples: Examples, numbers: Numbers) -> list[Any]:
        waves = np.cos(self.waves_(self.scaler_(numbers.habits).astype(np.float32)), dtype=np.float32)
        subjects = numbers.hostile - numbers.hostility * self.meaning_
        dense = waves, numbers.topics, subjects, np.sqrt(numbers.hostility)
        return [*seen_ngrams(self.ngrams, examples), *(block.astype(np.float32, copy=False) for block in dense)]

    def _viewed(self, blocks: list[Any]) -> ViewMatrices:
        for block, scale in zip(blocks, self.scales_, strict=True):
            block *= scale
        *ngrams, waves, about, subjects, hostility = blocks
        dense = np.hstack([waves, about]), np.hstack([about, subjects, hostility])
        return ViewMatrices([hstack(ngrams, format="csr"), ngrams[0], *dense])
