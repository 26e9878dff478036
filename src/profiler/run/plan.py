"""Cut an input into partitions of whole authors, so that memory does not grow with the input."""

import logging
import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.models.model import Model
from profiler.models.probes import looks_back
from profiler.read.inputs import Opened
from profiler.read.pan import AuthorFile, read_authors
from profiler.read.skips import Skip, Skips
from profiler.run.batches import Batching
from profiler.support.arrays import batches_of
from profiler.support.files import scratch
from profiler.support.parallel import usual_jobs

if TYPE_CHECKING:  # PAN input and small dumps need no DuckDB.
    from profiler.read.dump import Tables
    from profiler.read.spill import Spill

logger = logging.getLogger(__name__)

MOST_POSTS_IN_MEMORY = 300_000
PAN_PARTITION_BYTES = 7 * 2**20
# Two threads on small files at once only trade the interpreter's lock back and forth.
small_files = threading.Lock()


@dataclass(frozen=True, eq=False)
class Partition:
    """Whole authors: a corpus, or the PAN files or the rows of a dump that a worker makes one from."""

    content: Corpus | list[AuthorFile] | pd.DataFrame
    languages: bool = True  # Whether to identify those of a dump's authors.

    def read(self) -> tuple[Corpus, list[Skip]]:
        """The corpus, and the files that were skipped to make it."""
        if isinstance(self.content, Corpus):
            return self.content, []
        if isinstance(self.content, pd.DataFrame):
            from profiler.read.merge import corpus_of

            return corpus_of(self.content, self.languages), []
        skipped = self.content[0].source.reading.skips.records
        with small_files:
            earlier = len(skipped)
            return read_authors(self.content), skipped[earlier:]

    @property
    def places(self) -> pd.Index | None:
        """Its posts' places in the input, if partitions do not come in the input's order."""
        return self.content.index if isinstance(self.content, pd.DataFrame) else None


@dataclass(frozen=True, eq=False)
class Plan:
    """The partitions of an input, and how to work through them.

    Attributes:
        jobs: How many partitions to work on at once.
        batching: How to go through one partition.
        forks: Copies of this process may read and predict the partitions.
        scheduler: The address of a Dask cluster to send them to.
        spill: Where the predictions wait, if not in memory.
        skips: What to report as skipped once they have all been read.
    """

    partitions: Iterable[Partition]
    jobs: int | None
    batching: Batching = field(default_factory=Batching)
    forks: bool = False
    scheduler: str | None = None
    spill: "Spill | None" = None
    skips: Skips = field(default_factory=Skips)

    @classmethod
    def whole(cls, corpus: Corpus, jobs: int | None) -> "Plan":
        """One partition, whose batches have all the threads."""
        return cls([Partition(corpus)], jobs=1, batching=Batching(threads=jobs))


@contextmanager
def plan_for(
    opened: Opened,
    models: Sequence[Model],
    summarise: bool,
    folder: Path | None,
    jobs: int | None,
    scheduler: str | None,
) -> Iterator[Plan]:
    """The plan for running models on an input. A large dump waits on disk, in `folder`, until the block ends."""
    # Whether a column has values is a fact about the whole input, and so is history.
    divisible = not any(each.task.draw or each.system.needs or each.task.arrange for each in models)
    # A summary joins the PAN authors that have one id in two languages.
    if divisible and opened.pan_files and not summarise and not _need_history(models):
        yield _pan_plan(opened.pan_files, opened.skips, models, jobs, scheduler)
        return
    if divisible and opened.records and not _need_history(models):
        corpora = opened.records.parts(PAN_PARTITION_BYTES)
        yield Plan(map(Partition, corpora), jobs, Batching(split=False), scheduler=scheduler, skips=opened.skips)
        return
    tables = opened.tables_past(0 if scheduler else MOST_POSTS_IN_MEMORY) if divisible and opened.is_dump else None
    if tables is not None and not _need_history(models):
        with on_disk(opened, tables, folder) as plan:
            yield replace(plan, jobs=jobs, scheduler=scheduler)
        return
    if tables is not None:
        opened.read_whole(tables)
    if scheduler:
        logger.warning("This run needs the whole input at once, so it is on this machine, not on the cluster.")
    yield Plan.whole(opened.corpus, jobs)


@contextmanager
def on_disk(opened: Opened, tables: "Tables", folder: Path | None, every_label: bool = False) -> Iterator[Plan]:
    """The plan for a dump's tables, which wait in `folder` until the block ends. They keep the labels asked for."""
    from profiler.read.partitions import partitions
    from profiler.read.spill import Spill

    if folder and not str(folder.absolute()).isprintable():  # DuckDB opens only paths that are Unicode.
        folder = None
    with scratch(folder) as posts, scratch(folder) as results:
        parts = partitions(tables, Spill(posts), opened.reading.labels, every_label)
        unread = (Partition(part, opened.languages) for part in parts)
        yield Plan(unread, None, spill=Spill(results), skips=opened.skips)


def _need_history(models: Sequence[Model]) -> bool:
    return any(looks_back(model.task.unit, model.propose, model.languages) for model in models)


def _pan_plan(
    files: list[AuthorFile], skips: Skips, models: Sequence[Model], jobs: int | None, scheduler: str | None
) -> Plan:
    sizes, workers = np.array([file.source.size for file in files]), jobs or usual_jobs()
    # As many for each worker, so that they finish together. A small input is not worth sharing.
    count = workers * math.ceil(sizes.sum() / PAN_PARTITION_BYTES / workers)
    groups = batches_of(sizes, max(sizes.sum() // max(count, 1) + 1, PAN_PARTITION_BYTES // 3))
    unread = [Partition([files[row] for row in rows]) for rows in groups]
    plan = Plan(unread, jobs, Batching(split=False), scheduler=scheduler, skips=skips)
    if scheduler:  # Its workers cannot open this machine's files.
        return replace(plan, partitions=(Partition(each.read()[0]) for each in unread))
    forks = all(model.system.forks for model in models) and not any(file.source.in_zip for file in files)
    return replace(plan, jobs=min(workers, len(unread)), forks=forks)
