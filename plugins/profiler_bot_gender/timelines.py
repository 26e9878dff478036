"""The default system's features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from profiler import Array, Documents, Examples, HashedNgrams, Ngrams, Portable, in_parallel
from profiler_bot_gender import GENDER
from profiler_bot_gender.accounts import related_authors
from profiler_bot_gender.cues import cues
from profiler_bot_gender.excerpts import WHOLE, Cut, excerpts, pieces
from profiler_bot_gender.mix import Mix
from profiler_bot_gender.rhythm import rhythm
from profiler_bot_gender.statistics import statistics
from profiler_bot_gender.wordlists import by_language

# Character n-grams and word pairs cost several times as much as these, and add little accuracy to them.
BLOCKS = (Ngrams("stems"), Ngrams("shapes", 1, 3), Ngrams("stems", reposts=True))
BITS = 18
UNMEASURED = -1.0
TWEET_TOKENS, TWEET_CHARACTERS = 70, 400  # A tweet may pass either, with many emoji or mentions, but seldom both.

Part = tuple[str, Documents, Array, Documents]  # The `lang`, `documents`, `rows` and `timelines` to be described.


@dataclass(frozen=True, eq=False)
class Described:
    """Documents of one language with their features.

    Attributes:
        lang: The language whose word lists and n-grams read them.
        wordless: That is not their own language, so only their form means anything.
        rows: The example that each is a part of.
        timelines: The documents before long ones were cut into pieces.
    """

    lang: str
    wordless: bool
    documents: Documents
    rows: Array
    timelines: Documents
    statistics: pd.DataFrame
    cues: pd.DataFrame
    ngrams: HashedNgrams

    @cached_property
    def tokens(self) -> Array:
        """How many tokens of the author's own each document has."""
        own = self.documents.own()
        return own.total(own.ends - own.starts)

    @cached_property
    def beyond_tweets(self) -> Array:
        """A mask of the documents with an own post that is too long to be a tweet."""
        own = self.documents.own()
        filled, tokens = own.where(own.ends - own.starts > TWEET_TOKENS), own.tokens
        return filled.total(tokens.ends[filled.ends - 1] - tokens.starts[filled.starts] > TWEET_CHARACTERS) > 0

    @cached_property
    def rhythm(self) -> pd.DataFrame:
        """For each document, the rhythm of the whole timeline that it is a piece of."""
        found = rhythm(self.timelines)
        return found if len(found) == len(self.rows) else found.take(pd.factorize(self.rows)[0]).reset_index(drop=True)

    def measures(self, wordless: bool) -> pd.DataFrame:
        """What trees read: the statistics, which are without those of words if `wordless`, and the number of posts."""
        names = [*self.statistics.columns.tolist(), "own_posts"]
        values = np.column_stack([self.statistics.to_numpy(), self.documents.own().sizes.astype(np.float32)])
        values[:, [wordless and name.startswith("talk_") for name in names]] = UNMEASURED
        return pd.DataFrame(values, columns=names, copy=False)


@dataclass(frozen=True, eq=False)
class Training:
    """Whole timelines and excerpts of them, with how each part was cut."""

    parts: list[Described]
    cuts: list[Cut]
    mix: Mix


class Timelines(Portable, version=1, fields="ngrams_"):
    """Statistics, cues and n-grams of each author's timeline."""

    def fit_transform(self, examples: Examples, y: pd.DataFrame, mix: Mix | None = None) -> Training:
        """Learn each language's IDF, and describe the timelines and their excerpts."""
        mix = mix or Mix.of_one_corpus(related_authors(examples))
        people = y[GENDER.name].isin(["female", "male"]).to_numpy()

        def prepare(lang: str, rows: Array) -> tuple[HashedNgrams | None, list[tuple[Cut, Part]]]:
            timelines = examples.documents.take(rows)
            documents, sources = pieces(timelines)
            rows, share = rows[sources], 1 / np.bincount(sources)[sources]
            ngrams = None if mix.wordless[rows].all() else HashedNgrams(BLOCKS, BITS, min_df=2)
            if ngrams:
                ngrams.fit(documents, sample_weight=np.minimum(mix.draws[rows], 1) * share)
            drawn = excerpts(documents, mix.draws[rows] * share, mix.spares * people[rows])
            cuts = [(cut, (lang, parts, rows[origins], parts)) for cut, parts, origins in drawn]
            return ngrams, [(WHOLE, (lang, documents, rows, timelines)), *cuts]

        languages = by_language(examples.table["lang"])
        prepared = list(in_parallel(lambda each: prepare(*each), languages.items(), "Excerpts"))
        self.ngrams_ = {lang: ngrams for lang, (ngrams, _) in zip(languages, prepared, strict=True) if ngrams}
        jobs = [job for _, found in prepared for job in found]
        described = in_parallel(lambda job: self._describe(*job[1]), jobs, "Features")
        return Training(list(described), [cut for cut, _ in jobs], mix)

    def transform(self, examples: Examples) -> list[Described]:
        """A description for each language. Authors of unknown language are taken for the first that was learned."""
        described = []
        for lang, rows in by_language(examples.table["lang"].fillna(next(iter(self.ngrams_)))).items():
            timelines = examples.documents.take(rows)
            documents, sources = pieces(timelines)
            described.append(self._describe(lang, documents, rows[sources], timelines))
        return described

    def _describe(self, lang: str, documents: Documents, rows: Array, timelines: Documents) -> Described:
        wordless = lang not in self.ngrams_
        lang = next(iter(self.ngrams_)) if wordless else lang
        ngrams, measured = self.ngrams_[lang], statistics(documents, lang).fillna(UNMEASURED)
        return Described(lang, wordless, documents, rows, timelines, measured, cues(documents, lang), ngrams)
