"""Our systems and features as scikit-learn estimators, over a sequence of texts or of authors' lists of texts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.sparse import issparse, vstack
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d

from profiler.corpus.describing import BATCH_POSTS
from profiler.corpus.examples import Examples, every
from profiler.corpus.targets import Target
from profiler.errors import ProfilerError
from profiler.models.general import general_features
from profiler.models.model import fit, fit_transform
from profiler.plugins import registry
from profiler.plugins.options import Settings, among, settle
from profiler.plugins.own_tasks import own_task
from profiler.read.texts import corpus_of_texts, grouped_texts
from profiler.run.feature_tables import chosen_sets, described
from profiler.support.arrays import Array, batches_of
from profiler.support.parallel import in_parallel

NGRAMS, TARGET = "ngrams", "y"


class _OverTexts(BaseEstimator):  # type: ignore[misc]
    n_jobs: int | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _examples(self, texts: Any, *, fitting: bool = False) -> Examples:
        try:
            flat, sizes = grouped_texts(texts)
        except ProfilerError as error:
            raise ValueError(str(error)) from None
        if not flat:
            raise ValueError("There are no texts. At least one is required.")
        examples = every("post" if sizes is None else "author", corpus_of_texts(flat, sizes))
        if fitting:
            self.unit_ = examples.unit
        check_is_fitted(self)
        if examples.unit != self.unit_:
            raise ValueError(f"It was fitted to {self.unit_}s, and these are {examples.unit}s. Give the same shape.")
        return examples

    def _in_batches(self, function: Callable[[Examples], Any], examples: Examples) -> list[Any]:
        batches, jobs = batches_of(examples.sizes, BATCH_POSTS), None if self.n_jobs == -1 else self.n_jobs
        return list(in_parallel(lambda rows: function(examples.batch(rows)), batches, type(self).__name__, jobs))


class _Learner(_OverTexts):
    _defaults: ClassVar[Settings] = {}

    def __init__(self, system: str = "linear", *, settings: Settings | None = None, n_jobs: int | None = -1) -> None:
        self.system, self.settings, self.n_jobs = system, settings, n_jobs

    def _fit(self, texts: Any, target: Target, truth: Array, groups: Array | None) -> Self:
        examples = self._examples(texts, fitting=True)
        check_consistent_length(examples.table, truth, groups)
        if groups is not None:
            examples = replace(examples, table=examples.table.assign(author_id=pd.array(np.asarray(groups), "str")))
        task = replace(own_task([target], examples.unit), min_tokens=0, any_language=True)
        system = registry.find_system(task, self.system)
        settings = settle(system.options, among(system.options, self._defaults) | dict(self.settings or {}))
        self.model_ = fit(task, system, settings, examples, pd.DataFrame({TARGET: truth}))
        return self

    def _predicted(self, texts: Any) -> pd.DataFrame:
        examples = self._examples(texts)
        (part,) = self.model_.parts.values()
        return pd.concat(self._in_batches(lambda batch: self.model_.answer(part, batch), examples))

    def _column(self, y: Any, dtype: type | None) -> Array:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        return column_or_1d(check_array(y, ensure_2d=False, dtype=dtype, input_name="y"), warn=True)


class Classifier(ClassifierMixin, _Learner):  # type: ignore[misc]
    """A scikit-learn classifier of texts, or of authors' lists of texts, by a system that suits your own labels.

    `settings` are the system's options, and `n_jobs` is how many threads predict. `model_` is the fitted `Model`.
    For speed, `linear` reads a text's words and stems alone, unless the setting `characters` is true.

    >>> texts = ["a great day", "great fun", "an awful day", "awful news"] * 3
    >>> profiler.Classifier().fit(texts, [1, 1, 0, 0] * 3).predict(["great", "awful"])
    array([1, 0])
    """

    _defaults: ClassVar[Settings] = {"characters": False}

    def fit(self, X: Any, y: Any, groups: Array | None = None) -> Self:
        """Learn labels of any type. `groups` names each text's author, whose texts then share a fold in tuning."""
        labels = self._column(y, None)
        check_classification_targets(labels)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        names = self.classes_.astype(str)
        return self._fit(X, Target(TARGET, tuple(names.tolist())), names[numbers], groups)

    def predict(self, X: Any) -> Array:
        """A label for each, in the type that `y` had."""
        said = self._predicted(X)[TARGET]
        return self.classes_[pd.Index(self.classes_.astype(str)).get_indexer(said)]

    def predict_proba(self, X: Any) -> Array:
        """A probability for each of `classes_`."""
        return self._predicted(X)[[f"{TARGET}:{name}" for name in self.classes_.astype(str)]].to_numpy(float)


class Regressor(RegressorMixin, _Learner):  # type: ignore[misc]
    """A scikit-learn regressor of texts, or of authors' lists of texts. Its parameters are those of `Classifier`.

    >>> texts = ["a great day", "great fun", "an awful day", "awful news"] * 3
    >>> profiler.Regressor().fit(texts, [5, 5, 1, 1] * 3).predict(["great fun", "awful news"]).round()
    array([5., 1.])
    """

    def fit(self, X: Any, y: Any, groups: Array | None = None) -> Self:
        """Learn numbers. `groups` names each text's author, whose texts then share a fold in tuning."""
        return self._fit(X, Target(TARGET, kind="number"), self._column(y, float), groups)

    def predict(self, X: Any) -> Array:
        """A number for each."""
        return self._predicted(X)[TARGET].to_numpy(float)


class Features(TransformerMixin, _OverTexts):  # type: ignore[misc]
    """A scikit-learn transformer of texts, or of authors' lists of texts.

    `features` is `ngrams`, for the sparse TF-IDF of the system `linear`, or else names feature sets, separated by
    commas. `settings` are their options. A value that cannot be measured, as of an empty text, is `missing`.

    >>> counts = profiler.Features("lexicon", settings={"lexicon": {"bird": ["heron*"]}})
    >>> counts.fit_transform(["Herons again"]).tolist(), counts.get_feature_names_out().tolist()
    ([[2.0, 50.0]], ['word_count', 'bird'])
    """

    def __init__(
        self, features: str = NGRAMS, *, settings: Settings | None = None, missing: float = 0.0, n_jobs: int | None = -1
    ) -> None:
        self.features, self.settings, self.missing, self.n_jobs = features, settings, missing, n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the n-grams' weights. Feature sets learn nothing but their names."""
        examples, self.ngrams_ = self._examples(X, fitting=True), None
        if self.features == NGRAMS:
            self.ngrams_ = general_features(own_task([], examples.unit), **self.settings or {})
            self.names_: Sequence[Any] = range(fit_transform(self.ngrams_, examples, y).shape[1])
        else:
            self.names_ = list(self._describer()(examples.batch(np.arange(1))))
        return self

    def _describer(self) -> Callable[[Examples], pd.DataFrame]:
        sets, settled = chosen_sets(self.unit_, {**(self.settings or {}), "features": self.features})
        return lambda batch: described(batch, sets, settled).drop(columns=batch.table.columns)

    def transform(self, X: Any) -> Any:
        """A row for each: sparse for n-grams, and otherwise an array."""
        examples = self._examples(X)
        parts = self._in_batches(self.ngrams_.transform if self.ngrams_ else self._describer(), examples)
        return (
            vstack(parts, format="csr")
            if issparse(parts[0])
            else pd.concat(parts).to_numpy(float, na_value=self.missing)
        )

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """The features' names. N-grams are hashed, so theirs are only numbered."""
        check_is_fitted(self)
        return np.array([f"ngram{name}" if self.ngrams_ else name for name in self.names_], object)
