"""Make a task from the label columns of a user's own table."""

from collections.abc import Sequence

from profiler.corpus.targets import Target, Unit
from profiler.plugins.declarations import Task


def own_task(targets: Sequence[Target], unit: Unit) -> Task:
    """The task of predicting these targets. It is named after them."""
    name = "-".join("".join(c if c.isalnum() else "_" for c in target.name) for target in targets)[:100]
    system = "blend" if unit == "author" else "linear"
    return Task(name, unit, tuple(targets), default_system=system, own=True, description="Your own labels.")
