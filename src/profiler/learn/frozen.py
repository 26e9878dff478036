"""A fitted estimator of a usual family as plain arrays, so that its model outlives the library's upgrades."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from profiler.learn.linear import Linear, softmax
from profiler.learn.trees import Trees
from profiler.support.arrays import Array
from profiler.support.portable import Portable

DENSE_CELLS = 2**22  # Trees need dense rows, so sparse ones are spread out this many cells at a time.


class Frozen(Portable, name="frozen/1"):
    """A linear model, naive Bayes, an MLP with ReLU, a tree, a forest, or boosted trees with one output.

    XGBoost's are among those. It may be a pipeline's last step, after samplers and scalers that do not centre. Calling
    it gives a column for each of `labels`, or for a regressor one column.
    """

    squares = False

    def __init__(self, estimator: Any) -> None:
        *before, estimator = [step for _, step in estimator.steps] if hasattr(estimator, "steps") else [estimator]
        self.labels: list[Any] = estimator.classes_.tolist() if hasattr(estimator, "classes_") else []
        self.trees: list[Trees] = []
        self.layers: list[Linear] = []
        self.logits = bool(self.labels)
        if hasattr(estimator, "estimators_") or hasattr(estimator, "tree_"):
            # The first class's probability is what the others leave.
            self.trees = [Trees.of_forest(estimator, output) for output in range(1, len(self.labels)) or [0]]
            self.logits = False
        elif hasattr(estimator, "_predictors"):
            self.trees = [Trees.of_boosting(estimator)]
        elif hasattr(estimator, "get_booster"):
            self.trees = [Trees.of_xgboost(estimator)]
        elif hasattr(estimator, "theta_"):
            # Gaussian naive Bayes is linear in the features and their squares.
            mean, variance, self.squares = estimator.theta_, estimator.var_, True
            bias = np.log(estimator.class_prior_) - (np.log(variance) + mean**2 / variance).sum(axis=1) / 2
            self.layers = [Linear(np.hstack([mean / variance, -0.5 / variance]).T, bias)]
        else:
            layers = zip(estimator.coefs_, estimator.intercepts_, strict=True) if hasattr(estimator, "coefs_") else ()
            self.layers = [Linear(*layer) for layer in layers] or [Linear.of(estimator)]
            for scaler in (step for step in before if hasattr(step, "scale_")):
                self.layers[0] = Linear(self.layers[0].weights / scaler.scale_[:, None], self.layers[0].bias)

    def __call__(self, features: Any) -> Array:
        if self.layers:
            outputs = self.layers[0](np.hstack([features, features**2]) if self.squares else features)
            for layer in self.layers[1:]:
                outputs = layer(outputs.clip(0))
        else:
            step = DENSE_CELLS // features.shape[1] + 1
            chunks = (features[start : start + step] for start in range(0, features.shape[0], step))
            dense = (chunk.toarray() if issparse(chunk) else chunk for chunk in chunks)
            outputs = np.vstack([np.column_stack([trees(rows) for trees in self.trees]) for rows in dense])
        if self.logits:
            return softmax(outputs)
        return np.column_stack([(1 - outputs.sum(axis=1)).clip(0), outputs]) if self.labels else outputs
