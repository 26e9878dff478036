"""Write a shared task's one JSON file: a record for each prediction, on lines or in an array."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from profiler.corpus.targets import Target
from profiler.plugins.declarations import PanFormat, Task
from profiler.support.files import replacing


def _values(table: pd.DataFrame, target: Target, layout: PanFormat) -> list[object]:
    if layout.probability:
        return table[f"{target.name}:{layout.probability}"].tolist()
    if target.kind == "number":
        return [round(value, layout.decimals or None) for value in table[target.name].tolist()]
    return [json.loads(label) if target.name in layout.unquoted else label for label in table[target.name]]


def _records(table: pd.DataFrame, task: Task, layout: PanFormat, ids: Mapping[str, str | int]) -> Iterator[str]:
    columns: dict[str, list[object]] = {layout.id: [ids[key] for key in table[task.keys[0]]]}
    for target in task.targets:
        columns |= dict.fromkeys(layout.attributes_of(target.name), _values(table, target, layout))
    if layout.confidence:
        name, labels = task.targets[0].name, task.targets[0].labels
        scores = table.filter(like=f"{name}:").fillna(1 / len(labels)).to_dict("records")
        columns[layout.confidence] = [row[f"{name}:{label}"] for row, label in zip(scores, table[name], strict=True)]
    for row in zip(*columns.values(), strict=True):
        yield json.dumps(dict(zip(columns, row, strict=True)), allow_nan=False)


@contextmanager
def writing_records(
    folder: Path, task: Task, layout: PanFormat, ids: Mapping[str, str | int]
) -> Iterator[Callable[[pd.DataFrame], None]]:
    """A function that adds a model's guesses to the file, which is in place once the block ends well.

    `ids` has each id as the input wrote it, since an evaluator takes 7 and "7" for two.
    """
    separator, between, end = ("[\n", ",\n", "\n]\n") if layout.shape == "array" else ("", "\n", "\n")
    with replacing(folder / layout.file_name) as draft, draft.open("w", encoding="ascii", newline="") as file:

        def write(guesses: pd.DataFrame) -> None:
            nonlocal separator
            for record in _records(guesses, task, layout, ids):
                file.write(separator + record)
                separator = between

        yield write
        file.write(end)
