"""The system of Puertas et al., "Bots and Gender Profiling on Twitter using Sociolinguistic Features" (PAN 2019)."""

from typing import Any

import numpy as np
import pandas as pd

from profiler import Array, Documents, Examples, HashedNgrams, Kind, Ngrams, Portable, Scaler, Sequences, Standardised
from profiler_bot_gender import GENDER
from profiler_bot_gender.post_forms import MEASURES, post_forms
from profiler_bot_gender.two_stage import TwoStage
from profiler_bot_gender.wordlists import by_language, posts_with

KEPT_NGRAMS = 2000


def _standard_moment(own: Documents, values: Array, power: int) -> Array:
    deviations = values - own.mean(values)[own.owners]
    variance = own.mean(deviations**2)
    varies = variance > 1e-12
    return np.where(
        varies, own.mean(deviations**power) / np.where(varies, variance, 1) ** (power / 2), 3 * (power == 4)
    )


def sociolinguistic(examples: Examples) -> pd.DataFrame:
    """The paper's 18 features, under its names and in its order. Only the retweet rate counts reposts.

    The paper describes both `stats_kur_word` and `kurtosis_avg_word` as a kurtosis of word size. Here the first is
    over the author's words, and the second over their posts' mean word sizes.
    """
    documents = examples.documents
    own, tokens = documents.own(), documents.tokens
    forms = pd.DataFrame(post_forms(own)[0], columns=MEASURES)
    size, words = forms["word_length"].to_numpy(), forms["words"].to_numpy()
    positions, offsets = own.positions()
    is_word = tokens.kinds[positions] == Kind.WORD
    # One entry for each word, so that the same moments serve.
    spoken = own.regroup(
        np.repeat(np.arange(len(words)), np.diff(offsets))[is_word], np.cumsum(np.r_[0, is_word])[offsets[own.offsets]]
    )
    total, distinct, _ = own.hashes(Kind.WORD).count(bits=20).repetition().T
    table = pd.DataFrame(
        {
            "stats_avg_word": own.mean(size),
            "stats_kur_word": _standard_moment(spoken, (tokens.ends - tokens.starts)[positions[is_word]], 4) - 3,
            "stats_label_emoji": own.mean(forms["emoji"].to_numpy()),
            "stats_label_hashtag": own.mean(forms["hashtags"].to_numpy()),
            "stats_label_mention": own.mean(forms["mentions"].to_numpy()),
            "stats_label_url": own.mean(forms["links"].to_numpy()),
            "stat_label_retweets": (documents.sizes - own.sizes) / np.maximum(documents.sizes, 1),
            "stat_lexical_diversity": np.where(total > 1, distinct, total),
            "stats_label_word": own.mean(words),
            "kurtosis_avg_word": _standard_moment(own, size, 4) - 3,
            "kurtosis_label_word": _standard_moment(own, words, 4) - 3,
            "skew_avg_word": _standard_moment(own, size, 3),
            "skew_label_word": _standard_moment(own, words, 3),
        }
    )
    languages = by_language(examples.table["lang"]).items()
    persons = pd.concat(posts_with(own.take(rows), lang, "pronouns").set_axis(rows) for lang, rows in languages)
    return table.join(persons.rename(columns=lambda name: name.replace("pronouns_", "stats_")))


class RelabelledNgrams(HashedNgrams, version=1, fields=""):
    """N-grams after section 3.1's relabelling: every hashtag, mention, link and emoji says only what it is."""

    def read(self, documents: Documents, name: str) -> Sequences:
        """The relabelled tokens."""
        symbols = documents.tokens.hashes_without(Kind.HASHTAG, Kind.MENTION, Kind.LINK, Kind.EMOJI)
        return Sequences(symbols, documents.starts, documents.ends, documents.offsets)


class Sociolinguistic(Standardised, version=1, fields=""):
    """The 18 features alone, for any task on authors."""

    def describe(self, examples: Examples) -> pd.DataFrame:
        """A row for each author."""
        return sociolinguistic(examples)


class PuertasFeatures(Portable, version=2, fields="ngrams columns_ scaler_"):
    """The 18 features and the commonest n-grams, each scaled to 0 to 1, as naive Bayes takes nothing negative."""

    columns_: Array | None = None

    def __init__(self, ngrams: bool = True) -> None:
        self.ngrams = RelabelledNgrams([Ngrams("relabelled", 1, 2)], bits=18) if ngrams else None

    def fit_transform(self, examples: Examples, y: object = None) -> Array:
        """Choose the n-grams, and learn each feature's range."""
        if self.ngrams is not None:
            idf = self.ngrams.fit(examples).idf_[0]
            known = np.flatnonzero(idf)
            self.columns_ = known[np.argsort(idf[known], kind="stable")[:KEPT_NGRAMS]]
        raw = self._raw(examples)
        span = np.ptp(raw, axis=0)
        self.scaler_ = Scaler(raw.min(axis=0), np.where(span > 0, span, 1), (0, 1))
        return self.scaler_(raw)

    def transform(self, examples: Examples) -> Array:
        """A dense row for each author."""
        return self.scaler_(self._raw(examples))

    def _raw(self, examples: Examples) -> Array:
        named = sociolinguistic(examples).to_numpy(float)
        if self.ngrams is None:
            return named
        return np.hstack([named, self.ngrams.transform(examples)[:, self.columns_].toarray()])


def classifier(classifier: str, lang: str | None) -> TwoStage:
    """One of the classifiers of section 3.4 for both stages, or the paper's best for each."""

    def make(target: str) -> Any:
        from sklearn import ensemble, linear_model, naive_bayes

        best = "logistic-regression" if (lang, target) == ("es", GENDER.name) else "random-forest"
        return {
            "naive-bayes": naive_bayes.MultinomialNB(),
            "gaussian": naive_bayes.GaussianNB(var_smoothing=1e-4),
            "complement": naive_bayes.ComplementNB(),
            "logistic-regression": linear_model.LogisticRegression(max_iter=1000),
            "random-forest": ensemble.RandomForestClassifier(200, n_jobs=-1, random_state=0),
        }[best if classifier == "paper" else classifier]

    return TwoStage(make)
