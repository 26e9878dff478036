"""One task's folds, on which systems and finished runs are scored."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec
import pandas as pd

from profiler.evaluate.cost import measuring
from profiler.evaluate.folds import Folds
from profiler.evaluate.given_runs import RunLike, opened_run
from profiler.evaluate.matching import scorable
from profiler.evaluate.mistakes import errors_of
from profiler.evaluate.results import FORMAT, Result, file_name, name_suffix, short_hash
from profiler.evaluate.runs import read_run
from profiler.evaluate.scores import score
from profiler.models.answers import shared_answers
from profiler.models.archive import versions
from profiler.models.model import as_trained, fit
from profiler.plugins.declarations import System, Task
from profiler.plugins.options import Settings, among, named_files, settle
from profiler.write.digests import frame_digest

FoldRun = tuple[pd.DataFrame, dict[str, float]]  # Predictions, and their cost.


@dataclass(frozen=True, eq=False)
class Contest:
    """A task with its folds.

    Attributes:
        dataset: The name of the tested data, as `trained_on` is of the training data.
        settings: As the user gave them.
        pan: Every author gets a label, and languages are averaged.
    """

    task: Task
    folds: Folds
    dataset: str
    trained_on: str
    settings: Settings
    pan: bool
    official: bool
    intervals: bool
    errors: bool = False

    @cached_property
    def _about(self) -> dict[str, Any]:
        languages = sorted(self.folds.tested["lang"].dropna().unique()) if self.pan else []
        data = {"dataset": self.dataset, "data_hash": self.folds.digest, "languages": languages}
        split = {"split": self.folds.split, "folds": len(self.folds.each), "copies": self.folds.copies}
        return {"format": FORMAT, "task": self.task.name, **data, **split, "official": self.official}

    def _details(self, system: str, name: str, settings: Settings, source: object) -> dict[str, Any]:
        """`source` stands for whatever else the predictions come from. Results of one `identity` replace each other."""
        identity = short_hash(self.folds.digest, self.folds.split, system, sorted(settings.items()), source)
        entry = {"system": system, "name": name, "settings": settings, "identity": identity}
        return self._about | entry | {"versions": versions(), "seconds": None, "peak_memory_mb": None}

    def _settings(self, system: System) -> Settings:
        options = self.task.options + system.options
        return settle(options, among(options, self.settings))

    def details(self, system: System) -> dict[str, Any]:
        """What `scores.json` says of a system before it has run."""
        settings, training = self._settings(system), self.folds.training_digest
        files = list(named_files(settings).values())
        name = system.name + name_suffix(among(system.options, self.settings))
        return self._details(system.name, name, settings, (training, files)) | {
            "trained_on": {"dataset": self.trained_on, "data_hash": training, "examples": len(self.folds.data.truth)},
            "overlap": msgspec.to_builtins(self.folds.overlap),
        }

    def predict_fold(self, entry: tuple[System, int]) -> FoldRun:
        """Train a system on one fold, by its number, and predict what that tests."""
        (system, number), data = entry, self.folds.data
        fold, settings = self.folds.each[number], self._settings(system)
        with measuring() as cost:
            train = (data if fold.train is None else data.take(fold.train)).as_of(self.task, settings, fold.moment)
            model = fit(self.task, system, settings, train.examples, train.truth)
            proposed = model.propose(fold.test.examples)
        return shared_answers(model, proposed) if self.pan else model.withhold(as_trained(proposed), decide=True), cost

    def score_system(self, system: System, folds: Iterable[FoldRun]) -> Result:
        """Score what `predict_fold` gave for each fold. Its seconds are the sum over those, wherever they ran."""
        details, (tables, costs) = self.details(system), zip(*folds, strict=True)
        cost = pd.DataFrame(costs).agg({"seconds": "sum", "peak_memory_mb": "max"}).round(3).to_dict()
        remarks = self.folds.overlap.remarks if self.folds.overlap else ()
        return self._result(pd.concat(tables, ignore_index=True), details | cost, remarks)

    def score_run(self, name: str, run: RunLike) -> Result:
        """Score predictions that were made elsewhere."""
        tested, (path, files) = self.folds.tested, opened_run(run)
        predictions = scorable(read_run(path, files, self.task), self.task, tested, path)
        keys = [column for column in tested if column in ("author_id", "post_id", "lang")]
        predictions = pd.concat([tested[keys], predictions.drop(columns=keys, errors="ignore")], axis=1)
        details = self._details(name, file_name(name), {}, frame_digest(predictions.sort_values(keys)))
        if self.task.variant:
            details["settings"] = settle(self.task.options, among(self.task.options, self.settings))
        return self._result(predictions, details)

    def _result(self, predictions: pd.DataFrame, details: dict[str, Any], remarks: tuple[str, ...] = ()) -> Result:
        scores = score(self.task, self.folds.tested, predictions, self.pan, self.intervals)
        scores = replace(scores, remarks=remarks + scores.remarks)
        if self.errors:
            corpus = self.folds.each[0].test.corpus
            scores = replace(scores, errors=errors_of(self.task, self.folds.tested, predictions, corpus))
        return Result(details["system"], scores, self.folds.tested, predictions, details)
