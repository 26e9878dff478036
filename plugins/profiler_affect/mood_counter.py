"""The usual alternative to a classifier: count mood words."""

import numpy as np
import pandas as pd

from profiler import Examples, Lexicon, Portable, scored
from profiler_affect import AFFECTS, NEUTRAL
from profiler_affect.wordlists import mood_affects


class MoodCounter(Portable, version=1, fields="lexicon spelling"):
    """The affect with the most mood words or mood hashtags, and neutral with none. A tie goes to the first in order."""

    spelling = 0

    def __init__(self, lexicon: str = "") -> None:
        self.spelling = 1
        moods = mood_affects(lexicon)
        self.lexicon = Lexicon(
            {each: [mark + mood for mood in moods.index[moods == each] for mark in ("", "#")] for each in AFFECTS}
        )

    def predict(self, examples: Examples) -> pd.DataFrame:
        """The affect, with each one's share of the words as its score."""
        own = examples.documents.own().normalised(self.spelling)
        counts = own.total(self.lexicon.count(own, longest=True))
        counts = np.column_stack([counts, counts.sum(axis=1) == 0])
        return pd.DataFrame(scored("affect", (*AFFECTS, NEUTRAL), counts / counts.sum(axis=1, keepdims=True)))
