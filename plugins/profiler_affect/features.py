"""The features of `cued`: n-grams and word lists, aware of negation and blind to identity words."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from profiler import Array, Case, Documents, Examples, HashedNgrams, Kind, Lexicon, Ngrams, Portable, take_spans
from profiler_affect import AFFECTS
from profiler_affect.negation import Negation
from profiler_affect.wordlists import MIDPOINT, mood_lexicon, terms, vader

if TYPE_CHECKING:
    from scipy.sparse import csr_array

AMBIGUOUS = 0.3  # The weight of a mood word that usually means something else.
_LEADS = (
    "i'm",
    "i am",
    "im",
    "feel",
    "feeling",
    "felt",
    "i'm so",
    "feel so",
    "felt so",
    "i was",
    "i'm very",
    "felt very",
)
_NEGATED = np.uint64(0x6E6F74)


@dataclass(frozen=True, eq=False)
class Cued:
    """Blocks of n-grams and named numbers from the word lists, with the posts as `Cues.read` gives them."""

    blocks: list[csr_array]
    cues: pd.DataFrame
    plain: Documents
    negated: Array


def _cue_lexicon() -> Lexicon:
    moods = mood_lexicon()
    rows = [(term, affect, 1.0) for affect in AFFECTS for term in terms(affect)]
    for mood, affect in moods["affect"].items():
        rows += [(mood, affect, AMBIGUOUS if mood in terms("ambiguous") else 1.0), (f"#{mood}", affect, 1.0)]
        rows += [(f"{lead} {mood}", affect, 1.0) for lead in _LEADS if mood in terms("ambiguous")]
    table = pd.DataFrame(rows, columns=["term", "affect", "weight"]).pivot_table("weight", "term", "affect", "max")
    return Lexicon(table[list(AFFECTS)].fillna(0))


def _valence_lexicon() -> Lexicon:
    moods = mood_lexicon()
    valence = vader().combine_first(moods["valence"] - MIDPOINT) / 4
    activation = (moods["activation"] - MIDPOINT) / 4
    table = {
        "positive": valence.clip(0),
        "negative": -valence.clip(None, 0),
        "aroused": activation.clip(0),
        "subdued": -activation.clip(None, 0),
    }
    return Lexicon(
        pd.DataFrame(table).fillna(0).assign(intense=lambda each: (each["positive"] + each["negative"]) ** 3)
    )


class Cues(Portable, version=1, fields="identities negation lexicons marks spelling"):
    """The word lists, kept in the model so that it outlives changes to them."""

    spelling = 0

    def __init__(self) -> None:
        self.spelling = 1
        identities = terms("identities")
        self.identities = Lexicon({"identity": identities + [f"{term}'s" for term in identities if term[-1].isalpha()]})
        self.negation, self.lexicons = Negation(), [_cue_lexicon(), _valence_lexicon()]
        self.marks = Lexicon(
            {
                "exclamation": ["!", "!!", "!!!"],
                "question": ["?", "??", "???"],
                "ellipsis": ["...", "..", "…"],
                "self": ["i", "i'm", "im", "me", "my", "i've"],
                "you": ["you", "your", "you're"],
            }
        )

    def read(self, documents: Documents) -> tuple[Documents, Array]:
        """The posts without identity words, mentions and links, and the positions in them that are negated."""
        own = documents.own().normalised(self.spelling)
        found, (positions, _) = self.identities.find(own), own.positions()
        kinds = own.tokens.kinds[positions]
        unread = positions[(kinds == Kind.MENTION) | (kinds == Kind.LINK)]
        plain = own.without(np.concatenate([take_spans(found.starts, found.ends)[0], unread]))
        return plain, self.negation(plain)

    def cued(self, examples: Examples | Documents) -> Cued:
        """Everything but the n-grams."""
        plain, negated = self.read(examples.documents if isinstance(examples, Examples) else examples)
        return Cued([], self.count(plain, negated), plain, negated)

    def count(self, plain: Documents, negated: Array) -> pd.DataFrame:
        """Each list's weights in each post, apart for the matches that are negated."""
        is_negated = np.zeros(len(plain.tokens.hashes), bool)
        is_negated[negated] = True
        columns: dict[str, Array] = {}
        size = len(plain.posts)
        for lexicon in self.lexicons:
            found = lexicon.find(plain, longest=True)
            for prefix, chosen in (("", ~is_negated[found.starts]), ("negated_", is_negated[found.starts])):
                totals = plain.total(lexicon.total(found, size, chosen))
                columns |= {prefix + name: column for name, column in zip(lexicon.categories, totals.T, strict=True)}
        columns |= dict(zip(self.marks.categories, plain.total(self.marks.count(plain)).T, strict=True))
        shouted = (plain.tokens.cases == Case.UPPER) & (plain.tokens.ends - plain.tokens.starts > 2)
        columns |= {
            "capitals": plain.total(plain.count(shouted)),
            "tokens": plain.total(plain.ends - plain.starts),
        }
        return pd.DataFrame(np.array(list(columns.values()), np.float32).T, columns=list(columns))


class CuedNgrams(Portable, version=1, fields="cues words characters"):
    """A negated word is a word of its own, and gives no character n-grams: those of "happy" would outvote "not"."""

    def __init__(self) -> None:
        self.cues = Cues()
        self.words = HashedNgrams([Ngrams("words"), Ngrams("words", 2, 2)], bits=18, min_df=2)
        self.characters = HashedNgrams([Ngrams("characters", 3, 5)], bits=18, min_df=4)

    def _views(self, plain: Documents, negated: Array) -> tuple[Documents, Documents]:
        hashes = plain.tokens.hashes.copy()
        hashes[negated] ^= _NEGATED
        return replace(plain, tokens=replace(plain.tokens, hashes=hashes)), plain.without(negated)

    def fit(self, examples: Examples, y: object = None) -> CuedNgrams:
        """Learn the n-grams' IDF."""
        marked, affirmed = self._views(*self.cues.read(examples.documents))
        self.words.fit(marked)
        self.characters.fit(affirmed)
        return self

    def transform(self, examples: Examples | Documents) -> Cued:
        """The features of each post."""
        return examples.shared(self._cued) if isinstance(examples, Examples) else self._cued(examples)

    def _cued(self, examples: Examples | Documents) -> Cued:
        cued = examples.shared(self.cues.cued) if isinstance(examples, Examples) else self.cues.cued(examples)
        marked, affirmed = self._views(cued.plain, cued.negated)
        return replace(cued, blocks=[*self.words.transform_blocks(marked), *self.characters.transform_blocks(affirmed)])


def named_cues(examples: Examples) -> pd.DataFrame:
    """The word lists' counts for each post."""
    return Cues().cued(examples).cues
