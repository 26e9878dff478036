"""`habits` as 0.1.0 saved it. These classes only answer for such models, and train no new ones."""

from itertools import islice

import numpy as np
from scipy.special import logit

import profiler
from profiler import DAY, Array, Frozen, History, sigmoid
from profiler_values.retweet.classifiers import Thresholded
from profiler_values.retweet.habits import Habits, form, mentioning, rates
from profiler_values.retweet.interests import Named, cosine, familiar, hashtags, links, mentions, profile
from profiler_values.retweet.kakar import ValueModel

MEANING_AXES, FORM_COLUMNS = 12, 10


def _content(history: History) -> Named:
    for describe in (hashtags, mentions, links):
        yield f"familiar_{describe.__name__}", np.log1p(familiar(history, describe))
    for describe in (hashtags, mentions):
        yield f"reposted_{describe.__name__}", np.log1p(familiar(history, describe, only_reposts=True))
    meaning, past = profile(history, profiler.meanings)
    authors = profile(History(history.stream, history.rows, history.authors), profiler.meanings)[1].total()
    interests, usual = past.total(), cosine(meaning, authors)
    yield "interest", cosine(meaning, interests)
    yield "interest_lately", cosine(meaning, past.total(DAY))
    yield "interest_beyond_author", cosine(meaning, interests) - usual
    yield "alike", cosine(authors, interests)
    yield from ((f"meaning_{i}", column) for i, column in enumerate(meaning.T[:MEANING_AXES]))


class FirstHabits(Habits, version=1, fields="values"):
    """Rates, mentions and form, with word vectors and the value features."""

    values: ValueModel

    def named(self, history: History) -> Named:
        """Each feature's name and values."""
        for part in (rates, mentioning, _content):
            yield from part(history)
        yield from islice(form(history), FORM_COLUMNS)
        yield from (("values", column) for column in self.values.columns(history).T)


class Boosted(Thresholded, version=1, fields="offset_ models_ trust_"):
    """Boosted trees beside a logistic model."""

    offset_: float
    models_: list[Frozen]
    trust_: float

    def _chances(self, features: Array) -> Array:
        trees, linear = (logit(model(features)[:, 1].clip(1e-9, 1 - 1e-9)) for model in self.models_)
        return sigmoid(self.trust_ * trees + (1 - self.trust_) * linear + self.offset_)
