"""A model: a system fitted to a task."""

import logging
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.examples import TOO_LITTLE_TEXT, Examples
from profiler.corpus.predictions import DECIMALS
from profiler.errors import ProfilerError, counted, listed
from profiler.learn.ngrams import HashedNgrams
from profiler.learn.per_target import PerTarget
from profiler.models.explanations import explanations, usual_numbers
from profiler.models.provenance import facts
from profiler.plugins.declarations import System, Task
from profiler.plugins.drawing import draw
from profiler.plugins.options import Settings, call, named_files, takes
from profiler.support.arrays import Array
from profiler.support.display import Shown, View

logger = logging.getLogger(__name__)

EVERY_LANGUAGE = "*"
WITHHELD = "withheld"  # Beside a `reason`, the one target that it is about. Without it, a reason is about them all.
UNDECIDED = "undecided"  # Beside a `reason`, that only labels are in doubt, and their scores stand.
AS_TRAINED = "as_trained:"  # Before a column's name, its values for examples that are drawn as those in training were.
POSTS = "posts"
_TYPES = {"label": "str", "labels": object, "number": float}
Part = dict[str, Any]  # `features`, `classifier` and perhaps `usual` features, for one language or for all.


@dataclass(frozen=True, eq=False, repr=False)
class Model(Shown):
    """A fitted system. `profiler.train` makes one, and `profiler.load_model` opens one.

    Attributes:
        task: Its task, with the labels that were learned filled in.
        settings: The value of each of the task's and the system's options.
        languages: Those that it was trained on. With none, it takes any.
        fallback: The commonest labels in training, for PAN output where nothing better can be said.
        files: For each option that named a file in training, that file's hash.
        record: What is known of its making: its training `data`, and its file's `versions` and `bytes`.

    >>> model = profiler.shipped_model("affect")
    >>> len(model.predict(model.examples(profiler.read("examples/tweets.csv"))))
    62
    """

    task: Task
    system: System
    settings: Settings
    parts: dict[str, Part]
    languages: tuple[str, ...] = ()
    fallback: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    record: dict[str, Any] = field(default_factory=dict)

    @property
    def about(self) -> pd.DataFrame:
        """What it is, as a table of `property` and `value`: its task, system, data, size and versions."""
        return pd.DataFrame(facts(self), columns=["property", "value"])

    def _view(self) -> View:
        return View(f"A model of {self.task.name} ({self.system.name})", {"about": self.about})

    def save(self, path: str | Path) -> None:
        """Write the model as one zip of JSON and arrays."""
        from profiler.models.archive import save_model

        save_model(self, Path(path))

    def examples(self, corpus: Corpus) -> Examples:
        """What this model would predict for in a corpus."""
        examples, _ = draw(self.task, corpus, self.settings)
        examples.require(self.system)
        return examples

    def predict(self, examples: Examples, *, explain: bool = False, decide: bool = False) -> pd.DataFrame:
        """A row for each example: its `table`, each target, `reason`, and a `target:label` column for each score.

        A target is null, with a reason, where the language is not the model's or there is too little text. A system
        may also leave a label open and keep its scores, unless it is told to `decide`. Authors have their `posts`.
        """
        return self.withhold(self.propose(examples, explain=explain), decide=decide)

    def propose(self, examples: Examples, *, explain: bool = False) -> pd.DataFrame:
        """What the system says, before `withhold` takes out what is doubtful or `guess` fills in what is missing."""
        reasons, lang = examples.reasons(self.task), examples.table["lang"]
        read = examples.sizes > 0
        foreign = read & (lang.notna() & ~lang.isin(self.languages)).to_numpy() & bool(self.languages)
        if foreign.any():
            reasons[foreign] = f"not in the model's languages ({listed(self.languages, 6)}): " + lang[foreign]
        found = []
        for part, rows in self.route(lang, read & ~foreign):
            routed = examples if len(rows) == len(examples) else examples.shared(_taken, rows.tobytes())
            found.append(self.answer(part, routed, explain).set_axis(rows))
        table = pd.concat(found) if found else pd.DataFrame()
        reasons[np.setdiff1d(np.flatnonzero(pd.isna(reasons)), table.index)] = "its language could not be identified"
        thin = (reasons == TOO_LITTLE_TEXT) & np.isin(np.arange(len(examples)), table.index) & self.abstains
        types = {target.name: _TYPES[target.kind] for target in self.task.targets}
        scores = [f"{target.name}:{label}" for target in self.task.targets for label in target.labels]
        names = dict.fromkeys([*types, "reason", WITHHELD, UNDECIDED, *scores, *table.columns.tolist()])
        columns = _columns(table.reindex(range(len(examples)), columns=list(names)))
        judged, said = pd.isna(reasons), columns["reason"].to_numpy(object)
        columns[WITHHELD] = pd.Series(np.where(judged, columns[WITHHELD].to_numpy(object), None), dtype=object)
        columns[UNDECIDED] = pd.Series(np.where(judged, pd.notna(said) & columns[UNDECIDED].eq(True), thin))
        columns["reason"] = pd.Series(np.where(judged, said, reasons), dtype="str")
        columns |= {name: columns[name].astype(kind) for name, kind in types.items()}
        if self.task.unit == "author" and POSTS not in columns:
            columns[POSTS] = pd.Series(examples.sizes)
        return pd.concat([examples.table, pd.DataFrame(columns).round(DECIMALS)], axis=1)

    def withhold(self, proposed: pd.DataFrame, *, decide: bool = False) -> pd.DataFrame:
        """Null for a target wherever there is a reason, and for its scores unless it is only undecided.

        With `decide`, an undecided target has its likeliest label and no reason.
        """
        columns, undecided = _without_notes(proposed), proposed[UNDECIDED].to_numpy()
        if decide:
            decided = undecided & proposed[[target.name for target in self.task.targets]].notna().all(axis=1)
            columns["reason"] = columns["reason"].mask(decided)
        reasoned, about = columns["reason"].notna().to_numpy(), proposed[WITHHELD].to_numpy(object)
        about_all = reasoned & pd.isna(about)
        nulls = {"explanation": about_all & ~undecided} if "explanation" in columns else {}
        for target in self.task.targets:
            nulls[target.name] = about_all | (reasoned & (about == target.name))
            nulls |= {f"{target.name}:{label}": nulls[target.name] & ~undecided for label in target.labels}
        for name, rows in nulls.items():
            if rows.any():
                columns[name] = columns[name].mask(rows, None if name == "explanation" else np.nan)
        return pd.DataFrame(columns)

    def guess(self, proposed: pd.DataFrame) -> pd.DataFrame:
        """A value for every target, as PAN wants: the system's whatever the reason, or else the `fallback`."""
        columns = _without_notes(as_trained(proposed))
        columns |= {name: columns[name].fillna(value) for name, value in self.fallback.items()}
        return pd.DataFrame(columns | {"reason": columns["reason"].mask(proposed[UNDECIDED].to_numpy())})

    def route(self, lang: pd.Series, usable: Array) -> Iterator[tuple[Part, Array]]:
        """Each part, with the `usable` rows that are in its language."""
        for name, part in self.parts.items():
            rows = np.flatnonzero(usable if name == EVERY_LANGUAGE else usable & (lang == name).to_numpy())
            if len(rows):
                yield part, rows

    def answer(self, part: Part, examples: Examples, explain: bool = False) -> pd.DataFrame:
        """One part's targets and scores for these examples, unrounded, whatever their language or length."""
        features = _features(part, examples)
        classify = partial(call, part["classifier"].predict, **self.settings)
        table = classify(features)
        if len(table) != len(examples) or any(target.name not in table for target in self.task.targets):
            raise ProfilerError(f"The system '{self.system.name}' must predict every target for every example.")
        if explain and hasattr(part["classifier"], "explain"):
            table["explanation"] = part["classifier"].explain(features)
        elif explain:
            table["explanation"] = explanations(part, partial(_features, part), classify, self.task.targets, examples)
        return table

    @property
    def abstains(self) -> bool:
        """Whether its classifier says that it does: its scores are then calibrated for however little text."""
        return all(getattr(part["classifier"], "abstains", False) for part in self.parts.values())


