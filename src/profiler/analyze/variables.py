"""What a study can filter, group and measure by: the input's columns and the models' targets, for each post."""

import logging
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.examples import Examples
from profiler.corpus.own_targets import own_targets
from profiler.corpus.targets import Target
from profiler.corpus.truth import numbers_of, respelt, without_missing
from profiler.errors import ProfilerError, unknown
from profiler.models.archive import shipped_model
from profiler.models.model import Model
from profiler.plugins import registry
from profiler.plugins.declarations import Task
from profiler.run.batches import Batching, in_batches
from profiler.run.choice import ready_tasks
from profiler.support.arrays import Array

logger = logging.getLogger(__name__)

JOINER = ";"  # Between the labels of a set.
_OPEN = "open:"  # Before a target's name, whether the model left its label open.
_POSTS = "posts"


@dataclass(frozen=True, eq=False)
class Variable:
    """A column or a model's target, with a row for each post of the corpus. An author's value is on all their posts.

    Attributes:
        kind: `label`, `labels`, `number`, `time` or `text`.
        values: Null where there is none. Labels are categorical, and a set of them is joined by `JOINER`.
        scores: A model's score for each label.
        open: Where the model left the label open. `values` has its likeliest label there.
        reasons: Why a model gave no value.
    """

    name: str
    kind: str
    values: pd.Series
    labels: tuple[str, ...] = ()
    model: Model | None = None
    scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    open: Array | None = None
    reasons: pd.Series | None = None

    def has(self, label: str) -> Array:
        """A mask of the posts with this label."""
        sets = (each.split(JOINER) if self.kind == "labels" else [each] for each in self.values.cat.categories)
        return np.array([*(label in each for each in sets), False])[self.values.cat.codes]

    def numbers(self) -> Array:
        """The values of a number, or of a time in days. NaN where there is none."""
        days = self.kind == "time"
        values = (self.values - self.values.min()) / pd.Timedelta(days=1) if days else self.values
        return values.to_numpy(float, na_value=np.nan)

    def counts(self, label: str) -> Array:
        """How much each post counts for a label: 1 or 0, or its score if it was left open. A number counts as it is."""
        if not self.labels:
            return self.numbers()
        flags = self.has(label).astype(float)
        return flags if self.open is None else np.where(self.open, self.scores[label], flags)

    def chances(self, label: str) -> Array:
        """Each post's score for a label, or without scores what it `counts`."""
        flags = self.counts(label)
        return np.where(self.scores[label].isna(), flags, self.scores[label]) if label in self.scores else flags


def shipped_targets() -> dict[str, tuple[str, Target]]:
    """The task and the target behind each name that a shipped model gives."""
    tasks = [registry.find(Task, name) for name in ready_tasks()]
    return {name: (task.name, target) for task in tasks[::-1] for name, target in _names(task).items()}


def _names(task: Task) -> dict[str, Target]:
    """A target goes by its name, by `task.target`, and if it is the only one by its task's name."""
    names = {task.name: task.targets[0]} if len(task.targets) == 1 and not task.own else {}
    return names | {name: target for target in task.targets for name in (target.name, f"{task.name}.{target.name}")}


def _compact(model: Model, examples: Examples) -> pd.DataFrame:
    """Only what variables need of a batch's predictions, so that those of a million posts stay small."""
    proposed = model.propose(examples)
    return _compact_table(model.task, model.withhold(proposed), model.withhold(proposed, decide=True))


def _decided(task: Task, given: pd.DataFrame) -> pd.DataFrame:
    """Predictions with the likeliest label wherever one was left open."""
    likeliest = {}
    for target in (each for each in task.targets if each.kind == "label"):
        scores = given.loc[given[target.name].isna(), [f"{target.name}:{label}" for label in target.labels]].dropna()
        likeliest[target.name] = pd.Series(np.array(target.labels)[scores.to_numpy().argmax(axis=1)], scores.index)
    return given.assign(**{name: given[name].fillna(labels) for name, labels in likeliest.items()})


def _compact_table(task: Task, given: pd.DataFrame, decided: pd.DataFrame) -> pd.DataFrame:
    table = decided.filter(["post_id"] if task.draw else [])
    table["reason"] = decided["reason"].str.replace(": .*", "", regex=True)
    for target in task.targets:
        values, scores = decided[target.name], [f"{target.name}:{label}" for label in target.labels]
        table[target.name] = values.map(JOINER.join, "ignore").astype("str") if target.kind == "labels" else values
        table[_OPEN + target.name] = given[target.name].isna() & values.notna()
        table = pd.concat([table, decided[scores].astype(np.float32)], axis=1)
    return table


def _typed(name: str, cells: pd.Series, kind: str = "") -> Variable:
    """A column of text as labels or numbers: as `kind` says, or else as `--target` would take it."""
    rows, distinct = pd.factorize(cells.astype("str"))
    written = without_missing(pd.Series(distinct, dtype="str"))
    kind = kind or own_targets(written.to_frame("value"), ["value"])[0].kind
    if kind == "number":
        return Variable(name, kind, pd.Series(np.append(numbers_of(written), np.nan)[rows]))
    labels = pd.Categorical(respelt(written.str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True), ()))
    return Variable(name, kind, pd.Series(labels.take(rows, allow_fill=True)), tuple(labels.categories))


