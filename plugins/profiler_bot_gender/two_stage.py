"""First bot or human, and then the gender of the humans."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd

from profiler import Array, Frozen, Portable, scored
from profiler_bot_gender import GENDER, TYPE

NO_GENDER = "too little of the author's own text to tell their gender"


def answers(bot: Array, female: Array) -> dict[str, Array]:
    """Both targets from the chance of a bot, and of a woman if not a bot. The labels never contradict each other."""
    human = 1 - bot
    columns = scored(TYPE.name, TYPE.labels, np.column_stack([bot, human]))
    columns |= scored(GENDER.name, GENDER.labels, np.column_stack([bot, human * female, human * (1 - female)]))
    columns[GENDER.name] = np.where(columns[TYPE.name] == "bot", "bot", np.where(female >= 0.5, "female", "male"))
    return columns


def _fitted(estimator: Any, features: Any, y: Array) -> Frozen | float:
    """A stage, or its one answer if it had only one class to learn from."""
    return Frozen(estimator.fit(features, y)) if len(np.unique(y)) > 1 else float(y.mean()) if len(y) else 0.5


def _chances(stage: Frozen | float, features: Any) -> Array:
    return stage(features)[:, 1] if isinstance(stage, Frozen) else np.full(features.shape[0], stage)


class TwoStage(Portable, version=1, fields="bot_ female_"):
    """An estimator for each stage. `make` gives a new one for `type` or for `gender`."""

    def __init__(self, make: Callable[[str], Any]) -> None:
        self.make = make

    def fit(self, features: Any, truth: pd.DataFrame) -> Self:
        """Fit the first stage to everyone, and the second to the humans."""
        bot, female = (truth[TYPE.name] == "bot").to_numpy(), (truth[GENDER.name] == "female").to_numpy()
        self.bot_ = _fitted(self.make(TYPE.name), features, bot)
        self.female_ = _fitted(self.make(GENDER.name), features[~bot], female[~bot])
        return self

    def predict(self, features: Any) -> pd.DataFrame:
        """Both targets with their scores."""
        return pd.DataFrame(answers(_chances(self.bot_, features), _chances(self.female_, features)))


def linear_svms() -> TwoStage:
    """A linear SVM for each stage. Its scores are squashed margins, not calibrated probabilities."""

    def make(target: str) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(dual=True, tol=0.01, random_state=0)

    return TwoStage(make)
