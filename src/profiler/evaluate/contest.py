"""One task's folds, into which systems and finished runs are entered."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from profiler.evaluate.cost import measuring
from profiler.evaluate.folds import Folds
from profiler.evaluate.matching import scorable
from profiler.evaluate.results import FORMAT, Result, safe, variant
from profiler.evaluate.runs import read_run, run_files
from profiler.evaluate.scores import score
from profiler.models.archive import versions
from profiler.models.model import fit
from profiler.plugins import registry
from profiler.plugins.declarations import System, Task
from profiler.plugins.options import Settings, among, settle
from profiler.run.executors import Executor


@dataclass(frozen=True, eq=False)
class Contest:
    """`settings` are as the user gave them. On `pan` data every author gets a label, and languages are averaged."""

    task: Task
    folds: Folds
    dataset: str
    settings: Settings
    pan: bool
    official: bool
    intervals: bool

    @cached_property
    def _about(self) -> dict[str, Any]:
        languages = sorted(self.folds.tested["lang"].dropna().unique()) if self.pan else []
        data = {"dataset": self.dataset, "data_hash": self.folds.digest, "split": self.folds.split}
        facts = {"folds": len(self.folds), "languages": languages, "official": self.official, "versions": versions()}
        return {"format": FORMAT, "task": self.task.name} | data | facts

    def details(self, system: System) -> dict[str, Any]:
        """What `scores.json` says of a system before it has run."""
        options = self.task.options + system.options
        name = system.name + variant(among(system.options, self.settings))
        return self._about | {
            "system": system.name,
            "name": name,
            "settings": settle(options, among(options, self.settings)),
        }

    def recipe(self, system: System) -> str:
        """A hash of all that a result depends on: the data, the settings, the files that those name, and the code."""
        details = self.details(system)
        named = [Path(value) for value in details["settings"].values() if value and isinstance(value, str)]
        files = [(path.stat().st_size, path.stat().st_mtime_ns) for path in named if path.is_file()]
        made_of = details, files, self.folds.training_digest, registry.code_digest()
        return hashlib.sha256(repr(made_of).encode()).hexdigest()

    def enter(self, system: System, workers: Executor) -> Result:
        """Train and score a system. Its seconds are the sum over its folds, wherever they ran."""
        details = self.details(system)
        shared = self, system, details["settings"]
        tables, costs = zip(*workers.map(_run_fold, shared, range(len(self.folds)), system.name), strict=True)
        cost = pd.DataFrame(costs).agg({"seconds": "sum", "peak_memory_mb": "max"}).round(3).to_dict()
        return self._scored(pd.concat(tables, ignore_index=True), details | cost)

    def enter_run(self, name: str, run: Path) -> Result:
        """Score predictions that were made elsewhere."""
        tested = self.folds.tested
        predictions = scorable(read_run(run, run_files(run), self.task), self.task, tested, run)
        keys = [column for column in tested if column in ("author_id", "post_id", "lang")]
        details: dict[str, Any] = {
            "system": name,
            "name": safe(name),
            "settings": {},
            "seconds": None,
            "peak_memory_mb": None,
        }
        return self._scored(
            pd.concat([tested[keys], predictions.drop(columns=keys, errors="ignore")], axis=1), self._about | details
        )

    def _scored(self, predictions: pd.DataFrame, details: Mapping[str, Any]) -> Result:
        scores = score(self.task, self.folds.tested, predictions, self.pan, self.intervals)
        return Result(details["system"], scores, self.folds.tested, predictions, dict(details))


def _run_fold(shared: tuple[Contest, System, Settings], fold: int) -> tuple[pd.DataFrame, dict[str, float]]:
    contest, system, settings = shared
    with measuring() as cost:
        train, test = contest.folds[fold]
        model = fit(contest.task, system, settings, train.examples, train.truth)
        proposed = model.propose(test.examples)
    return model.guess(proposed) if contest.pan else model.withhold(proposed), cost
