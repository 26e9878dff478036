"""`profiler train`."""

import logging
from pathlib import Path

from profiler.corpus.targets import Unit
from profiler.errors import counted
from profiler.models.labelled import Names, choose_task, labelled, open_labelled
from profiler.models.model import Model, fit
from profiler.plugins import registry
from profiler.plugins.drawing import draw, ready_for
from profiler.plugins.options import Settings, settle
from profiler.read.inputs import InputLike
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
    """
    opened = open_labelled(input, task, target, output)
    chosen = choose_task(opened, task, target, unit)
    entered = registry.find_system(chosen, system)
    settled = settle(chosen.options + entered.options, settings)
    if not (chosen.evaluator or chosen.own) or not entered.learns:
        examples, _ = draw(chosen, ready_for(chosen, opened.corpus), settled)
        model = fit(chosen, entered, settled, examples, None)
    else:
        data = labelled(opened, chosen, truth, settled).as_of(chosen, settled)
        examples, model = data.examples, fit(chosen, entered, settled, data.examples, data.truth)
    if output is not None:
        model.save(output)
    logger.info("Trained %s for %s on %s.", entered.name, chosen.name, counted(len(examples), chosen.unit))
    return model
