"""What a shared task is told, from what a model proposed."""

import pandas as pd

from profiler.corpus.predictions import DECIMALS, from_probability
from profiler.corpus.targets import NO_ANSWER
from profiler.models.model import Model


def shared_answers(model: Model, proposed: pd.DataFrame) -> pd.DataFrame:
    """The model's guesses. A task that takes a probability gets 0.5, its word for no answer, for a doubtful one."""
    table, layout = model.guess(proposed), model.task.pan
    if not (layout and layout.probability):
        return table
    (target,) = model.task.targets
    chances = table[f"{target.name}:{layout.probability}"].astype(float)
    answered = table["reason"].isna() & ((chances - NO_ANSWER).abs().round(DECIMALS) >= layout.leave_open)
    return table.assign(**from_probability(target, layout.probability, chances.where(answered)))
