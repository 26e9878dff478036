"""The classifier of `blend`: a few linear members, weighted by how they do on held-out authors."""

from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

import profiler
from profiler import Array, Linear, PerTarget, Portable, Predictor, Target, Task
from profiler_pan.members import LOOKALIKES, Member, Members, member_views
from profiler_pan.views import ViewMatrices

LEAST_GAIN = 1.0  # What Akaike's criterion asks of one more weight.


class Weighed(NamedTuple):
    """Members' weights, the offsets of the outputs, and the held-out loss that they leave."""

    weights: Array
    offsets: Array
    loss: float


def _prior(y: Array) -> tuple[float, float, Array]:
    """What standardised members' weights add up to beforehand, how firmly they are held equal, and the offsets."""
    if y.dtype.kind == "f":
        return 0.5, 0.02, np.zeros(1)
    sizes = np.bincount(y)
    if len(sizes) == 2:
        return 4.0, 0.04, np.log(sizes[1:] / sizes[0])
    return 2.0, 0.15, np.log(sizes / sizes.mean())


def _weigh(members: list[Member], y: Array) -> Weighed:
    """Weights that are not negative. With a few dozen authors they stay near each other, and with more they part."""
    mean, spread = (y.mean(), y.std()) if y.dtype.kind == "f" else (0, 1)
    scores = np.array([member.scores for member in members]) / spread
    count, _, width = scores.shape
    scores -= scores.mean(axis=2, keepdims=True) * (width > 1)
    centres = scores.mean(axis=1, keepdims=True)
    spreads = (scores - centres).std(axis=(1, 2), keepdims=True) + 0.02
    total, equality, offsets = _prior(y)
    precision = np.eye(count + width)
    precision[:count, :count] = equality * count**2 * (np.eye(count) - 1 / count) + 1 / total**2
    weights, offsets, loss = profiler.weigh_members(
        (scores - centres) / spreads,
        (y - mean) / spread if y.dtype.kind == "f" else y,
        np.r_[np.full(count, total / count), offsets],
        precision,
    )
    weights = weights / spreads.ravel()
    return Weighed(weights, (offsets - weights @ centres[:, 0]) * spread + mean, loss)


class Blended(Portable, version=1, fields="models views weights offsets"):
    """One target's members with their weights. `y` has class numbers, or floats.

    Lookalikes make a model much larger, so they are left out unless they lower the loss by `LEAST_GAIN`.
    """

    def __init__(self, members: list[Member], y: Array) -> None:
        others = [member for member in members if member.view != LOOKALIKES]
        weighed, without = _weigh(members, y), _weigh(others, y)
        if without.loss - weighed.loss < LEAST_GAIN:
            members, weighed = others, without
        self.models, self.views, scores = map(list, zip(*members, strict=True))
        self.weights, self.offsets = weighed.weights, weighed.offsets
        self.held_out = np.tensordot(self.weights, scores, 1) + self.offsets

    def __call__(self, viewed: ViewMatrices) -> Array:
        scores = [model(viewed.matrices[view]) for model, view in zip(self.models, self.views, strict=True)]
        return sum(weight * each for weight, each in zip(self.weights, scores, strict=True)) + self.offsets


def _solve(members: Members, y: Array, for_f1: bool, for_rare: bool) -> tuple[Blended, Any]:
    """The blend, and how it decides: by a flag's threshold, by each label's bar, or with None for the likeliest."""
    blended = Blended(members.fit(y), y)
    if for_f1:
        return blended, profiler.best_threshold(profiler.sigmoid(blended.held_out[:, 0]), y)
    if for_rare and profiler.imbalanced(np.bincount(y)):
        return blended, profiler.label_bars(profiler.softmax(blended.held_out), y)
    return blended, None


class Blend(PerTarget, version=1, fields="likeness_"):
    """A blend for each target. It predicts only the labels that it saw in training."""

    likeness_: Linear | None

    def __init__(self, task: Task, decision: str) -> None:
        def predictor(target: Target) -> Predictor:
            for_rare = target.kind == "label" and task.own and decision == "auto"
            return Predictor(partial(_solve, for_f1=target.kind == "labels", for_rare=for_rare))

        super().__init__(task.targets, predictor)
        self.lookalikes = not task.own  # They would put each of a user's authors, with their labels, in the model file.

    def fit(self, features: ViewMatrices, truth: pd.DataFrame, groups: Array | None = None) -> Self:
        """Fit every target. The training authors' likenesses are kept only if one has a use for them."""
        members = Members(features, np.arange(len(features)) if groups is None else groups, self.lookalikes)
        super().fit(members, truth)
        blends = [each.scorer_ for target in self.estimators for each in target if isinstance(each, Predictor)]
        self.likeness_ = members.likeness if any(LOOKALIKES in each.views for each in blends) else None
        return self

    def predict(self, features: ViewMatrices) -> pd.DataFrame:
        """Each target and its scores."""
        return super().predict(member_views(features, self.likeness_))
