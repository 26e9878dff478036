"""What `train`, `compare` and `evaluate` share: the task that the user means, and examples with their truth."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.examples import Examples, every
from profiler.corpus.own_targets import own_targets
from profiler.corpus.targets import Unit
from profiler.corpus.truth import column_truth, label_column
from profiler.errors import ProfilerError, Unsupported, counted, listed, unknown
from profiler.plugins import registry
from profiler.plugins.declarations import Factory, PanFormat, Task
from profiler.plugins.drawing import draw, ready_for
from profiler.plugins.options import Settings, call, takes
from profiler.plugins.own_tasks import own_task
from profiler.read.authors import likely_author_columns
from profiler.read.inputs import InputLike, Opened
from profiler.read.pan_truth import USUAL_NAME, read_truth, truth_files, truth_in_names
from profiler.read.shared_task import files_with, read_json_truth, truth_fields
from profiler.read.sources import Source, find_sources
from profiler.support.arrays import Array
from profiler.support.ledger import is_own_output

logger = logging.getLogger(__name__)

Names = str | Sequence[str] | None
FEWEST_LIKELY_AUTHORS = 10  # A column with fewer values, such as `user_type`, holds something else.
DRAWN = "(drawn)"  # A column of truth: the example's row in what the task drew.


@dataclass(frozen=True, eq=False)
class Labelled:
    """Examples, and a row of truth for each: every target, and any other columns that the task drew."""

    examples: Examples
    truth: pd.DataFrame
    corpus: Corpus

    def take(self, rows: Array) -> "Labelled":
        """The examples with these row numbers."""
        return Labelled(self.examples.take(rows), self.truth.take(rows).reset_index(drop=True), self.corpus)

    def as_of(self, task: Task, settings: Settings, moment: pd.Timestamp | None = None) -> "Labelled":
        """For training: with the truth as it stood at a moment or at the corpus's end, if it is truth that changes."""
        if task.draw is None or not takes(task.draw, "as_of"):
            return self
        moment = moment or self.corpus.posts["created_at"].max() + pd.Timedelta(seconds=1)
        drawn = call(task.draw, self.corpus, **settings, as_of=moment.timestamp())
        names = [target.name for target in task.targets]
        return replace(self, truth=drawn[names].take(self.truth[DRAWN]).reset_index(drop=True))

    def require_variety(self, task: Task) -> None:
        """Raise an error if there is nothing to learn: an own target, or each of a declared task's, has one value."""
        values = {target.name: self.truth[target.name].astype("str").dropna().unique() for target in task.targets}
        constant = [name for name, found in values.items() if len(found) == 1]
        if constant and (task.own or len(constant) == len(values)):
            raise Unsupported(
                f"Every labelled {task.unit} has the same '{constant[0]}' ({values[constant[0]][0]}), so there is "
                "nothing to learn. Add examples of another value."
            )

    @property
    def table(self) -> pd.DataFrame:
        """The examples' keys beside their truth."""
        return pd.concat([self.examples.table, self.truth.drop(columns=DRAWN, errors="ignore")], axis=1)


def names_of(names: Names) -> list[str]:
    """One name, several or none, as a list."""
    return [str(names)] if isinstance(names, str | Path) else list(dict.fromkeys(names or ()))


def label_fields(task: Task | str | None, target: Names) -> list[str]:
    """The fields of a dump that may be the truth."""
    labels = [name.removesuffix(":label").removesuffix(":number") for name in names_of(target)]
    for each in (task if isinstance(task, Task) else registry.find(Task, task)).targets if task else ():
        labels += each.labels if each.kind == "labels" else [each.name]
    return labels


def open_labelled(input: InputLike, task: Task | str | None, target: Names, output: str | Path | None = None) -> Opened:
    """Open an input, keeping the fields that may be the truth."""
    return Opened(input, labels=label_fields(task, target), apart_from=output)


