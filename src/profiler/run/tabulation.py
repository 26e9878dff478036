"""Make a table about an input's posts or authors, a partition at a time if it is a large dump."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.read.inputs import Opened
from profiler.run import plan
from profiler.support.parallel import progress


@contextmanager
def tabulated(
    opened: Opened,
    make: Callable[[Corpus], pd.DataFrame],
    output: str | Path | None,
    divisible: Callable[[], bool],
    every_label: bool = False,
) -> Iterator[Iterable[pd.DataFrame]]:
    """What `make` gives for the whole input, in parts to go through any number of times in the block.

    `make` gives a row for each post or for each author. If there is an `output` file and the work is `divisible`, a
    large dump and its table wait on disk beside that.
    """
    tables = opened.tables_past(plan.MOST_POSTS_IN_MEMORY) if output is not None and opened.is_dump else None
    if tables is None or not divisible():
        yield [make(opened.corpus if tables is None else opened.read_whole(tables))]
        return
    from profiler.run.spilled import SpilledTable

    with plan.on_disk(opened, tables, Path(output or "").parent, every_label) as planned:
        assert planned.spill is not None
        table = SpilledTable(planned.spill, "made")
        for partition in progress(planned.partitions, "Partitions"):
            part = make(partition.read()[0])
            table.append(part.set_axis(partition.places) if "post_id" in part else part)
        opened.skips.report()
        yield table
