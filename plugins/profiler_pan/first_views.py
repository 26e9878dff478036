"""The features in `blend` models that version 0.1 saved. They are as they were then, and are no longer fitted."""

import numpy as np

import profiler
from profiler import Array, Documents, Examples, HashedNgrams, Portable, Scaler
from profiler_affect.features import Cues
from profiler_pan.views import ViewMatrices, habits, in_batches, seen_ngrams


class FirstViews(Portable, version=2, fields="lang moods ngrams scaler_"):
    """A view for each block of n-grams, and one of habits and mean word vectors."""

    lang: str
    moods: Cues
    ngrams: HashedNgrams
    scaler_: Scaler

    def _numbers(self, documents: Documents) -> list[Array]:
        every = documents.comparable().as_own()
        return [habits(documents, self.lang, self.moods), every.mean(profiler.meanings(every))]

    def transform(self, examples: Examples) -> ViewMatrices:
        """The features of each author."""
        numbers = np.hstack(in_batches(self._numbers, examples))
        return ViewMatrices([*seen_ngrams(self.ngrams, examples), self.scaler_(numbers)])
