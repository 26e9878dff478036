"""Read a shared task's JSON output back as strictly as its evaluator would, and note what that would trip on."""

import json
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from profiler.corpus.predictions import from_probability
from profiler.corpus.targets import Target
from profiler.errors import ProfilerError, listed
from profiler.plugins.declarations import PanFormat, Task
from profiler.read.shared_task import Record, cell_of, files_with, id_in, records_in
from profiler.read.sources import Source

WRITTEN_ID = "(id)"  # A column beside the predictions: each id as its JSON value.
Fault = Callable[[str, str], None]  # Takes its kind, and where it is.


def output_files(sources: Sequence[Source], task: Task, layout: PanFormat) -> list[Source]:
    """The files of a run that have the task's records. Those with the right name come first."""
    fields = [layout.id, layout.attributes_of(task.targets[0].name)[0]]
    found = [file for file in files_with(sources, "*", fields) if not files_with([file], "*", [*task.keys, "reason"])]
    return sorted(found, key=lambda file: not _is_named(file, layout))


def _is_named(file: Source, layout: PanFormat) -> bool:
    return len(file.parts) == 1 and fnmatchcase(file.parts[0], layout.output_pattern)


def is_output_of(sources: Sequence[Source], task: Task, layout: PanFormat) -> bool:
    """Whether a run has a file with the name, and just the fields, of the task's output."""
    fields = {layout.id, *(field for target in task.targets for field in layout.attributes_of(target.name))}
    for file in output_files(sources, task, layout)[:1]:
        first = next((record for _, _, record in records_in(file, layout)), {})
        in_kind = not layout.probability or float in map(type, first.values())
        return _is_named(file, layout) and set(first) - {layout.confidence} == fields and in_kind
    return False


def _shape_faults(file: Source, layout: PanFormat) -> Iterator[tuple[str, str]]:
    """What Python's own JSON parser refuses, or finds in the wrong shape."""
    name, as_array = file.parts[-1], layout.shape == "array"
    with file.open() as stream:
        for line, raw in enumerate([stream.read()] if as_array else stream, 1):
            try:
                value = json.loads(raw.decode())
            except (ValueError, RecursionError):
                value = None
            if as_array and not (isinstance(value, list) and all(id_in(each, layout) for each in value)):
                yield f"files that are not one JSON array of objects with '{layout.id}', in plain UTF-8", name
            elif not as_array and not id_in(value, layout):
                yield f"lines that are not one JSON object with '{layout.id}', in plain UTF-8", f"{name}, line {line}"


def _numbers(records: Sequence[Record], field: str, good: Callable[[float], bool]) -> pd.Series:
    """A field's JSON numbers, and NaN for anything else."""
    values = [record.get(field, "") for record in records]
    return pd.Series(
        [v if type(v) in (int, float) and abs(v) < 1e300 and good(v) else np.nan for v in values], dtype=float
    )


def _column(records: Sequence[Record], field: str, target: Target | None, layout: PanFormat) -> tuple[pd.Series, str]:
    """A field's values with null for bad ones, and what a good one is. Without a target it holds a probability."""
    if target is None:
        return _numbers(records, field, lambda value: 0 <= value <= 1), "a number from 0 to 1"
    if target.kind == "number" and not layout.decimals:
        return _numbers(records, field, lambda value: value == int(value)), "a whole number"
    if target.kind == "number":
        return _numbers(records, field, lambda value: True), "a number"
    written = {label if target.name in layout.unquoted else json.dumps(label): label for label in target.labels}
    labels = pd.Series([written.get(json.dumps(record.get(field))) for record in records], dtype="str")
    return labels, f"one of {listed(written, 12)}"


def read_records(sources: Sequence[Source], task: Task, layout: PanFormat, fault: Fault) -> pd.DataFrame:
    """The predictions in a run that has `output_files`. A probability of 0.5 gives a null label."""
    file, *others = output_files(sources, task, layout)
    if rivals := [other for other in others if _is_named(other, layout) == _is_named(file, layout)]:
        raise ProfilerError(f"{file.name} and {rivals[0].name} both hold predictions for {task.name}. Keep one.")
    if not _is_named(file, layout):
        fault(f"files that should be {layout.output_pattern}, directly in the run's folder", "/".join(file.parts))
    for other in (each for each in sources if each is not file and _is_named(each, layout)):
        fault(f"further {layout.output_pattern} files, where the checker wants exactly one", other.parts[0])
    for kind, where in _shape_faults(file, layout):
        fault(kind, where)
    found = list(records_in(file, layout))
    ids, records = pd.Series([key for _, key, _ in found], dtype="str"), [record for _, _, record in found]
    table = pd.DataFrame(
        {task.keys[0]: ids, WRITTEN_ID: pd.Series([each[layout.id] for each in records], dtype=object)}
    )

    def checked(field: str, target: Target | None) -> pd.Series:
        values, wanted = _column(records, field, target, layout)
        for row in np.flatnonzero(values.isna()):
            fault(f"predictions whose {field} is not {wanted}", f"{ids[row]} ({cell_of(records[row].get(field)):.40})")
        return values

    for target in task.targets:
        values = checked(layout.attributes_of(target.name)[0], None if layout.probability else target)
        table = table.assign(
            **from_probability(target, layout.probability, values) if layout.probability else {target.name: values}
        )
    if layout.confidence:
        checked(layout.confidence, None)
    return table
