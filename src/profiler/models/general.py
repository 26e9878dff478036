"""The general systems for any text task: `linear`, which tunes itself, and the usual PAN baseline, `ngram-svm`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from profiler.corpus.examples import Examples
from profiler.corpus.targets import Target
from profiler.errors import ProfilerError
from profiler.learn.linear import Linear, without_empty_columns
from profiler.learn.ngrams import HashedNgrams, Ngrams
from profiler.learn.predictor import Predictor
from profiler.learn.tuned import tuned_ridge, tuned_svm
from profiler.models.model import build, fit_transform
from profiler.plugins import registry
from profiler.plugins.declarations import Task
from profiler.plugins.options import settle
from profiler.support.arrays import Array
from profiler.support.portable import Portable
from profiler.text.documents import Documents

AUTHOR_BLOCKS = (
    Ngrams("words", 1, 2, 0.55),
    Ngrams("characters", 5, 5, 0.7),
    Ngrams("mentions", weight=0.25),
    Ngrams("hashtags", weight=0.2),
    Ngrams("words", weight=0.3, reposts=True),
)
POST_BLOCKS = (Ngrams("words", 1, 2, 0.65), Ngrams("characters", 2, 5, 0.75))
WORD_BLOCKS = (Ngrams("words", 1, 2, 0.7), Ngrams("stems", weight=0.7))


def general_features(task: Task, plus: str = "", characters: bool = True) -> Any:
    """Word and character n-grams. For an author, also whom they mention, their hashtags and what they repost.

    `plus` names systems, separated by commas, whose features go beside these. Without `characters`, a post is only its
    words and stems as they were typed.

    >>> system = profiler.System("mine", profiler.general_features, profiler.general_estimator)
    """
    if task.unit == "author":
        ngrams = HashedNgrams(AUTHOR_BLOCKS, bits=19)
    else:
        ngrams = HashedNgrams(POST_BLOCKS, bits=18, spelling=1) if characters else HashedNgrams(WORD_BLOCKS, bits=18)
    others = [registry.find_system(task, name.strip()) for name in plus.split(",") if name.strip()]
    if apart := [system.name for system in others if system.joint or system.features is None]:
        raise ProfilerError(f"The features of '{apart[0]}' serve only its own classifier, so plus cannot name it.")
    built = [build(task, system, settle(task.options + system.options, {}))["features"] for system in others]
    return SideBySide([ngrams, *built]) if built else ngrams


def general_estimator(target: Target, task: Task | None = None, decision: str = "auto") -> Predictor:
    """A linear model for sparse rows of length about 1, which tunes and calibrates itself on held-out authors.

    Where some of a user's own labels are rare it favours those, unless the `decision` is `likeliest`.

    >>> system = profiler.System("mine", profiler.HashedNgrams, profiler.general_estimator, kinds=("label", "number"))
    """
    if target.kind == "number":
        return Predictor(tuned_ridge)
    for_rare = target.kind == "label" and task is not None and task.own and decision == "auto"
    return Predictor(partial(tuned_svm, for_f1=target.kind == "labels", for_rare=for_rare))


def plain_svm() -> Predictor:
    """The classifier of `ngram-svm`, with scikit-learn's defaults. Its scores are squashed margins, not calibrated."""

    def solve(features: csr_array, y: Array) -> Linear:
        narrow, used = without_empty_columns(features)
        return Linear.svm(narrow, y, tol=0.01).widened(used, features.shape[1])

    return Predictor(solve, clip=False)


class AllNgrams(HashedNgrams, version=1, fields=""):
    """Word and character n-grams of everything in a timeline, reposts included."""

    def _parts(self, examples: Examples | Documents) -> list[Documents]:
        documents = examples.documents if isinstance(examples, Examples) else examples
        return super()._parts(documents.comparable().as_own())


class SideBySide(Portable, version=1, fields="parts weight"):
    """Several transformers' columns. The first keeps its scale, and the others get `weight`."""

    def __init__(self, parts: Sequence[Any], weight: float = 0.5) -> None:
        self.parts, self.weight = list(parts), weight

    def fit_transform(self, examples: Examples, y: object = None) -> csr_array:
        """Fit each one."""
        return self._joined([fit_transform(part, examples, y) for part in self.parts])

    def transform(self, examples: Examples) -> csr_array:
        """A row for each example."""
        return self._joined([part.transform(examples) for part in self.parts])

    def _joined(self, blocks: list[Any]) -> csr_array:
        first, *others = (csr_array(block, dtype=np.float32) for block in blocks)
        return hstack([first, *(block * np.float32(self.weight) for block in others)], format="csr")
