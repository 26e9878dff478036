"""The features of `blend`: four views of n-grams, and the statistics and word lists of `bot-gender` and `affect`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

import profiler
from profiler import Array, Documents, Examples, HashedNgrams, Ngrams, Portable, Scaler
from profiler_affect.features import Cues
from profiler_bot_gender.cues import cues
from profiler_bot_gender.statistics import statistics

BLOCKS = (Ngrams("words", 1, 2), Ngrams("stems"), Ngrams("cased", 4, 4), Ngrams("shapes", 1, 3))


@dataclass(frozen=True, eq=False)
class ViewMatrices:
    """A matrix for each of `BLOCKS`, with only the columns that training saw, and then one of standardised numbers."""

    matrices: list[Any]

    def __len__(self) -> int:
        return len(self.matrices[-1])


class Views(Portable, version=2, fields="lang moods ngrams scaler_"):
    """Reposts count as the author's text, since several editions ask what an author spreads."""

    def __init__(self, lang: str | None = None) -> None:
        self.lang, self.moods, self.ngrams = lang or "en", Cues(), HashedNgrams(BLOCKS, bits=20)

    def _numbers(self, documents: Documents) -> Array:
        every = documents.comparable().as_own()
        posts = every.each_post()
        rates = (
            cues(documents, self.lang).drop(columns=["own", "reposts"]).to_numpy() / documents.sizes.clip(1)[:, None]
        )
        moods = every.mean(self.moods.cued(posts).cues.to_numpy())
        return np.hstack(
            [statistics(documents, self.lang).fillna(-1), np.sqrt(rates), moods, every.mean(profiler.meanings(every))]
        )

    def _raw(self, examples: Examples) -> Array:
        parts = profiler.in_parallel(
            lambda rows: self._numbers(examples.batch(rows).documents), examples.batches(), "Features"
        )
        return np.vstack(list(parts))

    def fit_transform(self, examples: Examples, y: object = None) -> ViewMatrices:
        """Learn the IDF, and each number's mean and spread."""
        numbers = self._raw(examples)
        self.scaler_ = Scaler.standard(numbers)
        self.ngrams.fit(examples.documents.comparable().as_own())
        return self._viewed(examples, numbers)

    def transform(self, examples: Examples) -> ViewMatrices:
        """The features of each author."""
        return self._viewed(examples, self._raw(examples))

    def _viewed(self, examples: Examples, numbers: Array) -> ViewMatrices:
        narrow = []
        for matrix, idf in zip(
            self.ngrams.transform_blocks(examples.documents.comparable().as_own()), self.ngrams.idf_, strict=True
        ):
            places = np.cumsum(idf > 0, dtype=np.int32)  # The first column stays empty, so that there always is one.
            narrow.append(
                csr_array((matrix.data, places[matrix.indices], matrix.indptr), (len(examples), places[-1] + 1))
            )
        return ViewMatrices([*narrow, self.scaler_(numbers)])
