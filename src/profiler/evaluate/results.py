"""One system's result, and its folder: `RESULTS/<task>/<dataset>/<system>/`."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from profiler.errors import ProfilerError
from profiler.evaluate.mistakes import ERRORS
from profiler.evaluate.overlap import Overlap
from profiler.evaluate.scores import Scores
from profiler.plugins.options import Settings
from profiler.support.display import Shown, View
from profiler.support.files import remove, replacing
from profiler.support.protection import protect
from profiler.write.jsonl import write_jsonl
from profiler.write.tables import save_table

FORMAT = 2
SCORES, PREDICTIONS = "scores.json", "predictions.jsonl"
LONGEST_NAME = 160  # Bytes, which leaves room for a suffix.


@dataclass(frozen=True, eq=False, repr=False)
class Result(Shown):
    """One system's scores, each tested example's truth and prediction, and how they were made.

    `details` is what `scores.json` holds besides the scores, such as `settings`, `trained_on` and `overlap`.

    >>> (result,) = profiler.compare("examples/pan", test="examples/pan", system="baseline")
    >>> result.overlapping
    True
    """

    system: str
    scores: Scores
    truth: pd.DataFrame
    predictions: pd.DataFrame
    details: dict[str, Any]

    def _view(self) -> View:
        title = (
            f"{self.details['name']} for {self.details['task']} on {self.details['dataset']}, {self.details['split']}"
        )
        return self.scores._view()._replace(title=title)

    def _charts(self) -> Mapping[str, Any]:
        return self.scores._charts()

    def to_json(self) -> str:
        """What `scores.json` holds."""
        return json.dumps(self.details | self.scores.to_dict(), indent=1) + "\n"

    @property
    def overlapping(self) -> bool:
        """Whether it was tested on its training data, and so is never ranked."""
        return bool((self.details.get("overlap") or {}).get("overlapping"))


class TrainedOn(msgspec.Struct):
    """The training data of a saved result."""

    dataset: str
    data_hash: str
    examples: int


class Measured(msgspec.Struct):
    """One metric of a saved result."""

    metric: str
    value: float | None
    low: float | None
    high: float | None
    baseline: float | None


class Saved(msgspec.Struct):
    """What a leaderboard needs of `scores.json`. It needs no plugin and no truth, so anyone's results can be merged."""

    task: str
    dataset: str
    data_hash: str
    split: str
    system: str
    name: str
    examples: int
    authors: int
    metrics: list[Measured]
    higher_is_better: bool
    resamples: list[float | None]
    confusion: dict[str, dict[str, dict[str, int]]]
    languages: list[str]
    official: bool
    seconds: float | None
    peak_memory_mb: float | None
    recipe: str = ""
    settings: dict[str, Any] = {}
    # Format 1 has none of these.
    identity: str = ""
    margin: float = 0.0
    copies: int = 0
    trained_on: TrainedOn | None = None
    overlap: Overlap | None = None

    @property
    def overlapping(self) -> bool:
        """Whether it is known to have been tested on its training data."""
        return self.overlap is not None and self.overlap.overlapping


def short_hash(*values: object) -> str:
    """Sixteen hexadecimal digits that stand for some plain values."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def file_name(text: str) -> str:
    """A name that any file system takes. Different texts may get the same."""
    return re.sub(r"[^\w.-]+", "_", text).strip(".")[-60:] or "_"


def name_suffix(settings: Settings) -> str:
    """Options as the end of a name, such as `,folds=2`."""
    return "".join(f",{name}={file_name(str(value))}" for name, value in sorted(settings.items()))


def load(path: Path) -> Saved:
    """The result in a `scores.json`."""
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] > FORMAT:
            raise ProfilerError(f"{path} has format {fields['format']}, newer than {FORMAT}. Upgrade author-profiler.")
        saved = msgspec.convert(fields, Saved)
        if not saved.metrics:
            raise ValueError("it has no metrics")
    except (ValueError, LookupError, TypeError) as error:
        raise ProfilerError(f"{path} is damaged, or is not a result ({error}). Remove it, or compare again.") from None
    return saved


def result_in(folder: Path) -> Saved | None:
    """The whole result that is in a folder, if any."""
    try:
        return load(folder / SCORES) if (folder / PREDICTIONS).exists() else None
    except (ProfilerError, FileNotFoundError):
        return None


def folder_for(results: Path, details: dict[str, Any]) -> Path:
    """Where a result goes: never in place of a different one. Where names clash, a folder's name gets a hash."""
    data = results / details["task"] / _shortened(details["dataset"])
    same = (details["data_hash"], details["split"])
    if any((saved.data_hash, saved.split) != same for saved in filter(None, map(result_in, data.glob("*/")))):
        data = data.with_name(f"{data.name}-{details['data_hash'][:6]}-{file_name(details['split'])}")
    usual = data / _shortened(details["name"])
    beside = usual.with_name(f"{usual.name}-{details['identity'][:8]}")
    saved = result_in(usual)
    free = saved.identity == details["identity"] if saved else not (usual / SCORES).exists()
    return usual if free and not beside.exists() else beside


def _shortened(name: str) -> str:
    return name.encode()[:LONGEST_NAME].decode(errors="ignore")


def save(result: Result, results: Path) -> None:
    """Write a result below `results`. The scores go last, so that they never stand beside other predictions."""
    folder = folder_for(results, result.details)
    with replacing(folder / SCORES) as scores, replacing(folder / PREDICTIONS) as predictions:
        write_jsonl([result.predictions], predictions)
        scores.write_text(result.to_json(), encoding="utf-8")
        (folder / SCORES).unlink(missing_ok=True)
    if result.scores.errors is not None:
        save_table(result.scores.errors, folder / ERRORS)
    elif (folder / ERRORS).exists():
        remove(folder / ERRORS)


def found_in(place: Path) -> list[Path]:
    """The results at or below a path."""
    paths = [place] if place.is_file() else sorted(place.rglob(SCORES))
    if not paths:
        raise ProfilerError(f"{place} holds no results. Give a folder that `profiler compare -o` wrote.")
    protect(*paths, *(path.with_name(PREDICTIONS) for path in paths))
    return paths
