"""The default system's features."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from profiler import Array, Documents, Examples, HashedNgrams, Ngrams, Portable, in_parallel
from profiler_bot_gender.accounts import related_authors
from profiler_bot_gender.cues import cues
from profiler_bot_gender.excerpts import excerpts, pieces
from profiler_bot_gender.statistics import statistics
from profiler_bot_gender.wordlists import by_language

# Character n-grams and word pairs cost several times as much as these, and add no accuracy to them.
BLOCKS = (Ngrams("stems"), Ngrams("shapes", 1, 3), Ngrams("stems", reposts=True))
BITS = 18
USUAL_GROUP = 10  # A larger group of related authors counts as this many.
UNMEASURED = -1.0


@dataclass(frozen=True, eq=False)
class Described:
    """Documents of one language with their features. `rows` gives the example that each is a part of."""

    lang: str
    documents: Documents
    rows: Array
    statistics: pd.DataFrame
    cues: pd.DataFrame
    blocks: list[csr_array]
    ngrams: HashedNgrams


@dataclass(frozen=True, eq=False)
class Training:
    """Whole timelines and excerpts of them by language, with each example's group and weight."""

    whole: list[Described]
    excerpts: list[Described]
    groups: Array
    weights: Array


class Timelines(Portable, version=1, fields="ngrams_"):
    """Statistics, cues and n-grams of each author's timeline."""

    def fit_transform(self, examples: Examples, y: object = None) -> Training:
        """Learn each language's IDF, and describe the timelines and their excerpts."""
        groups = related_authors(examples)
        weights = np.minimum(1, USUAL_GROUP / np.bincount(groups)[groups])
        self.ngrams_: dict[str, HashedNgrams] = {}
        whole, cut = [], []
        for lang, rows in by_language(examples.table["lang"]).items():
            documents, sources = pieces(examples.documents.take(rows))
            shares = weights[rows][sources] / np.bincount(sources)[sources]
            self.ngrams_[lang] = HashedNgrams(BLOCKS, BITS, min_df=2).fit(documents, sample_weight=shares)
            parts, origins = excerpts(documents, shares)
            whole.append((lang, documents, rows[sources]))
            cut.append((lang, parts, rows[sources][origins]))
        described = list(in_parallel(lambda job: self._describe(*job), whole + cut, "Features"))
        return Training(described[: len(whole)], described[len(whole) :], groups, weights)

    def transform(self, examples: Examples) -> list[Described]:
        """A description for each language. Authors of unknown language are taken for the first that was learned."""
        described = []
        for lang, rows in by_language(examples.table["lang"].fillna(next(iter(self.ngrams_)))).items():
            documents, sources = pieces(examples.documents.take(rows))
            described.append(
                self._describe(lang if lang in self.ngrams_ else next(iter(self.ngrams_)), documents, rows[sources])
            )
        return described

    def _describe(self, lang: str, documents: Documents, rows: Array) -> Described:
        ngrams, measured = self.ngrams_[lang], statistics(documents, lang).fillna(UNMEASURED)
        return Described(
            lang, documents, rows, measured, cues(documents, lang), ngrams.transform_blocks(documents), ngrams
        )
