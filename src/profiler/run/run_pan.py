"""`profiler run` on PAN input: read, predict and write batch by batch, so that memory does not grow with the input."""

import threading
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.models.model import Model
from profiler.read.inputs import Opened
from profiler.read.pan import read_authors
from profiler.read.skips import Skip
from profiler.run.batches import Tally
from profiler.run.executors import Executor
from profiler.support import parallel
from profiler.support.arrays import Array, batches_of
from profiler.write.pan import drafting, write_authors

BATCH_BYTES = 5 * 2**20


def _proposed(job: tuple[Model, bool], corpus: Corpus) -> tuple[pd.DataFrame, pd.Series]:
    model, explain = job
    return model.propose(model.examples(corpus), explain=explain), corpus.authors["genre"]


def run_pan(
    opened: Opened, model: Model, folder: Path | None, explain: bool, workers: Executor, jobs: int | None
) -> pd.DataFrame:
    """The table of predictions. If there is a folder, it gets an XML file for each author."""
    files, job, label = opened.pan_files or [], (model, explain), model.task.name
    turn = threading.Lock()  # Two threads on small files at once only trade the interpreter's lock back and forth.

    def read(rows: Array) -> Corpus:
        with turn:
            return read_authors([files[row] for row in rows])

    def write(table: pd.DataFrame, genres: pd.Series) -> pd.DataFrame:
        if draft is not None:
            with turn:
                write_authors(draft, model.task, model.guess(table), genres)
        return table

    def whole(rows: Array) -> pd.DataFrame:
        return write(*_proposed(job, read(rows)))

    def forked(rows: Array) -> tuple[pd.DataFrame, list[Skip]]:
        opened.skips.records = []
        return whole(rows), opened.skips.records

    batches = batches_of(np.array([file.source.size for file in files]), BATCH_BYTES)
    jobs = min(jobs or parallel.usual_jobs(), len(batches))
    with nullcontext() if folder is None else drafting(folder, bool(model.task.pan and model.task.pan.flat)) as draft:
        if workers.remote:
            tables = [write(*found) for found in workers.map(_proposed, job, map(read, batches), label)]
        elif parallel.may_fork and model.system.forks and jobs > 1 and not any(file.source.in_zip for file in files):
            from profiler.run.forks import in_forks

            found = list(in_forks(forked, batches, label, jobs))
            tables = [table for table, _ in found]
            opened.skips.records += [skip for _, skips in found for skip in skips]
        else:
            tables = list(parallel.in_parallel(whole, batches, label, jobs))
        if len(opened.skips.records) == len(files):
            raise opened.skips.nothing_readable(opened.name)
    table = pd.concat(tables, ignore_index=True)
    opened.skips.report()
    Tally.of(table).report(model, "got a fallback label")
    return model.withhold(table)