def as_trained(proposed: pd.DataFrame) -> pd.DataFrame:
    """What a model proposed, with the answers for a test set of its training corpus in place of those for any input."""
    columns = _columns(proposed)
    better = {name.removeprefix(AS_TRAINED): each for name, each in columns.items() if name.startswith(AS_TRAINED)}
    return pd.DataFrame(columns | better, copy=False)


def _columns(table: pd.DataFrame) -> dict[str, pd.Series]:
    """On a small batch, changing these and making one table of them is several times faster than changing a table."""
    return dict(table.items())


def _without_notes(proposed: pd.DataFrame) -> dict[str, pd.Series]:
    columns = _columns(proposed).items()
    return {
        name: each for name, each in columns if name not in (WITHHELD, UNDECIDED) and not name.startswith(AS_TRAINED)
    }


def _features(part: Part, examples: Examples) -> Any:
    transformer = part["features"]
    if type(transformer) is HashedNgrams and getattr(part["classifier"], "takes_counts", False):
        return transformer.counted(examples)
    return examples if transformer is None else transformer.transform(examples)


def _taken(examples: Examples, rows: bytes) -> Examples:
    return examples.take(np.frombuffer(rows, np.intp))


def build(task: Task, system: System, settings: Settings, lang: str | None = None) -> Part:
    """A system's features and classifier, not yet fitted."""
    offered = {**settings, "task": task, "lang": lang}
    features = None if system.features is None else call(system.features, **offered)
    if system.joint:
        return {"features": features, "classifier": call(system.classifier, **offered)}
    classifier = PerTarget(task.targets, lambda target: call(system.classifier, target=target, **offered))
    return {"features": features, "classifier": classifier}


