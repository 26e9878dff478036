"""`profiler plugins check`: hold a plugin to the contract."""

import ast
import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from profiler.authoring.sample import sample_posts, with_truth
from profiler.corpus.examples import every
from profiler.corpus.targets import FLAG_SET, Target
from profiler.errors import ProfilerError, Unsupported, explained, unknown
from profiler.evaluate.comparison import Comparison, run_comparison
from profiler.models.archive import load_model
from profiler.models.labelled import open_labelled
from profiler.models.model import Model
from profiler.models.training import train_system
from profiler.plugins import registry
from profiler.plugins.declarations import Analysis, BuildsOn, Declaration, FeatureSet, System, Task, Writer
from profiler.plugins.options import Settings, among, call, settle
from profiler.plugins.own_tasks import own_task
from profiler.read.inputs import InputLike, Opened, read
from profiler.run.conversion import converted
from profiler.run.findings import findings_of
from profiler.run.prediction import predict
from profiler.write.page import write_page
from profiler.write.tables import save_table

TOLERANCE = 3e-4
_GENERAL = {
    "label": Target("team"),
    "labels": Target(FLAG_SET, ("is_pets", "is_food"), "labels"),
    "number": Target("stars", kind="number"),
}


def _same(first: pd.DataFrame, second: pd.DataFrame, fault: str) -> None:
    """Raise an error unless two tables say the same of the same keys, in whichever order."""
    keys = [name for name in ("author_id", "post_id", "lang") if name in first]
    first, second = (
        table.sort_values(keys, ignore_index=True) if keys else table.reset_index(drop=True)
        for table in (first, second)
    )
    try:
        pd.testing.assert_frame_equal(first, second, check_dtype=False, check_exact=False, atol=TOLERANCE)
    except AssertionError:
        raise ProfilerError(fault) from None


