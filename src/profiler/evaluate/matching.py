"""Line a run's predictions up with the examples that they should be about."""

import logging
import re
from pathlib import Path

import numpy as np
import pandas as pd

from profiler.errors import ProfilerError, listed
from profiler.evaluate.run_records import WRITTEN_ID
from profiler.evaluate.runs import SavedRun
from profiler.plugins.declarations import Task

logger = logging.getLogger(__name__)

MISSING, DUPLICATE, UNKNOWN = "missing from the run", "ids given more than once", "ids that are not in the input"
_ROW_NUMBER = re.compile(r"(^|:|author-of-)row-\d+$")  # What once stood in for a missing id.


def match(run: SavedRun, task: Task, expected: pd.DataFrame) -> pd.DataFrame:
    """The run's predictions with a row for each row of `expected`. What does not line up is noted among its faults."""
    given = run.predictions
    # In PAN one id can be two authors, in two languages.
    by_lang = "lang" in given and expected["lang"].notna().all() and (run.pan or expected.duplicated(task.keys).any())
    keys = ["lang", *task.keys] if by_lang else task.keys
    both = pd.concat([expected[keys].astype("str"), given[keys].astype("str")], ignore_index=True)
    numbers = both.groupby(keys, sort=False, dropna=False).ngroup().to_numpy()
    wanted, found = numbers[: len(expected)], numbers[len(expected) :]
    asked, answered = (np.bincount(each, minlength=len(both)) for each in (wanted, found))
    for kind, which in ((MISSING, answered == 0), (DUPLICATE, answered > 1), (UNKNOWN, asked == 0)):
        for key in both[which[numbers]].drop_duplicates().sort_values(keys).itertuples(index=False):
            run.fault(kind, "/".join(map(str, key)))
    return given.set_axis(found)[~pd.Index(found).duplicated()].reindex(wanted).reset_index(drop=True)


def sentences(faults: dict[str, list[str]]) -> tuple[str, ...]:
    """A sentence for each kind of fault."""
    return tuple(f"{kind[0].upper()}{kind[1:]} ({len(where):,}): {listed(where)}." for kind, where in faults.items())


def scorable(run: SavedRun, task: Task, truth: pd.DataFrame, path: Path) -> pd.DataFrame:
    """`match`, for scoring. What would make a score meaningless is an error, and other faults are warnings."""
    predictions = match(run, task, truth)
    if DUPLICATE in run.faults:
        raise ProfilerError(f"{path} predicts twice for {listed(run.faults[DUPLICATE])}. Keep one prediction for each.")
    if any(map(_ROW_NUMBER.search, run.faults.get(UNKNOWN, ()))) and MISSING in run.faults:
        raise ProfilerError(
            f"{path} names posts by their row numbers, which cannot be matched with the truth. Run the model again."
        )
    if len(run.faults.get(MISSING, ())) == len(truth):
        raise ProfilerError(
            f"The truth does not match {path}: they have no id in common. Check that it is this data set's."
        )
    run.faults.pop(UNKNOWN, None)  # Truth for a part of the input is usual.
    for sentence in sentences(run.faults):
        logger.warning(sentence)
    return predictions.drop(columns=WRITTEN_ID, errors="ignore")
