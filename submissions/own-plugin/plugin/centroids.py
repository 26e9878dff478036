"""A third-party system: each author gets the label whose mean n-grams are nearest."""

from typing import Any, Self

import numpy as np

import profiler


class Centroids(profiler.Portable, version=1, fields="classes_ means_"):
    def fit(self, features: Any, y: profiler.Array) -> Self:
        self.classes_ = np.unique(y)
        means = np.array([features[y == label].mean(axis=0) for label in self.classes_], np.float32)
        self.means_ = (means / np.linalg.norm(means, axis=1, keepdims=True)).T
        return self

    def predict(self, features: Any) -> profiler.Array:
        return self.classes_[(features @ self.means_).argmax(axis=1)]


@profiler.hookimpl
def profiler_declare() -> list[profiler.Declaration]:
    system = profiler.System("centroids", lambda: profiler.HashedNgrams(bits=12), Centroids)
    return [system, profiler.SavedClasses(__name__, {"centroids": "Centroids"})]