class Variables:
    """A corpus's variables by name. A model is run when one of its targets is first asked for, on whole timelines.

    The user's `model` comes first, then the input's columns, then the shipped models. `input.NAME` and `TASK.NAME`
    say which is meant. `target:label` is a score, and `column:number` or `column:label` says what a column holds.
    """

    def __init__(self, corpus: Corpus, model: Model | None) -> None:
        self.corpus, self.model = corpus, model
        self.models: dict[str, Model] = {}  # Those that were run, by task.
        self._tables: dict[str, pd.DataFrame] = {}
        self._own = {} if model is None else _names(model.task)
        self._columns = [*corpus.labels, *corpus.posts, _POSTS]

    def usual_names(self) -> list[str]:
        """The names to suggest: the user's own targets and columns, and the shipped models' targets."""
        shipped = [target.name for _, target in shipped_targets().values()]
        return list(dict.fromkeys([*(target.name for target in self._own.values()), *self.corpus.labels, *shipped]))

    def find(self, name: str) -> tuple[str, str] | None:
        """The known name that this is, in any letter case, and what follows it after a colon. None if there is none."""
        known = [*self._own, *self._columns, *(f"input.{each}" for each in self._columns), *shipped_targets()]
        spelt = {each.lower(): each for each in known} | {each: each for each in known}
        for stem, ending in ((name, ""), name.partition(":")[::2], name.rpartition(":")[::2]):
            if found := spelt.get(stem, spelt.get(stem.lower())):
                return found, ending
        return None

    def __getitem__(self, name: str) -> Variable:
        if not (found := self.find(name)):
            raise unknown("column or target", name, {*self.usual_names(), *self._columns})
        return self._part(self._whole(*found), name, found[1])

    def _whole(self, name: str, ending: str) -> Variable:
        shipped = shipped_targets().get(name)
        if self.model and name in self._own:
            if name in self._columns:
                logger.warning("'%s' is taken from your model. The input's column is input.%s.", name, name)
            return self._predicted(self.model, self._own[name].name)
        if shipped and name not in self._columns:
            return self._predicted(self.model_for(shipped[0]), shipped[1].name)
        if shipped:
            logger.warning("'%s' is taken from the input. The model's is %s.%s.", name, shipped[0], shipped[1].name)
        name = name if name in self._columns else name.removeprefix("input.")
        return self._column(name, ending if ending in ("label", "number") else "")

    @staticmethod
    def _part(variable: Variable, name: str, ending: str) -> Variable:
        if ending in ("", variable.kind):
            return variable
        if ending not in variable.scores:
            raise unknown(f"score of {variable.name} called", ending, variable.scores)
        return replace(variable, name=name, kind="number", values=variable.scores[ending], labels=(), open=None)

    def model_for(self, task: str) -> Model:
        """The user's model if it is for this task, and otherwise the shipped one."""
        mine = self.model and self.model.task.name == task and not self.model.task.own
        return self.model if self.model and mine else shipped_model(task)

    def _column(self, name: str, kind: str) -> Variable:
        corpus = self.corpus.with_post_languages() if name == "lang" else self.corpus
        if name in corpus.labels:
            return _typed(name, corpus.labels[name], kind)
        if name == _POSTS:
            return Variable(name, "number", pd.Series(np.bincount(corpus.post_authors)[corpus.post_authors]))
        corpus.require([name] if corpus.posts[name].dtype != bool else [], "The study")
        column = corpus.posts[name]
        if name == "text" or column.dtype.kind == "M":
            return Variable(name, "text" if name == "text" else "time", column)
        if column.dtype.kind in "iuf" and kind != "label":
            return Variable(name, "number", column)
        return _typed(name, column.map({False: "false", True: "true"}) if column.dtype == bool else column, "label")

    def adopt(self, model: Model, predicted: pd.DataFrame) -> None:
        """Take the table that `predict` gave for a model, which is then not run again."""
        if model.task.name not in self._tables and model.task.unit != "pair":
            self._keep(model, _compact_table(model.task, predicted, _decided(model.task, predicted)))

    def _keep(self, model: Model, table: pd.DataFrame) -> None:
        task = model.task
        labels = ["reason", *(target.name for target in task.targets if target.labels)]
        table = table.astype(dict.fromkeys(labels, "category"))
        if task.unit == "author":
            table = table.take(self.corpus.post_authors)
        elif task.draw:
            table = table.set_index("post_id").reindex(self.corpus.posts["post_id"])
        self._tables[task.name] = table.reset_index(drop=True)

    def _predicted(self, model: Model, name: str) -> Variable:
        task, corpus = model.task, self.corpus
        if task.unit == "pair":
            raise ProfilerError(f"The task '{task.name}' is about pairs, and a study needs one about posts or authors.")
        if task.name not in self._tables:
            self._keep(model, in_batches(_compact, corpus, [model], Batching(threads=None))[task.name])
        self.models[task.name] = model
        table, target = self._tables[task.name], next(each for each in task.targets if each.name == name)
        scores = table[[f"{name}:{label}" for label in target.labels]].set_axis(list(target.labels), axis=1)
        is_open = table[_OPEN + name].eq(True).to_numpy()
        return Variable(
            name,
            target.kind,
            table[name],
            target.labels,
            model,
            scores,
            is_open if is_open.any() else None,
            table["reason"],
        )