def choose_task(opened: Opened, task: str | None, target: Names, unit: Unit | None) -> Task:
    """The named task, or one made from the input's own label columns, or else PAN's default."""
    if target:
        if task:
            raise ProfilerError("Give --task or --target, not both.")
        if unit not in ("author", "post"):
            raise ProfilerError("Say whether the labels are about authors or posts, with --unit author or --unit post.")
        return own_task(own_targets(opened.corpus.labels, names_of(target), opened.frame), unit)
    if task:
        return registry.find(Task, task)
    if opened.pan_files is None:
        raise ProfilerError(
            "Say what to learn: a task with --task, or your own label columns with --target and --unit."
        )
    return registry.default_pan_task()


def pan_truth(opened: Opened, task: Task, name: str | Path | None) -> pd.DataFrame:
    """The truth files called `name` within the input, or else the file at that path."""
    if task.pan is None:
        raise ProfilerError(
            f"The task '{task.name}' is not a PAN edition, so it takes its truth from a table's columns."
        )
    name = name or (None if task.pan.truth == "*" else task.pan.truth)
    files = truth_files(opened.sources, str(name) if name else None)
    if task.pan.in_names and not (files or name):
        in_names = truth_in_names(opened.pan_files or [], task, task.pan.in_names)
        if len(in_names):
            return in_names
    if not files and name and Path(name).exists():
        files = find_sources(Path(name), opened.reading)
        files = truth_files(files, None) if Path(name).is_dir() else files
    if not files:
        seen = {source.parts[-1] for source in opened.sources if source.suffix == ".txt"}
        if name and seen:
            raise unknown(f"truth file in {opened.name} called", str(name), seen)
        raise ProfilerError(f"{opened.name} has no {name or USUAL_NAME}. Name the truth file with --truth.")
    return read_truth(files, task, {file.lang for file in opened.pan_files or () if file.lang})


def json_truth_files(opened: Opened, task: Task, layout: PanFormat, name: str | Path | None) -> list[Source]:
    """The JSON files with a task's truth: those called `name` or at that path, or else those that its layout names."""
    sources = opened.sources
    if name:
        sources = truth_files(sources, str(name)) or find_sources(Path(name), opened.reading)
    files = files_with(sources, layout.truth, truth_fields(task, layout))
    return [file for file in files if len(sources) == 1 or not is_own_output(Path(file.path))]


def require_authors(opened: Opened, task: Task) -> None:
    """Raise an error if a task is about authors, and the input does not say who they are."""
    if task.unit != "post":
        opened.require_authors("--unit author" if task.own else f"the task '{task.name}'")


def labelled(
    opened: Opened, task: Task, truth_name: str | Path | None, settings: Settings, weak: bool = True
) -> Labelled:
    """The input's examples that have truth. Without any, and if `weak` allows, those that the task can label itself."""
    if opened.read_as(task) and opened.records:
        return _json_labelled(opened, task, opened.records.layout, truth_name, settings)
    require_authors(opened, task)
    if weak and task.weak_labels and not any(label_column(opened.corpus.labels, each.name) for each in task.targets):
        return _weakly_labelled(opened, task, task.weak_labels, settings)
    if opened.pan_files is not None and task.draw is None:
        return _pan_labelled(opened, task, pan_truth(opened, task, truth_name), settings)
    if truth_name:
        raise ProfilerError("--truth names a PAN truth file. A dump has its truth in its own columns.")
    corpus = ready_for(task, opened.corpus)
    examples, drawn = draw(task, corpus, settings)
    names = [target.name for target in task.targets]
    if drawn is not None and set(names) <= set(drawn):
        truth = drawn.drop(columns=examples.table.columns, errors="ignore").assign(**{DRAWN: drawn.index})
    else:
        truth = examples.rows_of(column_truth(task.targets, task.unit, corpus))
    if not opened.has_authors and task.draw is None:
        examples = _with_likely_authors(examples, corpus.labels.drop(columns=names, errors="ignore"))
    known = truth[names].notna().all(axis=1).to_numpy()
    if not known.any():
        raise Unsupported(f"{opened.name} has no {task.unit} with a value for {' and '.join(names)}.")
    if not known.all():
        logger.info("Left out for having no truth: %s.", counted(int((~known).sum()), task.unit))
    return Labelled(examples, truth, corpus).take(np.flatnonzero(known))


