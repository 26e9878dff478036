"""First bot or human, and then the gender of the humans."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd

from profiler import Array, Linear, Portable, Trees, scored, softmax
from profiler_bot_gender import GENDER, TYPE


def predictions(bot: Array, female: Array) -> pd.DataFrame:
    """Both targets from the chance of a bot, and of a woman if not a bot. The labels never contradict each other."""
    human = 1 - bot
    columns = scored(TYPE.name, TYPE.labels, np.column_stack([bot, human]))
    columns |= scored(GENDER.name, GENDER.labels, np.column_stack([bot, human * female, human * (1 - female)]))
    columns[GENDER.name] = np.where(columns[TYPE.name] == "bot", "bot", np.where(female >= 0.5, "female", "male"))
    return pd.DataFrame(columns)


class Chance(Portable, name="bot-gender.chance/1"):
    """A fitted scikit-learn classifier of two classes, as plain numbers that give the chance of the second."""

    def __init__(self, estimator: Any, features: Any, y: Array) -> None:
        self.squares = False
        self.model: Linear | Trees | float
        if len(np.unique(y)) < 2:
            self.model = float(y.mean()) if len(y) else 0.5
            return
        estimator.fit(features, y)
        if hasattr(estimator, "estimators_"):
            self.model = Trees.of_forest(estimator)
        elif hasattr(estimator, "theta_"):
            # Gaussian naive Bayes is linear in the features and their squares.
            mean, variance, self.squares = estimator.theta_, estimator.var_, True
            bias = np.log(estimator.class_prior_) - (np.log(variance) + mean**2 / variance).sum(axis=1) / 2
            self.model = Linear(np.hstack([mean / variance, -0.5 / variance]).T, bias)
        else:
            self.model = Linear.of(estimator)

    def __call__(self, features: Any) -> Array:
        if isinstance(self.model, float):
            return np.full(features.shape[0], self.model)
        if isinstance(self.model, Trees):
            return self.model(features)
        return softmax(self.model(np.hstack([features, features**2]) if self.squares else features))[:, 1]


class TwoStage(Portable, name="bot-gender.two-stage/1"):
    """An estimator for each stage. `make` gives a new one for `type` or for `gender`, and is dropped once it has."""

    def __init__(self, make: Callable[[str], Any]) -> None:
        self.make = make

    def fit(self, features: Any, truth: pd.DataFrame) -> Self:
        """Fit the first stage to everyone, and the second to the humans."""
        bot, female = (truth[TYPE.name] == "bot").to_numpy(), (truth[GENDER.name] == "female").to_numpy()
        self.bot_ = Chance(self.make(TYPE.name), features, bot)
        self.female_ = Chance(self.make(GENDER.name), features[~bot], female[~bot])
        del self.make
        return self

    def predict(self, features: Any) -> pd.DataFrame:
        """Both targets with their scores."""
        return predictions(self.bot_(features), self.female_(features))


def linear_svms() -> TwoStage:
    """A linear SVM for each stage. Its scores are squashed margins, not calibrated probabilities."""

    def make(target: str) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(dual=True, tol=0.01, random_state=0)

    return TwoStage(make)
