"""The classifier of `cued` for `emotion`: an SVM for each emotion, and logistic models over all their scores."""

from typing import Self

import numpy as np
import pandas as pd

from profiler import Array, Portable, label_flags, label_sets, score_columns, sigmoid, weigh_flags
from profiler_affect import EMOTIONS, NEUTRAL
from profiler_affect.features import Cued
from profiler_affect.weights import damped, fit_weights, svms

CUE_SCALE = 0.15


def _inputs(scores: Array, dense: Array) -> Array:
    """Each margin, how far it stands out from the usual -1, and the post's length."""
    return np.column_stack([scores, np.maximum(scores + 0.6, 0), dense[:, -1]])


def chosen_emotions(chances: Array, thresholds: Array) -> Array:
    """Flags for the emotions above their thresholds, or else for the likeliest. `neutral` only ever stands alone."""
    flags, neutral = chances > thresholds, EMOTIONS.index(NEUTRAL)
    flags[:, neutral] &= flags.sum(axis=1) == 1
    return _at_least_one(flags, chances)


def _at_least_one(flags: Array, chances: Array) -> Array:
    bare = np.flatnonzero(~flags.any(axis=1))
    flags[bare, chances[bare].argmax(axis=1)] = True
    return flags


class Emotions(Portable, version=1, fields="weights_ weigher_ thresholds_ neutral_alone"):
    """Calibrated probabilities, with each emotion's threshold set for F1 on held-out training posts."""

    neutral_alone = False

    def fit(self, cued: Cued, truth: pd.DataFrame, groups: Array) -> Self:
        """Fit both levels."""
        flags, dense = label_flags(truth["emotions"], EMOTIONS), damped(cued.cues)
        self.weights_, scores = fit_weights(cued, dense, CUE_SCALE, flags, svms(0.2), groups)
        self.neutral_alone = True
        self.weigher_, self.thresholds_ = weigh_flags(_inputs(scores, dense), flags, cost=0.5)
        return self

    def margins(self, cued: Cued) -> Array:
        """The first level's score for each emotion."""
        return self.weights_(cued, damped(cued.cues))

    def predict(self, cued: Cued) -> pd.DataFrame:
        """The emotions above their thresholds, or else the likeliest one, since every post has at least `neutral`."""
        chances = sigmoid(self.weigher_(_inputs(self.margins(cued), damped(cued.cues))))
        if self.neutral_alone:
            flags = chosen_emotions(chances, self.thresholds_)
        else:
            flags = _at_least_one(chances > self.thresholds_, chances)
        return pd.DataFrame({"emotions": label_sets(flags, EMOTIONS)} | score_columns("emotions", EMOTIONS, chances))
