"""A shared task that a user declares in a TOML file. The file is data: it names fields and metrics, and no code."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from profiler.corpus.targets import Target
from profiler.errors import ProfilerError
from profiler.plugins.declarations import FOLD_OPTIONS, PanFormat, Shape, Task
from profiler.plugins.validation import faults_of
from profiler.support.settings_file import read_settings

SUFFIX = ".toml"
# For each metric, what it needs of a task's targets. `evaluate/named_metrics.py` has the formulas.
METRICS = {
    **dict.fromkeys(["accuracy", "macro_f1", "harmonic_f1", "matthews"], "a target with labels"),
    **dict.fromkeys(["rmse", "mae", "pearson"], 'a target that is a "number"'),
    **dict.fromkeys(["auc", "average_precision", "verification"], "the key `probability`"),
}
Labels = Annotated[list[str | int | bool], msgspec.Meta(min_length=2)]


class TaskFile(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """The keys from `input` on are those of `PanFormat`. A target has a list of labels, or is a `"number"`."""

    name: str
    unit: Literal["author", "post"]
    targets: dict[str, Any]
    metrics: Annotated[list[str], msgspec.Meta(min_length=1)]
    system: str = "linear"
    input: str = "*"
    truth: str = "*"
    id: str = "id"
    text: str = "text"
    shape: Shape = "lines"
    output: str = ""
    probability: str | int | bool = ""
    leave_open: float = 0.0
    confidence: str = ""
    decimals: int = 4
    flat: bool = False
    spellings: dict[str, str | int | bool] = {}


def is_task_file(name: str | Path) -> bool:
    """Whether what was given as a task is a file's path, and not a declared task's name."""
    return str(name).lower().endswith(SUFFIX)


def load_task(path: Path) -> Task:
    """The task that a file declares."""
    if not path.is_file():
        raise ProfilerError(f"The task file {path} does not exist. Check the path.")
    declared = read_settings(path, TaskFile)
    try:
        return task_from(msgspec.json.encode(declared).decode())
    except ValueError as error:
        raise ProfilerError(f"{path} cannot be used: {error}.") from None


def parsed(declaration: str) -> TaskFile:
    """The contents of a task's `declaration`."""
    return msgspec.json.decode(declaration, type=TaskFile)


def task_from(declaration: str) -> Task:
    """The task that a file's contents, as JSON, declare. Raises `ValueError` at the first mistake."""
    file = parsed(declaration)
    same = ("shape", "input", "truth", "id", "text", "output", "leave_open", "confidence", "decimals", "flat")
    targets = tuple(_target(name, labels) for name, labels in file.targets.items())
    layout = PanFormat(
        **{key: getattr(file, key) for key in same},
        probability=_spelt(file.probability),
        spellings=tuple((theirs, _spelt(ours)) for theirs, ours in file.spellings.items()),
        unquoted=tuple(name for name, labels in file.targets.items() if not isinstance(labels[0], str)),
    )
    task = Task(
        file.name,
        file.unit,
        targets,
        default_system=file.system,
        enough_posts=1,
        any_language=layout.in_json,
        pan=layout,
        declaration=declaration,
        options=FOLD_OPTIONS,
    )
    for fault in faults_of(task):
        raise ValueError(f"the task {fault}")
    for metric in file.metrics:
        if metric not in METRICS:
            raise ValueError(f"there is no metric '{metric}'. The choices are: {', '.join(METRICS)}")
        if not scored_by(task, metric):
            raise ValueError(f"the metric '{metric}' needs {METRICS[metric]}")
    return task


def scored_by(task: Task, metric: str) -> list[str]:
    """The task's targets that a metric applies to."""
    if METRICS[metric] == METRICS["auc"] and not (task.pan and task.pan.probability):
        return []
    kind = "number" if METRICS[metric] == METRICS["rmse"] else "label"
    return [target.name for target in task.targets if target.kind == kind]


def _spelt(label: str | int | bool) -> str:
    return label if isinstance(label, str) else str(label).lower()


def _target(name: str, labels: object) -> Target:
    if labels == "number":
        return Target(name, kind="number")
    try:
        given = msgspec.convert(labels, Labels)
    except msgspec.ValidationError:
        given = []
    spelt = tuple(map(_spelt, given))
    if len(set(map(type, given))) != 1 or len({label.lower() for label in spelt} - {""}) < len(spelt):
        raise ValueError(f"the target '{name}' must be \"number\", or list two or more different labels of one type")
    return Target(name, spelt)
