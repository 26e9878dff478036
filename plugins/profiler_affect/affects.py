"""The classifier of `cued` for `affect`: an SVM for each affect, calibrated together."""

from typing import Self

import numpy as np
import pandas as pd

from profiler import Array, Linear, Portable, calibrate, label_flags, scored, softmax
from profiler_affect import AFFECTS, NEUTRAL
from profiler_affect.features import Cued
from profiler_affect.weights import damped, fit_weights, svms

LABELS = (*AFFECTS, NEUTRAL)
CUE_SCALE = 0.4
# Training sets are pieced together, so their shares of each affect mean little. This much of them is evened out.
EVENING = 0.5
NEUTRAL_ODDS = 3  # Most posts express nothing, unlike most training examples. Chosen on GoEmotions' dev split.


class Affects(Portable, version=1, fields="weights_ weigher_"):
    """Calibrated on held-out training posts."""

    def fit(self, cued: Cued, truth: pd.DataFrame, groups: Array) -> Self:
        """Fit the SVMs, and calibrate them."""
        flags, dense = label_flags(truth["affect"], LABELS), damped(cued.cues)
        self.weights_, scores = fit_weights(cued, dense, CUE_SCALE, flags, svms(0.15), groups)
        calibration = calibrate(scores, flags.argmax(axis=1))
        counts = flags.sum(axis=0)
        offsets = np.where(counts > 0, calibration.offsets - EVENING * np.log(np.maximum(counts, 1)), -50)
        offsets[-1] += np.log(NEUTRAL_ODDS)
        self.weigher_ = Linear(calibration.scale * np.eye(len(LABELS)), offsets)
        return self

    def predict(self, cued: Cued) -> pd.DataFrame:
        """The likeliest affect, and each one's probability."""
        return pd.DataFrame(scored("affect", LABELS, softmax(self.weigher_(self.weights_(cued, damped(cued.cues))))))
