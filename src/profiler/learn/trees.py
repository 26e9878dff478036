"""Tree ensembles as plain arrays: fitted by scikit-learn, and walked here without it."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from profiler.support.arrays import Array, offsets_of
from profiler.support.kernels import kernel
from profiler.support.portable import Portable

BLOCK = 256  # Rows that go through the trees together, and stay in the processor's cache.


class Trees(Portable, version=1, fields="roots bias feature children threshold value"):
    """Calling it on dense rows gives the sum of many trees' values for each. Features must not be missing.

    Each tree is `(feature, threshold, left, right, value)`, with an entry for each node. A leaf's `left` is 0 or less,
    and an inner node's value is the mean of the leaves below it.

    >>> from sklearn.tree import DecisionTreeRegressor
    >>> profiler.Trees.of_forest(DecisionTreeRegressor().fit([[0], [1]], [2, 5]))(np.array([[1.0]]))
    array([5.])
    """

    def __init__(self, trees: Sequence[tuple[Array, ...]], bias: float = 0.0) -> None:
        offsets = offsets_of(np.array([len(tree[0]) for tree in trees]))
        feature, threshold, left, right, value = map(np.concatenate, zip(*trees, strict=True))
        children = np.column_stack([left, right]) + np.repeat(offsets[:-1], np.diff(offsets))[:, None]
        self.roots, self.bias = offsets[:-1].copy(), float(bias)
        self.feature = np.where(left > 0, feature, -1).astype(np.int32)
        self.children = np.where(left[:, None] > 0, children, 0).astype(np.int32)
        self.threshold, self.value = threshold.astype(np.float64), value.astype(np.float64)

    @classmethod
    def of_forest(cls, forest: Any, output: int = -1) -> "Trees":
        """From a forest or a single tree. The sum is its number, or one class's probability: by default the last."""
        trees = [estimator.tree_ for estimator in getattr(forest, "estimators_", [forest])]
        return cls(
            [
                (t.feature, t.threshold, t.children_left, t.children_right, t.value[:, 0, output] / len(trees))
                for t in trees
            ]
        )

    @classmethod
    def of_boosting(cls, boosting: Any) -> "Trees":
        """From histogram gradient boosting with one output. The sum is the number, or the second class's log-odds."""
        if boosting.is_categorical_ is not None:
            raise ValueError("Trees cannot split on categories.")
        trees = []
        for (predictor,) in boosting._predictors:  # scikit-learn has no public way to these.
            nodes = predictor.nodes
            value, count = nodes["value"].copy(), nodes["count"]
            for node in np.flatnonzero(nodes["is_leaf"] == 0)[::-1]:
                left, right = nodes["left"][node], nodes["right"][node]
                value[node] = (value[left] * count[left] + value[right] * count[right]) / count[node]
            # A threshold may be a value of the data, which must stay below it when it is rounded to single precision.
            threshold = np.maximum(nodes["num_threshold"], np.nextafter(nodes["num_threshold"], -np.inf).astype("f4"))
            trees.append((nodes["feature_idx"], threshold, nodes["left"], nodes["right"], value))
        return cls(trees, boosting._baseline_prediction.item())

    @classmethod
    def of_xgboost(cls, boosting: Any) -> "Trees":
        """From XGBoost's classifier of two classes. The sum is the second class's log-odds."""
        saved = json.loads(boosting.get_booster().save_raw("json"))["learner"]
        trees = []
        for tree in saved["gradient_booster"]["model"]["trees"]:
            feature, left, right = (np.array(tree[key]) for key in ("split_indices", "left_children", "right_children"))
            value = np.array(tree["split_conditions"], np.float32)  # A leaf's value, or a strict threshold.
            trees.append((feature, np.nextafter(value, -np.inf, dtype=np.float32), left, right, value * (left < 0)))
        share = float(saved["learner_model_param"]["base_score"].strip("[]"))
        return cls(trees, np.log(share / (1 - share)))

    def _walk(self, features: Array, credit: Array) -> Array:
        sums = np.full(len(features), self.bias)
        features = np.require(features, np.float32, ["C", "W"])
        if features.shape[1] <= self.feature.max():
            raise ValueError(f"The trees need {self.feature.max() + 1} features, and got {features.shape[1]}.")
        trees, room = (self.roots, self.feature, self.threshold, self.children, self.value), np.empty((2, BLOCK), int)
        for start in range(0, len(features), BLOCK):
            block = slice(start, start + BLOCK)
            _walk(features[block], *trees, sums[block], credit[block], *room)
        return sums

    def __call__(self, features: Array) -> Array:
        return self._walk(features, np.zeros((0, 0)))

    def credit(self, features: Array) -> Array:
        """How far each feature moved each row's sum, along the paths that it took (Saabas's method)."""
        credit = np.zeros(features.shape)
        self._walk(features, credit)
        return credit

    def check(self) -> None:
        """Raise `ValueError` unless every walk stays within the arrays and ends, as a kernel checks neither."""
        nodes, inner = len(self.feature), np.flatnonzero(self.feature >= 0)
        sizes = len(self.threshold) == len(self.value) == nodes and self.children.shape == (nodes, 2)
        if not (sizes and (self.children[inner] > inner[:, None]).all() and self.children.max() < nodes):
            raise ValueError("its trees are malformed")
        if not 0 <= self.roots.min() <= self.roots.max() < nodes:
            raise ValueError("its trees are malformed")


@kernel
def _walk(
    rows: Array,
    roots: Array,
    feature: Array,
    threshold: Array,
    children: Array,
    value: Array,
    sums: Array,
    credit: Array,
    waiting: Array,
    nodes: Array,
) -> None:
    """All rows take each step together. Their loads then overlap, and no branch depends on a row's values."""
    for root in roots:
        walking = len(rows)
        for row in range(walking):
            waiting[row], nodes[row] = row, root
        while walking and feature[root] >= 0:
            left = np.uint64(0)
            for i in range(walking):
                row = np.uint64(waiting[i])
                node = np.uint64(nodes[row])
                column = np.uint64(feature[node])
                child = np.uint64(children[node, np.uint64(rows[row, column] > threshold[node])])
                if len(credit):
                    credit[row, column] += value[child] - value[node]
                nodes[row], waiting[left] = child, row
                left += np.uint64(feature[child] >= 0)
            walking = np.int64(left)
        for row in range(len(rows)):
            sums[row] += value[np.uint64(nodes[row])]
