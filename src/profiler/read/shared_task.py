"""Read a shared task's JSON files, which have a record for each author or text. Models get only the text field."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatch
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from profiler.corpus.corpus import Corpus
from profiler.corpus.posts import TEXT, posts_table
from profiler.errors import ProfilerError
from profiler.plugins.declarations import PanFormat, Task
from profiler.read.encodings import decode
from profiler.read.pan_truth import truth_value
from profiler.read.sources import Source

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
Record = dict[str, Any]
_UNUSABLE = re.compile("[\0\ud800-\udfff]")  # JSON can spell half of a character, which Arrow refuses.


def files_with(sources: Sequence[Source], pattern: str, fields: Iterable[str]) -> list[Source]:
    """The JSON files that have these fields near their start. Among several files, only names that match count."""
    keys = [re.compile(rf'"{re.escape(field)}"\s*:') for field in fields]
    named = [each for each in sources if len(sources) == 1 or fnmatch(each.parts[-1].lower(), pattern.lower())]
    return [each for each in named if each.suffix in JSON_SUFFIXES and all(key.search(each.head_text) for key in keys)]


def id_in(record: object, layout: PanFormat) -> str | None:
    """A record's id as text, or None unless it has a string or a whole number for one."""
    value = record.get(layout.id) if isinstance(record, dict) else None
    return _UNUSABLE.sub("\ufffd", str(value)) if type(value) in (str, int) and value != "" else None


def cell_of(value: object) -> str:
    """A JSON value as text, with a string unquoted."""
    return _UNUSABLE.sub("\ufffd", value) if isinstance(value, str) else json.dumps(value)


def records_in(file: Source, layout: PanFormat) -> Iterator[tuple[int, str, Record]]:
    """The line, the id and the fields of each record, from JSON Lines or an array. A bad one is a counted skip."""
    from profiler.read.json_records import records

    for batch, lines in records(file):
        for raw, line in zip(batch, lines.tolist(), strict=True):
            if not raw.strip(b" \t\r\n,[]"):
                continue
            try:
                record = json.loads(decode(bytes(raw)))
            except (ValueError, RecursionError):
                file.skip(line, "it is not JSON")
                continue
            if key := id_in(record, layout):
                yield line, key, record
            else:
                file.skip(line, f"it has no '{layout.id}' that is a string or a whole number")


def _texts(value: object, path: Sequence[str]) -> Iterator[str]:
    """The strings at a path of keys, through any lists."""
    if isinstance(value, list):
        for each in value:
            yield from _texts(each, path)
    elif path and isinstance(value, dict):
        yield from _texts(value.get(path[0]), path[1:])
    elif isinstance(value, str) and value.strip():
        yield _UNUSABLE.sub(" ", value)


class TaskInput:
    """The files of a shared task's input. `ids` has each id that has been read, with the JSON value that it was."""

    def __init__(self, files: Sequence[Source], task: Task, layout: PanFormat) -> None:
        self.files, self.unit, self.layout = files, task.unit, layout
        self.ids: dict[str, str | int] = {}

    @classmethod
    def among(cls, sources: Sequence[Source], task: Task) -> "TaskInput | None":
        """The task's input, or None if these files are not in its layout."""
        if not (task.pan and task.pan.in_json):
            return None
        files = files_with(sources, task.pan.input, [task.pan.id, task.pan.text.split(".")[0]])
        return cls(files, task, task.pan) if files else None

    def _items(self) -> Iterator[tuple[str, list[str]]]:
        """Each id once, with its texts."""
        seen: dict[str, int] = {}
        for file in self.files:
            for line, key, record in records_in(file, self.layout):
                texts = list(_texts(record, self.layout.text.split(".")))
                if key not in seen:
                    seen[key], self.ids[key] = hash(tuple(texts)), record[self.layout.id]
                    yield key, texts
                elif seen[key] != hash(tuple(texts)):
                    raise ProfilerError(
                        f"{file.name}, line {line}: the id {key} was given before, with another text. "
                        "Give one data set at a time."
                    )
        if not seen:
            raise self.files[0].reading.skips.nothing_readable(self.files[0].name)

    def read_ids(self) -> dict[str, str | int]:
        """`ids`, for the whole input."""
        deque(self._items(), maxlen=0)
        return self.ids

    def parts(self, characters: float) -> Iterator[Corpus]:
        """The input in its order, as corpora of about so much text each."""
        items, size = {}, 0
        for key, texts in self._items():
            items[key], size = texts, size + sum(map(len, texts))
            if size >= characters:
                yield self._corpus(items)
                items, size = {}, 0
        if items:
            yield self._corpus(items)

    def whole(self) -> Corpus:
        """The input as one corpus."""
        (corpus,) = self.parts(np.inf)
        return corpus

    def _corpus(self, items: dict[str, list[str]]) -> Corpus:
        """A text on its own is its own author, so that it has no history. One that is empty is still an example."""
        timelines = self.unit == "author"
        texts = [(each or [""]) if timelines else ["\n".join(each)] for each in items.values()]
        owners = np.repeat(np.arange(len(items)), list(map(len, texts)))
        ids = pa.array(items, TEXT)
        columns = {"author_id": ids.take(owners), "text": pa.array([text for each in texts for text in each], TEXT)}
        numbered = (
            f"{key}/{number + 1}" for key, each in zip(items, texts, strict=True) for number in range(len(each))
        )
        columns["post_id"] = pa.array(numbered, TEXT) if timelines else ids
        nothing = pa.nulls(len(items), TEXT)
        authors = pa.table({"author_id": ids, "lang": nothing, "reason": nothing}).to_pandas()
        return Corpus(posts_table(columns, twitter=timelines), authors, owners)


def truth_fields(task: Task, layout: PanFormat) -> list[str]:
    """The fields that make a record truth."""
    return [layout.id, *(layout.attributes_of(target.name)[0] for target in task.targets)]


def read_json_truth(files: Sequence[Source], task: Task, layout: PanFormat) -> pd.DataFrame:
    """The task's key and each target, for the records that have them all."""
    (_, *fields), rows = truth_fields(task, layout), dict[str, list[str]]()
    for file in files:
        for line, key, record in records_in(file, layout):
            where = f"{file.name}, line {line}"
            if absent := [field for field in fields if record.get(field) is None]:
                file.skip(line, f"it has no '{absent[0]}'")
                continue
            cells = zip((cell_of(record[field]) for field in fields), task.targets, strict=True)
            values = [truth_value(cell, target, task, where) for cell, target in cells]
            if rows.setdefault(key, values) != values:
                raise ProfilerError(f"{where}: {key} is listed again with other labels. Keep one of the lines.")
    if not rows:
        raise ProfilerError(f"No record of {files[0].name} has {' and '.join(truth_fields(task, layout))}.")
    columns = [*task.keys, *(target.name for target in task.targets)]
    table = pd.DataFrame([[key, *values] for key, values in rows.items()], columns=columns, dtype="str")
    return table.astype({target.name: float for target in task.targets if target.kind == "number"})