@dataclass(frozen=True, eq=False)
class _Trial:
    """One system on one task. Each method that `CHECKS` names raises an error if it fails."""

    task: Task
    system: System
    posts: pd.DataFrame
    settings: Settings

    def _train(self) -> Model:
        return train_system(open_labelled(self.posts, self.task, None), self.task, self.system, None, self.settings)

    @cached_property
    def model(self) -> Model:
        return self._train()

    def _said(self, posts: pd.DataFrame, model: Model | None = None) -> pd.DataFrame:
        (table,) = predict(read(posts), model or self.model).values()
        return table

    @cached_property
    def said(self) -> pd.DataFrame:
        return self._said(self.posts)

    def determinism(self) -> None:
        _same(self.said, self._said(self.posts, self._train()), "two trainings predict otherwise. Fix its random_state")

    def alignment(self) -> None:
        examples = self.model.examples(read(self.posts))
        rows = np.random.default_rng(0).permutation(len(examples))[: len(examples) // 2 + 1]
        whole, some = self.model.predict(examples).take(rows), self.model.predict(examples.batch(rows))
        _same(whole, some, "a prediction depends on which other rows are there, or on their order")

    def empty_text(self) -> None:
        corpus = read(self.posts)
        for texts in (corpus.posts["text"].mask(corpus.post_authors == 0, ""), corpus.posts["text"].str[:0]):
            (table,) = predict(replace(corpus, posts=corpus.posts.assign(text=texts)), self.model).values()
            if (table[[target.name for target in self.task.targets]].isna().any(axis=1) & table["reason"].isna()).any():
                raise ProfilerError("an example got no prediction, and no reason")

    def saving(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.model.save(Path(folder, "model"))
            _same(
                self.said,
                self._said(self.posts, load_model(Path(folder, "model"))),
                "the loaded model predicts otherwise",
            )

    def truth_leaks(self) -> None:
        labels = self.posts.columns.difference(read(self.posts).posts.columns)
        shuffled = self.posts.assign(**self.posts[labels].sample(frac=1, random_state=0).reset_index(drop=True))
        _same(self.said, self._said(shuffled), "predictions change with the input's labels")

    def future_leaks(self) -> None:
        if self.task.unit == "author" or "created_at" not in self.said or self.said["created_at"].hasnans:
            return
        moment = self.said["created_at"].quantile(0.6, interpolation="lower")
        posts = self.posts.copy()
        posts.loc[posts["created_at"] >= moment, "repost_count"] = 99_999
        later = posts[posts["created_at"] > moment].iloc[::2].assign(text="all of this was written afterwards")
        changed = self._said(pd.concat([posts[posts["created_at"] <= moment], later], ignore_index=True))
        before, after = (table[table["created_at"] <= moment] for table in (self.said, changed))
        _same(before, after, "a prediction changes with what came after its post, or with the post's own repost count")


CHECKS = ("determinism", "alignment", "empty_text", "saving", "truth_leaks", "future_leaks")
Check = tuple[str, Callable[[], object]]


def _posts_for(task: Task, given: pd.DataFrame | None) -> pd.DataFrame:
    return with_truth(sample_posts(), task, 0) if given is None or task.own else given


def _of_system(system: System, given: pd.DataFrame | None, settings: Settings | None) -> Iterator[Check]:
    if system.task:
        tasks = [registry.find(Task, system.task)]
    else:
        # Every kind of target and every unit once, not every pair of them.
        units = [unit for unit in system.units if unit != "pair"]
        size = max(len(units), len(system.kinds)) * bool(units)
        tasks = [own_task([_GENERAL[system.kinds[i % len(system.kinds)]]], units[i % len(units)]) for i in range(size)]
        tasks = tasks or [task for task in registry.declared(Task) if system.suits(task)][:1]
    for task in tasks:
        trial = _Trial(task, system, _posts_for(task, given), among(task.options + system.options, settings))
        where = f"system {system.name} on " + (f"{task.unit} {task.targets[0].kind}" if task.own else task.name)
        yield from ((f"{where}: {name.replace('_', ' ')}", getattr(trial, name)) for name in CHECKS)


def _task_works(task: Task, given: pd.DataFrame | None, settings: Settings | None) -> None:
    registry.find_system(task)
    if task.evaluator:
        wanted = Comparison(["baseline"], settings=among(task.options, settings), intervals=False)
        run_comparison(open_labelled(_posts_for(task, given), task, None), task, wanted)


def _features_align(features: FeatureSet) -> None:
    examples, settings = every(features.unit or "post", read(sample_posts())), settle(features.options, {})
    rows = np.arange(len(examples))[::-2]
    whole, some = (call(features.describe, each, **settings) for each in (examples, examples.batch(rows)))
    _same(whole.take(rows), some, "a row depends on which other rows are there, or on their order")


def _analysis_runs(analysis: Analysis, settings: Settings | None) -> None:
    opened, settled = Opened(sample_posts()), settle(analysis.options, among(analysis.options, settings))
    with tempfile.TemporaryDirectory() as folder, suppress(Unsupported):
        findings = findings_of(analysis, opened, opened.corpus, {}, settled)
        write_page(Path(folder, "page.html"), analysis.heading, {analysis.heading: findings})
        for table in findings.tables.values():
            save_table(table, Path(folder, "table.csv"))


def _writer_writes(writer: Writer) -> None:
    with tempfile.TemporaryDirectory() as folder:
        save_table(read(sample_posts()).posts, Path(folder, f"posts.{writer.name}"))


def _undeclared_bases(plugin: registry.Plugin) -> list[str]:
    """A sentence for each other plugin whose package this one imports without a `BuildsOn`."""
    place, declared = Path(plugin.place), {item.name for item in plugin.declarations if isinstance(item, BuildsOn)}
    files = place.rglob("*.py") if place.is_dir() else [place]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    imported = {module.partition(".")[0] for module in modules}
    return [
        f"it imports the plugin '{other.name}'. Declare that with profiler.BuildsOn('{other.name}')."
        for other in registry.plugins()
        if Path(other.place).stem in imported and other.name not in {plugin.name, "core", *declared}
    ]


def _checks(item: Declaration, given: pd.DataFrame | None, settings: Settings | None) -> Iterator[Check]:
    if isinstance(item, System):
        yield from _of_system(item, given, settings)
    elif isinstance(item, Task):
        yield f"task {item.name}: examples, folds and metrics", lambda: _task_works(item, given, settings)
    elif isinstance(item, FeatureSet) and item.usual:
        yield f"features {item.name}: alignment", lambda: _features_align(item)
    elif isinstance(item, Analysis) and item.in_report:
        yield f"analysis {item.name}: running", lambda: _analysis_runs(item, settings)
    elif isinstance(item, Writer):
        yield f"writer {item.name}: writing", lambda: _writer_writes(item)


@contextmanager
def _quiet() -> Iterator[None]:
    logger = logging.getLogger("profiler")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


def check_plugin(name: str | Path, input: InputLike | None = None, *, settings: Settings | None = None) -> list[str]:
    """Check an installed plugin, or a plugin's file, and give a line for each thing that passed. A failure is an error.

    Systems are checked for determinism, row alignment, empty text, saving and loading, and leaks of the truth or of
    the future. They run on invented posts, or for the plugin's own tasks on `input` if that is given.

    >>> profiler.check_plugin("submissions/own-plugin/plugin/centroids.py")[-1]
    "The plugin 'centroids' passed."
    """
    name = registry.load_plugin(name).name if str(name).endswith(".py") else str(name)
    plugin = next((each for each in registry.plugins() if each.name == name), None)
    if plugin is None:
        raise unknown("plugin", name, [each.name for each in registry.plugins()])
    if faults := [plugin.error] if plugin.error else registry.conflicts(plugin) + _undeclared_bases(plugin):
        raise ProfilerError("\n  ".join([f"The plugin '{name}' is broken:", *faults]))
    settle([option for item in plugin.declarations for option in getattr(item, "options", ())], settings)
    passed: dict[str, list[str]] = {}
    failed: dict[tuple[str, str], str] = {}
    with _quiet():
        given = None if input is None else converted(Opened(input)).posts
        for item in plugin.declarations:
            if isinstance(item, System) and item.extra and not item.extra.installed:
                passed[f"system {item.name}"] = [f"not checked, as it needs {item.extra.command}"]
                continue
            for title, check in _checks(item, given, settings):
                what, _, how = title.partition(": ")
                try:
                    check()
                    passed.setdefault(what, []).append(how)
                except Exception as error:
                    failed.setdefault((what, explained(error)), f"{title}: {explained(error).rstrip('.')}.")
    if failed:
        raise ProfilerError("\n  ".join([f"The plugin '{name}' failed these checks:", *failed.values()]))
    return [*(f"{what}: {', '.join(hows)}" for what, hows in passed.items()), f"The plugin '{name}' passed."]
