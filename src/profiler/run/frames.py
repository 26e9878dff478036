"""Give a table about posts back with a row for each row of the DataFrame that they came from."""

import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.own_targets import with_own_types
from profiler.corpus.targets import Target
from profiler.plugins.declarations import Task
from profiler.read.fields import FRAME_ROWS
from profiler.read.inputs import Input, InputLike, Opened
from profiler.read.texts import quick_corpus
from profiler.run.carried import CLASHING, fields_for
from profiler.support.arrays import Array

logger = logging.getLogger(__name__)

PREFIX = "profiler_"  # For a column whose name the frame has too.
NOT_READ = "this row gave no post that the task is about"


class Prefixed(pd.DataFrame):  # type: ignore[misc]
    """A table in which `table["party"]` and `table.party` also find the column `profiler_party`."""

    @property
    def _constructor(self) -> type["Prefixed"]:
        return Prefixed

    def _found(self, name: object) -> object:
        moved = isinstance(name, str) and name not in self.columns and PREFIX + name in self.columns
        return f"{PREFIX}{name}" if moved else name

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, list) and all(isinstance(name, str) for name in key):
            return super().__getitem__(list(map(self._found, key))).set_axis(key, axis=1)
        return super().__getitem__(self._found(key))

    def __getattr__(self, name: str) -> Any:
        return super().__getattr__(name if name.startswith("_") else self._found(name))


class Request:
    """An input, with the columns to `carry`. If it is a frame, tables about its posts can be `aligned` with it."""

    def __init__(
        self, input: InputLike, output: str | Path | None, carry: Sequence[str], aligned: bool, languages: bool = True
    ) -> None:
        source = input.source if isinstance(input, Input) else input
        aligned = aligned and not isinstance(source, str | os.PathLike | Corpus)
        labels = fields_for([*carry, *[FRAME_ROWS] * aligned])
        self.opened = Opened(input, labels=labels, apart_from=output, languages=languages)
        self.carry, self.frame = carry, self.opened.frame if aligned else None
        self.quick = None if self.frame is None or isinstance(input, Input) else quick_corpus(self.frame)
        if self.quick:
            self.opened = Opened(self.quick)
        self.carried = [*carry, *[FRAME_ROWS] * (aligned and not self.quick)]

    def for_file(self, parts: Iterable[pd.DataFrame]) -> Iterable[pd.DataFrame]:
        """A table as it is saved: with a row for each post, as for any other input."""
        numbered = FRAME_ROWS in self.carried
        return [part.drop(columns=FRAME_ROWS, errors="ignore") for part in parts] if numbered else parts

    def for_caller(self, parts: Iterable[pd.DataFrame], task: Task | None = None) -> pd.DataFrame:
        """A table as the Python API gives it: aligned, and with the task's labels in the type that they came in."""
        table, targets, rows = pd.concat(parts, ignore_index=True), task.targets if task else (), None
        lines = table.pop(FRAME_ROWS) if FRAME_ROWS in table else None
        if "post_id" in table and not (task and task.unit == "pair"):
            if self.quick:
                rows = pd.Index(table["post_id"]).get_indexer(self.quick.posts["post_id"])
            elif lines is not None:
                rows = _rows_for(self.frame, lines)
        return with_own_types(table, targets) if rows is None else _beside(self.frame, table, rows, self.carry, targets)


def _rows_for(frame: pd.DataFrame, lines: pd.Series) -> Array | None:
    """Each of the frame's rows' place in a table, or -1. None if a row holds several posts."""
    places = [(int(line) - 1, row) for row, each in enumerate(lines.fillna("").tolist()) for line in each.split()]
    if len(dict(places)) < len(places):
        return None
    rows = np.full(len(frame), -1)
    rows[[line for line, _ in places]] = [row for _, row in places]
    return rows


def _beside(
    frame: pd.DataFrame, table: pd.DataFrame, rows: Array, carry: Sequence[str], targets: Sequence[Target]
) -> pd.DataFrame:
    """These rows of the table, with the frame's index and with none of its names but those to `carry`."""
    table = with_own_types(table.reindex(rows), targets).set_axis(frame.index)
    if "reason" in table and (rows < 0).any():
        table["reason"] = table["reason"].mask(rows < 0, NOT_READ)
    if not frame.index.is_unique:
        logger.warning("The frame's index repeats, so `join` would multiply its rows. Use `frame.assign(**table)`.")
    copies = {name: CLASHING + name if CLASHING + name in table else name for name in carry if name in frame}
    table = table.assign(**{copy: frame[name].array for name, copy in copies.items()})
    taken = {name: PREFIX + name for name in table if name in frame.columns and name not in copies.values()}
    return Prefixed(table.rename(columns=taken)) if taken else table
