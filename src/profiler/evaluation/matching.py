"""Line a run's predictions up with the examples that they should be about."""

import pandas as pd

from profiler.contract import Task
from profiler.readers.runs import SavedRun

MISSING, DUPLICATE, UNKNOWN = "missing from the run", "ids given more than once", "ids that are not in the input"


def match(run: SavedRun, task: Task, expected: pd.DataFrame) -> pd.DataFrame:
    """The run's predictions with a row for each row of `expected`. What does not line up is noted among its faults."""
    given = run.predictions
    # In PAN one id can be two authors, in two languages.
    by_lang = "lang" in given and expected["lang"].notna().all() and (run.pan or expected.duplicated(task.keys).any())
    keys = ["lang", *task.keys] if by_lang else task.keys
    wanted, found = (pd.MultiIndex.from_frame(table[keys].astype("str")) for table in (expected, given))
    for kind, which in (
        (MISSING, wanted.difference(found)),
        (DUPLICATE, found[found.duplicated()].unique()),
        (UNKNOWN, found.difference(wanted)),
    ):
        for key in which:
            run.fault(kind, "/".join(map(str, key)))
    return given.set_axis(found)[~found.duplicated()].reindex(wanted).reset_index(drop=True)
