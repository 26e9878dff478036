"""Make a task from the label columns of a user's own table."""

import fnmatch
from collections.abc import Sequence

import pandas as pd

from profiler.contract import Evaluator, Target, Task, Unit
from profiler.corpus.truth import flags_of, label_column, numbers_of
from profiler.errors import ProfilerError, unknown
from profiler.evaluation.metrics import usual_metrics
from profiler.evaluation.splits import ByAuthor

FLAG_SET = "labels"
# Whole numbers with no more values than this are class codes, as 0, 1 and 2 usually are.
MOST_CODES = 10
_DESCRIPTION = "Your own labels."
_KINDS = ("label", "number")


def own_task(targets: Sequence[Target], unit: Unit) -> Task:
    """The task of predicting these targets. It is named after them."""
    name = "-".join("".join(c if c.isalnum() else "_" for c in target.name) for target in targets)[:100]
    metrics = tuple(metric for target in targets for metric in usual_metrics(target))
    return Task(name, unit, tuple(targets), evaluator=Evaluator(metrics, ByAuthor()), description=_DESCRIPTION)


def is_own(task: Task) -> bool:
    """Whether a task came from `own_task`, not from a plugin."""
    return task.description == _DESCRIPTION


def own_targets(labels: pd.DataFrame, wanted: Sequence[str]) -> list[Target]:
    """Targets for these columns. A name may be a `*` pattern, and may end in `:label` or `:number` to say its kind.

    Two or more columns of yes and no become one set of labels.
    """
    kinds: dict[str, str | None] = {}
    for text in wanted:
        stem, _, ending = text.rpartition(":")
        name, kind = (stem, ending) if ending in _KINDS and text not in labels else (text, None)
        exact = label_column(labels, name)
        matches = [exact] if exact else [column for column in labels if fnmatch.fnmatch(column.lower(), name.lower())]
        if not matches:
            raise unknown("label column", name, labels.columns)
        kinds |= dict.fromkeys(matches, kind)
    if clash := [name for name in kinds if name in ("reason", "scores", "explanation")]:
        raise ProfilerError(
            f"The output has a '{clash[0]}' of its own, so a target cannot have that name. Rename the column."
        )
    flags = [name for name, kind in kinds.items() if kind is None and flags_of(labels[name]) is not None]
    flags = flags if len(flags) > 1 else []
    targets = [_target(labels[name], kind) for name, kind in kinds.items() if name not in flags]
    return targets + ([Target(FLAG_SET, tuple(flags), "labels")] if flags else [])


def _target(column: pd.Series, kind: str | None) -> Target:
    if kind is None:
        numbers = numbers_of(column)
        numeric = numbers.count() > 0.9 * column.count()  # A stray word among numbers is then reported, not a class.
        kind = "number" if numeric and (numbers.nunique() > MOST_CODES or (numbers.dropna() % 1).any()) else "label"
    return Target(str(column.name), kind="number" if kind == "number" else "label")
