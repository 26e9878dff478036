"""The classifiers of `retweet`: the paper's four, the default's, and the baseline's."""

from pathlib import Path
from typing import Any, Self

import numpy as np

from profiler import Array, Frozen, Portable, ProfilerError, best_threshold, sigmoid
from profiler_values import PAPERS
from profiler_values.retweet.network import Network

SMOTE_NEIGHBOURS = 5
PRIOR = Path(__file__).with_name("prior.npz")
PRIOR_STRENGTH = 400.0


class Thresholded(Portable, version=1, fields="threshold_"):
    """Says yes above the probability that was best for F1 in training. Half would never say it, as reposts are rare."""

    classes_ = ("no", "yes")

    def fit(self, features: Array, y: Array) -> Self:
        """Fit, and set the threshold."""
        self._learn(features, y == "yes")
        self.threshold_ = best_threshold(self._chances(features), y == "yes", least=0.0)
        return self

    def _learn(self, features: Array, flags: Array) -> None:
        raise NotImplementedError

    def _chances(self, features: Array) -> Array:
        raise NotImplementedError

    def predict_proba(self, features: Array) -> Array:
        """The chances of no and of yes."""
        chances = self._chances(features)
        return np.column_stack([1 - chances, chances])

    def predict(self, features: Array) -> Array:
        """No or yes."""
        return np.where(self._chances(features) > self.threshold_, "yes", "no")


class GivenProbability(Thresholded, version=1, fields=""):
    """Its one feature is the probability."""

    def _learn(self, features: Array, flags: Array) -> None:
        pass

    def _chances(self, features: Array) -> Array:
        return features[:, 0]


def _paper_estimator(name: str) -> tuple[Any, dict[str, list[Any]]]:
    """An estimator, and the settings that tuning tries. The paper gives neither."""
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.linear_model import LogisticRegression

    if name == "forest":
        return RandomForestClassifier(min_samples_leaf=20, random_state=0, n_jobs=-1), {"min_samples_leaf": [5, 20, 80]}
    if name == "logistic":
        return LogisticRegression(max_iter=500), {"C": [0.01, 1, 100]}
    if name == "boosting":
        return HistGradientBoostingClassifier(max_depth=3, early_stopping=False, random_state=0), {
            "max_depth": [2, 3, 6]
        }
    PAPERS.require("XGBoost")
    from xgboost import XGBClassifier

    return XGBClassifier(max_depth=3, learning_rate=0.1, random_state=0), {"max_depth": [2, 3, 6]}


class PaperClassifier(Thresholded, version=1, fields="fitted_"):
    """One of the paper's classifiers. With `smote`, only what each fit trains on is oversampled."""

    def __init__(self, classifier: str = "forest", smote: bool = False, tune: int = 0) -> None:
        self.classifier, self.smote, self.tune = classifier, smote, tune

    def _learn(self, features: Array, flags: Array) -> None:
        from sklearn.model_selection import GridSearchCV

        estimator, grid = _paper_estimator(self.classifier)
        rarer, folds = int(min(flags.sum(), (~flags).sum())), max(self.tune, 2) if self.tune else 0
        if rarer < max(folds, 2 * SMOTE_NEIGHBOURS + 2 if self.smote else 0):
            raise ProfilerError(
                f"Training has only {rarer} pairs of one class, too few for SMOTE or for that many folds."
            )
        if self.smote:
            PAPERS.require("SMOTE")
            from imblearn.over_sampling import SMOTE
            from imblearn.pipeline import Pipeline

            estimator = Pipeline([("smote", SMOTE(k_neighbors=SMOTE_NEIGHBOURS, random_state=0)), ("last", estimator)])
            grid = {f"last__{name}": values for name, values in grid.items()}
        if folds:
            search = GridSearchCV(estimator, grid, scoring="average_precision", cv=folds)
            self.fitted_ = Frozen(search.fit(features, flags).best_estimator_)
        else:
            self.fitted_ = Frozen(estimator.fit(features, flags))

    def _chances(self, features: Array) -> Array:
        return self.fitted_(features)[:, 1]


class FineTuned(Thresholded, version=1, fields="network_"):
    """A network that was trained on other streams, and moves from there as far as this one's reposts warrant."""

    def _learn(self, features: Array, flags: Array) -> None:
        steps = int(np.clip(flags.sum() // 3, 400, 3000))
        self.network_ = Network.read(PRIOR).trained(features, flags, steps, PRIOR_STRENGTH)

    def _chances(self, features: Array) -> Array:
        return sigmoid(self.network_(features))
