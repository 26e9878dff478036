"""Train a system on an input."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from profiler.errors import counted
from profiler.models.archive import versions
from profiler.models.labelled import labelled, require_authors
from profiler.models.model import Model, fit
from profiler.models.provenance import data_record, decisions
from profiler.plugins.declarations import System, Task
from profiler.plugins.drawing import draw, ready_for
from profiler.plugins.options import Settings, settle, varied
from profiler.read.inputs import Opened

logger = logging.getLogger(__name__)


def train_system(
    opened: Opened, task: Task, system: System, truth: str | Path | None = None, settings: Settings | None = None
) -> Model:
    """`train`, for an input that is open, and a task and a system that are chosen."""
    settled = settle(task.options + system.options, settings)
    task = varied(task, settled)
    if (task.evaluator or task.own or task.declaration) and system.learns:
        data = labelled(opened, task, truth, settled).as_of(task, settled)
        data.require_variety(task)
        examples, answers = data.examples, data.truth
    else:
        require_authors(opened, task)
        examples, answers = draw(task, ready_for(task, opened.corpus), settled)[0], None
    name = opened.path.resolve().name if opened.path else "a table"
    with ThreadPoolExecutor(1) as pool:  # The texts are hashed while they are being tokenised.
        data_used = pool.submit(lambda: data_record(name, task, examples, answers) if system.learns else None)
        model = fit(task, system, settled, examples, answers)
    logger.info("Trained %s for %s on %s.", system.name, task.name, counted(len(examples), task.unit))
    for sentence in decisions(model):
        logger.info(sentence)
    return replace(model, record={"data": data_used.result(), "versions": versions()})
