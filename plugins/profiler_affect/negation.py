"""Find the words that a negation reaches."""

import numpy as np

from profiler import Array, Documents, Kind, Lexicon, Portable, take_spans
from profiler_affect.wordlists import terms

REACH = 12  # Tokens, which covers "I don't think that anyone in the office is really all that happy".
_NEGATOR, _EMPHATIC, _CLAUSE_END = range(3)


class Negation(Portable, version=1, fields="lexicon reach"):
    """A negation reaches the next words, as far as punctuation or a word such as "but"."""

    reach = 4  # Of the models that saved none.

    def __init__(self) -> None:
        self.reach = REACH
        self.lexicon = Lexicon({name: terms(name) for name in ("negators", "emphatic", "clause_ends")})

    def __call__(self, documents: Documents) -> Array:
        """The positions of negated tokens, in order."""
        found = self.lexicon.find(documents, longest=True)
        kinds = self.lexicon.weights[found.terms].argmax(axis=1)
        starts, entries = found.ends[kinds == _NEGATOR], found.entries[kinds == _NEGATOR]
        positions, offsets = take_spans(starts, np.minimum(starts + self.reach, documents.ends[entries]))
        stops = (documents.tokens.kinds[positions] > Kind.NUMBER) | np.isin(positions, found.starts[kinds != _NEGATOR])
        stopped = np.concatenate([[0], np.cumsum(stops)])
        return np.unique(positions[stopped[1:] == np.repeat(stopped[offsets[:-1]], np.diff(offsets))])