def _with_likely_authors(posts: Examples, columns: pd.DataFrame) -> Examples:
    """Posts without authors, grouped for folds and intervals by a column whose name suggests that it holds them."""
    for name in likely_author_columns(columns[:0]):  # Without rows, it goes by names alone.
        if name in columns and FEWEST_LIKELY_AUTHORS <= columns[name].nunique() < columns[name].count():
            logger.info("Taking the column '%s' for the author. Name another with --column author_id=NAME.", name)
            return replace(posts, table=posts.table.assign(author_id=columns[name].fillna(posts.table["author_id"])))
    return posts


def _weakly_labelled(opened: Opened, task: Task, label: Factory, settings: Settings) -> Labelled:
    corpus = opened.corpus.with_post_languages()
    table = call(label, corpus, **settings).set_index("post_id")
    posts = corpus.posts.assign(text=corpus.posts["post_id"].map(table["text"]).astype("str").fillna(""))
    examples = every("post", replace(corpus, posts=posts)).take(pd.Index(posts["post_id"]).get_indexer(table.index))
    logger.info(
        "The input has no labels for %s, so %s were labelled from their own text.",
        task.name,
        counted(len(table), "post"),
    )
    return Labelled(examples, table[[target.name for target in task.targets]].reset_index(drop=True), corpus)


def _json_labelled(
    opened: Opened, task: Task, layout: PanFormat, name: str | Path | None, settings: Settings
) -> Labelled:
    if not (files := json_truth_files(opened, task, layout, name)):
        fields = listed((f"'{field}'" for field in truth_fields(task, layout)), 9)
        raise ProfilerError(f"{name or opened.name} has no truth with the fields {fields}. Name its file with --truth.")
    given, examples = read_json_truth(files, task, layout).set_index(task.keys), draw(task, opened.corpus, settings)[0]
    ids = examples.table[task.keys[0]]
    known = np.flatnonzero(ids.isin(given.index))
    if not len(known):
        raise ProfilerError(f"The truth does not match {opened.name}: they have no id in common.")
    if len(known) < len(ids):
        logger.info("Left out for having no truth: %s.", counted(len(ids) - len(known), task.unit))
    if len(known) < len(given):
        logger.warning(
            "The input is only %s of the %s in its truth.", f"{len(known):,}", counted(len(given), task.unit)
        )
    return Labelled(examples, given.reindex(ids).reset_index(drop=True), opened.corpus).take(known)


def _pan_labelled(opened: Opened, task: Task, truth: pd.DataFrame, settings: Settings) -> Labelled:
    files = opened.pan_files or []
    filed = pd.DataFrame({"author_id": [f.author_id for f in files], "lang": [f.lang for f in files]}, dtype="str")
    keys = ["author_id"] if truth["lang"].hasnans else ["author_id", "lang"]
    found = filed.reset_index().merge(truth.drop(columns=truth.columns[:2].difference(keys)), on=keys, how="right")
    absent = found["author_id"][found["index"].isna()]
    if len(absent) and found["index"].count() == len(files):
        logger.warning("The input is only %s of the %s in its truth.", f"{len(files):,}", counted(len(truth), "author"))
        found = found.dropna(subset="index").astype({"index": int})
    elif len(absent):
        raise ProfilerError(
            f"The truth does not match {opened.name}: {len(absent):,} of its {counted(len(truth), 'author')} "
            f"have no XML file there ({listed(absent)}). Check that it belongs to this data set."
        )
    found = found.sort_values("index", ignore_index=True)
    corpus = opened.read_pan([files[row] for row in found["index"]])
    return Labelled(draw(task, corpus, settings)[0], found[[target.name for target in task.targets]], corpus)
