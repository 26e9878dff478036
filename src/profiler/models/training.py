"""`profiler train`."""

import logging
from pathlib import Path

from profiler.corpus.targets import Unit
from profiler.errors import counted
from profiler.models.labelled import Names, choose_task, labelled, open_labelled, require_authors
from profiler.models.model import Model, fit
from profiler.plugins import registry
from profiler.plugins.declarations import System, Task
from profiler.plugins.drawing import draw, ready_for
from profiler.plugins.options import Settings, settle
from profiler.read.inputs import InputLike, Opened
from profiler.support.protection import protects_inputs

logger = logging.getLogger(__name__)


@protects_inputs
def train(
    input: InputLike,
    output: str | Path | None = None,
    *,
    task: str | None = None,
    system: str = "default",
    truth: str | Path | None = None,
    target: Names = None,
    unit: Unit | None = None,
    settings: Settings | None = None,
) -> Model:
    """Fit a system to a task, or to the input's own `target` columns, and save it to `output` if that is given.

    `truth` is the name of the truth files in PAN input. `settings` are the task's and the system's options.

    >>> profiler.train("examples/pan", task="bot-gender", system="baseline").task.name
    'bot-gender'
    """
    opened = open_labelled(input, task, target, output)
    chosen = choose_task(opened, task, target, unit)
    model = train_system(opened, chosen, registry.find_system(chosen, system), truth, settings)
    if output is not None:
        model.save(output)
    return model


def train_system(
    opened: Opened, task: Task, system: System, truth: str | Path | None = None, settings: Settings | None = None
) -> Model:
    """`train`, for an input that is open, and a task and a system that are chosen."""
    settled = settle(task.options + system.options, settings)
    if (task.evaluator or task.own) and system.learns:
        data = labelled(opened, task, truth, settled).as_of(task, settled)
        data.require_variety(task)
        examples, answers = data.examples, data.truth
    else:
        require_authors(opened, task)
        examples, answers = draw(task, ready_for(task, opened.corpus), settled)[0], None
    model = fit(task, system, settled, examples, answers)
    logger.info("Trained %s for %s on %s.", system.name, task.name, counted(len(examples), task.unit))
    return model
