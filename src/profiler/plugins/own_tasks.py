"""Make a task from the label columns of a user's own table."""

from collections.abc import Sequence
from dataclasses import replace

from profiler.corpus.targets import Target, Unit
from profiler.plugins.declarations import Task


def own_task(targets: Sequence[Target], unit: Unit) -> Task:
    """The task of predicting these targets. It is named after them."""
    name = "-".join("".join(c if c.isalnum() else "_" for c in target.name) for target in targets)[:100]
    system = "blend" if unit == "author" else "linear"
    return Task(name, unit, tuple(targets), default_system=system, own=True, description="Your own labels.")


def with_any_labels(task: Task) -> Task:
    """A user's own task for scoring on other data, which may have labels that its model never learned."""
    targets = (replace(each, labels=()) if each.kind == "label" else each for each in task.targets)
    return replace(task, targets=tuple(targets)) if task.own else task