def untrained(task: Task, system: System, settings: Settings) -> Model:
    """The model of a system that needs no training."""
    fallback = {target.name: target.labels[0] for target in task.targets if target.kind == "label" and target.labels}
    parts = {EVERY_LANGUAGE: build(task, system, settings)}
    return Model(task, system, settings, parts, system.languages, fallback, named_files(settings))


def fit(task: Task, system: System, settings: Settings, examples: Examples, truth: pd.DataFrame | None) -> Model:
    """Fit a system to the examples that have enough text. `truth` has a row for each, if the task has any truth."""
    if truth is not None:
        task, truth = with_labels(task, truth), truth[[target.name for target in task.targets]]
    examples.require(system)
    if system.extra:
        system.extra.require(f"Training the system '{system.name}'")
    if not system.learns:
        return untrained(task, system, settings)
    usable = pd.isna(examples.reasons(task))
    if not usable.any():
        raise ProfilerError(f"None of the {counted(len(examples), task.unit)} has enough text of its own to train on.")
    if not usable.all():
        logger.info(
            "Left out of training for too little text of their own: %s.", counted(int((~usable).sum()), task.unit)
        )
    lang = examples.table["lang"]
    languages = () if task.any_language else system.languages or tuple(sorted(lang[usable].dropna().unique()))
    if system.languages and not (usable := usable & (lang.isna() | lang.isin(languages)).to_numpy()).any():
        raise ProfilerError(f"The system '{system.name}' needs text in its languages ({listed(languages)}).")
    parts, apart = {}, system.per_language and not (task.own and system.pools_own_languages)
    for name in languages if apart and languages else [EVERY_LANGUAGE]:
        rows = np.flatnonzero(usable if name == EVERY_LANGUAGE else usable & (lang == name).to_numpy())
        parts[name] = build(task, system, settings, None if name == EVERY_LANGUAGE else name)
        _fit_part(parts[name], examples.take(rows), None if truth is None else truth.take(rows).reset_index(drop=True))
    fallback = {} if truth is None else _commonest(task, truth)
    return Model(task, system, settings, parts, languages, fallback, named_files(settings))


def fit_transform(transformer: Any, examples: Examples, y: object) -> Any:
    """The features of training examples, from a transformer with any of scikit-learn's verbs."""
    if hasattr(transformer, "fit_transform"):
        return transformer.fit_transform(examples, y)
    if hasattr(transformer, "fit"):
        transformer.fit(examples, y)
    return transformer.transform(examples)


def _fit_part(part: Part, examples: Examples, truth: pd.DataFrame | None) -> None:
    from profiler.corpus.copies import fold_groups  # Prediction is spared its imports.

    y = truth if truth is None or truth.shape[1] > 1 else truth.iloc[:, 0]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes is greater")
        features = examples if part["features"] is None else fit_transform(part["features"], examples, y)
        groups = fold_groups(examples) if takes(part["classifier"].fit, "groups") else None
        call(part["classifier"].fit, features, truth, groups=groups)
    part |= usual_numbers(part["features"], examples, features)


def with_labels(task: Task, truth: pd.DataFrame) -> Task:
    """The task, where targets that declare no labels have those in `truth`."""
    targets = [
        target
        if target.labels or target.kind == "number"
        else replace(target, labels=tuple(sorted(truth[target.name].explode().dropna().unique())))
        for target in task.targets
    ]
    return replace(task, targets=tuple(targets))


def _commonest(task: Task, truth: pd.DataFrame) -> dict[str, Any]:
    """The commonest combination of labels, so that they never contradict each other, and the mean of each number."""
    labels = [target.name for target in task.targets if target.kind == "label"]
    commonest = dict(zip(labels, truth[labels].value_counts().sort_index().idxmax(), strict=True)) if labels else {}
    return commonest | {
        target.name: float(truth[target.name].mean()) for target in task.targets if target.kind == "number"
    }
