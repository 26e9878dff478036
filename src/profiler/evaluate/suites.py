"""`profiler compare --suite`: many comparisons from one file."""

import errno
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from profiler.corpus.targets import Unit
from profiler.errors import ProfilerError, explained
from profiler.evaluate.comparison import Comparison, SomeFailed, run_comparison
from profiler.evaluate.results import Result
from profiler.models.labelled import choose_task, label_fields
from profiler.plugins.task_files import is_task_file
from profiler.read.inputs import Input, Opened
from profiler.support.protection import protect

logger = logging.getLogger(__name__)

Values = dict[str, str | int | float | bool]


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    """One comparison. A system may be a table of its `name` and its options, to enter it with several settings."""

    input: str
    task: str | None = None
    target: list[str] = []
    unit: Unit | None = None
    systems: list[str | Values] = []
    runs: dict[str, str] = {}
    truth: str | None = None
    test: str | None = None
    test_truth: str | None = None
    test_from: str | None = None
    dataset: str | None = None
    official: bool = False
    columns: dict[str, str] = {}
    date_order: str | None = None
    follows: str | None = None
    history: str | None = None
    strict: bool = False
    settings: Values = {}

    def reading(self, root: Path, path: str) -> Input:
        """An input with this entry's options on how to read it."""
        follows, history = (each and root / each for each in (self.follows, self.history))
        how: dict[str, Any] = {"columns": self.columns, "date_order": self.date_order, "strict": self.strict}
        return Input(root / path, follows=follows or None, history=history or None, **how)


class Suite(msgspec.Struct, forbid_unknown_fields=True):
    """The file: a `[[compare]]` table for each comparison."""

    compare: list[Entry]


def _comparisons(entry: Entry, root: Path) -> list[dict[str, Any]]:
    """The fields of each `Comparison` that an entry needs. Plain systems share one, and so their features."""
    shared = {name: getattr(entry, name) for name in ("truth", "test_truth", "test_from", "dataset", "official")}
    shared |= {"settings": entry.settings, "test": entry.reading(root, entry.test) if entry.test else None}
    plain = [each for each in entry.systems if isinstance(each, str)]
    parts: list[dict[str, Any]] = [{"systems": plain}] if plain or not (entry.systems or entry.runs) else []
    for options in (dict(each) for each in entry.systems if isinstance(each, dict)):
        parts.append({"systems": [str(options.pop("name", "default"))], "settings": entry.settings | options})
    if entry.runs:
        parts.append({"runs": {name: root / run for name, run in entry.runs.items()}})
    return [shared | part for part in parts]


def _labels(entry: Entry) -> list[str]:
    with suppress(ProfilerError):  # An unknown task is reported when its own turn comes.
        return label_fields(entry.task, entry.target)
    return []


def run_suite(
    entries: list[Entry], root: Path, output: str | Path, scheduler: str | None, jobs: int | None
) -> list[Result]:
    """`compare_suite`, for entries whose paths are from the folder `root`."""
    for entry in entries:
        if entry.task and is_task_file(entry.task):
            entry.task = str(root / entry.task)
        paths = [entry.input, entry.test, entry.follows, entry.history, *entry.runs.values()]
        protect(*(root / path for path in paths if path))
    results: list[Result] = []
    failures: list[str] = []
    opened: dict[str, Opened] = {}
    for number, entry in enumerate(entries, 1):
        logger.info(
            "%d of %d: %s on %s.", number, len(entries), entry.task or ", ".join(entry.target) or "PAN", entry.input
        )
        for fields in _comparisons(entry, root):
            try:
                # Entries in a row on one input share its reading, its tokens and its history.
                key = repr(given := entry.reading(root, entry.input))
                if key not in opened or opened[key].records:
                    same = [each for each in entries if each.input == entry.input]
                    labels = [name for each in same for name in _labels(each)]
                    opened = {key: Opened(given, labels=labels, apart_from=output)}
                task = choose_task(opened[key], entry.task, entry.target, entry.unit)
                results += run_comparison(opened[key], task, Comparison(**fields), output, scheduler, True, jobs)
            except SomeFailed as error:
                results, failures = results + error.results, failures + error.failures
            except Exception as error:
                if isinstance(error, OSError) and error.errno == errno.ENOSPC:
                    raise
                failures.append(f"Entry {number} ({entry.input}): {explained(error)}")
    if failures:
        raise SomeFailed(list(dict.fromkeys(failures)), results)
    return results
