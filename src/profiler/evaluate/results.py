"""One system's result, and its folder: `RESULTS/<task>/<dataset>/<system>/`."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from profiler.errors import ProfilerError
from profiler.evaluate.scores import Scores
from profiler.plugins.options import Settings
from profiler.support.files import replacing
from profiler.support.protection import protect
from profiler.write.jsonl import write_jsonl

FORMAT = 1
SCORES, PREDICTIONS = "scores.json", "predictions.jsonl"


@dataclass(frozen=True, eq=False)
class Result:
    """One system's scores, each tested example's truth and prediction, and how they were made."""

    system: str
    scores: Scores
    truth: pd.DataFrame
    predictions: pd.DataFrame
    details: dict[str, Any]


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


def safe(text: str) -> str:
    """A name that any file system takes."""
    return re.sub(r"[^\w.-]+", "_", text).strip(".")[-60:] or "_"


def variant(settings: Settings) -> str:
    """Options as the end of a name."""
    return "".join(f",{name}={safe(str(value))}" for name, value in sorted(settings.items()))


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


def earlier(folder: Path) -> Saved | None:
    """The whole result that is in a folder, if any."""
    try:
        return load(folder / SCORES) if (folder / PREDICTIONS).exists() else None
    except (ProfilerError, FileNotFoundError):
        return None


def folder_for(results: Path, details: dict[str, Any]) -> Path:
    """Where a result goes. Other data, or another split, with the same name gets a folder beside it."""
    usual = results / details["task"] / details["dataset"]
    same = (details["data_hash"], details["split"])
    if any((saved.data_hash, saved.split) != same for saved in filter(None, map(earlier, usual.glob("*/")))):
        usual = usual.with_name(f"{usual.name}-{details['data_hash'][:6]}-{safe(details['split'])}")
    return usual / details["name"]


def save(result: Result, folder: Path) -> None:
    """Write a result. The scores go last, so that they never stand beside other predictions."""
    text = json.dumps(result.details | result.scores.to_dict(), indent=1) + "\n"
    with replacing(folder / SCORES) as scores, replacing(folder / PREDICTIONS) as predictions:
        write_jsonl([result.predictions], predictions)
        scores.write_text(text, encoding="utf-8")
        (folder / SCORES).unlink(missing_ok=True)


def found_in(place: Path) -> Iterator[Path]:
    """The results at or below a path."""
    paths = [place] if place.is_file() else sorted(place.rglob(SCORES))
    if not paths:
        raise ProfilerError(f"{place} holds no results. Give a folder that `profiler compare -o` wrote.")
    protect(*paths, *(path.with_name(PREDICTIONS) for path in paths))
    yield from paths
