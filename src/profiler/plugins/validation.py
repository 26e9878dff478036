"""What makes a plugin's declarations wrong. Each fault is a `ValueError` that says how to mend it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from profiler.corpus.targets import KEYS, Target, TargetKind
from profiler.plugins.declarations import (
    Declaration,
    Evaluator,
    FeatureSet,
    Metric,
    Option,
    PanFormat,
    Shape,
    System,
    Task,
)

_TAKEN = {"author_id", "post_id", "post_author_id", "created_at", "lang", "reason", "scores", "explanation", "withheld"}


def identity(item: Declaration) -> tuple[object, ...]:
    """What two declarations must not share. Systems for different tasks may share a name."""
    return type(item), item.name, getattr(item, "task", None)


def _all_are(kind: type, items: object) -> bool:
    return isinstance(items, tuple | list) and all(isinstance(item, kind) for item in items)


def _task_faults(task: Task) -> Iterator[str]:
    if task.unit == "pair" and task.draw is None:
        yield "is on pairs, so it must say how to `draw` them"
    if not task.targets or not _all_are(Target, task.targets):
        yield "needs a tuple of targets, such as (Target('mood'),)"
        return
    for target in task.targets:
        if target.kind not in get_args(TargetKind) or not _all_are(str, target.labels):
            yield f"needs a kind among {', '.join(get_args(TargetKind))}, and a tuple of labels, for '{target.name}'"
        elif target.kind == "labels" and not target.labels and not task.draw:
            yield f"must list the labels of the set '{target.name}'"
        if target.name in _TAKEN:
            yield f"cannot have a target '{target.name}', which is a column of the output"
    evaluator = task.evaluator
    if evaluator and not (
        isinstance(evaluator, Evaluator) and evaluator.metrics and _all_are(Metric, evaluator.metrics)
    ):
        yield "needs an Evaluator with a tuple of metrics, such as (accuracy('mood'),)"
    if isinstance(task.pan, PanFormat):
        yield from _layout_faults(task, task.pan)


def _layout_faults(task: Task, layout: PanFormat) -> Iterator[str]:
    labels = task.targets[0].labels
    if layout.shape not in get_args(Shape):
        yield f"needs a shape among {', '.join(get_args(Shape))}"
    if layout.probability and not (len(task.targets) == 1 and len(labels) == 2 and layout.probability in labels):
        yield "needs one target with two labels, of which `probability` names one"
    if not 0 <= layout.leave_open < 0.5 or (layout.leave_open and not layout.probability):
        yield "needs `probability` for `leave_open`, which is from 0 to under 0.5"
    if not 0 <= layout.decimals <= 4:
        yield "needs `decimals` from 0 to 4"
    if not layout.in_json:
        if layout.probability or layout.confidence or layout.output or (task.declaration and task.unit != "author"):
            yield "is in XML, so it is on authors, and takes no `output`, `probability` or `confidence`"
        if task.declaration and not all(re.fullmatch(r"(?!id$)[A-Za-z_][A-Za-z\d_-]*", t.name) for t in task.targets):
            yield "is in XML, so its targets need names that attributes can have"
        return
    if task.draw or any(target.kind == "labels" for target in task.targets):
        yield "is in JSON, so it draws no examples of its own, and each target is one label or a number"
    if layout.confidence and (layout.probability or not labels):
        yield "needs a first target with labels, and no `probability`, for `confidence`"
    if not re.fullmatch(r"[\w*][\w.*-]*\.(json|jsonl|ndjson)", layout.output_pattern):
        yield "needs an `output` that is a plain file name, ending in .json, .jsonl or .ndjson"
    fields = [layout.id, layout.text, *(name for each in task.targets for name in layout.attributes_of(each.name))]
    if not all(fields) or len({*fields, layout.confidence}) <= len(fields):
        yield "needs a different field for its id, its text, each target and its confidence"


def _system_faults(system: System) -> Iterator[str]:
    for role, factory in (("features", system.features or ":"), ("classifier", system.classifier)):
        if not (callable(factory) or (isinstance(factory, str) and ":" in factory)) or hasattr(type(factory), "fit"):
            yield f"needs a factory as its {role}: a class, a lambda or 'module:name', not {factory!r}"
    if not _all_are(str, system.units) or set(system.units) - set(KEYS):
        yield f"needs a tuple of units among {', '.join(KEYS)}"
    if not _all_are(str, system.kinds) or set(system.kinds) - set(get_args(TargetKind)):
        yield f"needs a tuple of kinds among {', '.join(get_args(TargetKind))}"
    if system.name == "default" or not isinstance(system.task, str | None):
        yield "cannot be called default, and gives its task by name"


def faults_of(item: Declaration) -> Iterator[str]:
    """What is wrong with a declaration, each as the end of a sentence about it."""
    if not isinstance(item.name, str) or not re.fullmatch(r"\w[\w.+-]*", item.name):
        yield "needs a name of letters, digits, dots and hyphens"
    if not _all_are(Option, getattr(item, "options", ())):
        yield "needs a tuple of options, such as (Option('depth', 3),)"
    if (isinstance(item, Task) or (isinstance(item, FeatureSet) and item.unit)) and item.unit not in KEYS:
        yield f"needs a unit among {', '.join(KEYS)}"
    if isinstance(item, Task):
        yield from _task_faults(item)
    if isinstance(item, System):
        yield from _system_faults(item)


def check_declarations(declarations: Sequence[object]) -> None:
    """Raise `ValueError` at the first fault."""
    seen: Counter[object] = Counter()
    for item in declarations:
        if not isinstance(item, Declaration):
            raise ValueError(f"it declared {item!r}, which is not one of profiler's declarations")
        seen[identity(item)] += 1
        for fault in [*faults_of(item), *["is declared twice"] * (seen[identity(item)] > 1)]:
            raise ValueError(f"its {type(item).__name__.lower()} '{item.name}' {fault}")
