"""The paper's system: a classifier of the size and a regressor of the count, on network and content features."""

import warnings
from dataclasses import asdict
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from profiler import Examples, Frozen, Portable, ProfilerError, scored
from profiler_cascade.content import SETS, Content
from profiler_cascade.metrics import SIZES
from profiler_cascade.network import network
from profiler_cascade.sizes import Sizing, training_window


def estimator(name: str, classify: bool) -> Any:
    """scikit-learn's nearest to the Weka and LibLinear estimators that the paper used."""
    from sklearn import ensemble, linear_model, neural_network, pipeline, preprocessing, tree

    if name == "forest":
        return ensemble.RandomForestClassifier(random_state=0, n_jobs=-1)
    if name == "tree":
        return tree.DecisionTreeRegressor(min_samples_leaf=20, random_state=0)
    if name == "mlp":
        last = (neural_network.MLPClassifier if classify else neural_network.MLPRegressor)(max_iter=30, random_state=0)
    else:
        last = linear_model.LogisticRegression(max_iter=200) if classify else linear_model.Ridge()
    return pipeline.make_pipeline(preprocessing.MaxAbsScaler(), last)


class Daroczy(
    Portable, version=1, fields="window networked sizing content frozen_at_ means_ classifier_ regressor_ only_"
):
    """It makes its own features, since which n-grams it keeps depends on the training window."""

    def __init__(
        self,
        window: int,
        classifier: str,
        regressor: str,
        features: str,
        frozen: bool,
        liwc: str,
        sizes: str,
        lag: float,
        edges: str,
        graph: bool,
        followers: bool,
    ) -> None:
        sets = [name.strip() for name in features.split(",")]
        if set(sets) - {"network", *SETS}:
            raise ProfilerError(f"The feature sets are network, {', '.join(SETS)}. They cannot be '{features}'.")
        self.window, self.classifier, self.regressor, self.frozen = window, classifier, regressor, frozen
        self.networked, self.sizing = "network" in sets, asdict(Sizing(sizes, lag, edges, graph, followers))
        content = [name for name in SETS if name in sets]
        self.content = Content(content, liwc) if content else None

    def network(self, examples: Examples) -> pd.DataFrame:
        """The examples' network features."""
        history = examples.history
        table = history.stream.shared(network, Sizing(**self.sizing).on(history.stream), self.frozen_at_)
        return table.reindex(history.rows, fill_value=0)

    def transform(self, examples: Examples) -> csr_array:
        """A row of features for each example."""
        blocks = [csr_array(self.network(examples).to_numpy())] if self.networked else []
        return hstack(blocks + ([self.content.transform(examples.documents)] if self.content else []), format="csr")

    def in_window(self, examples: Examples, truth: pd.DataFrame) -> tuple[Examples, pd.DataFrame]:
        """The posts of the last `window` days."""
        rows = training_window(examples.history.moments, self.window, Sizing(**self.sizing))
        return examples.batch(rows), truth.take(rows)

    def fit(self, examples: Examples, truth: pd.DataFrame) -> Self:
        """Fit to the posts in the window."""
        self.sizing = asdict(Sizing(**self.sizing).on(examples.history.stream))
        examples, truth = self.in_window(examples, truth)
        self.frozen_at_ = float(examples.history.moments.min()) if self.frozen else None
        if self.content:
            self.content.fit(examples.documents)
        features = self.transform(examples)
        self.means_ = truth.groupby("size")["reposts"].mean().reindex(SIZES, fill_value=0).to_numpy()
        self.classifier_ = self.regressor_ = None
        self.only_ = SIZES.index(truth["size"].iloc[0])
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Stochastic Optimizer|lbfgs failed")
            if truth["size"].nunique() > 1:
                self.classifier_ = Frozen(estimator(self.classifier, True).fit(features, truth["size"].to_numpy(str)))
            if self.regressor != "classes":
                self.regressor_ = Frozen(estimator(self.regressor, False).fit(features, truth["reposts"].to_numpy()))
        return self

    def predict(self, examples: Examples) -> pd.DataFrame:
        """The size with its scores, and the count: the regressor's, or the mean of the likeliest size."""
        features, chances = self.transform(examples), np.zeros((len(examples), len(SIZES)))
        if self.classifier_ is None:
            chances[:, self.only_] = 1
        else:
            chances[:, list(map(SIZES.index, self.classifier_.labels))] = self.classifier_(features)
        counts = self.means_[chances.argmax(axis=1)] if self.regressor_ is None else self.regressor_(features)[:, 0]
        return pd.DataFrame(scored("size", SIZES, chances) | {"reposts": counts.clip(0)})
