"""Read a dump: choose a reader for each file, and join what they give."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.errors import ProfilerError, listed
from profiler.plugins.declarations import Reader
from profiler.read import r_files
from profiler.read.formats.generic import SIDE_FILES
from profiler.read.mapped import DATA_SUFFIXES, has_title, names_in
from profiler.read.readers import reader_for
from profiler.read.side_tables import side_table
from profiler.read.small_files import Held, as_one, runs_of
from profiler.read.sources import Reading, Source
from profiler.read.tables import table_source
from profiler.read.tidy import tidy
from profiler.read.values import to_arrow
from profiler.support.parallel import progress

Tables = Iterator[pd.DataFrame]

_REPORTED = {*DATA_SUFFIXES, *r_files.SUFFIXES, ".zip", ".tar", ".tgz"} - {"", ".txt"}  # If they cannot be read.
_EDGE_NAMES = {
    "follower_id": ("followerid", "follower", "source", "from", "userid"),
    "followee_id": ("followeeid", "followee", "followedid", "followed", "followingid", "following", "target", "to"),
}


def _is_side_file(source: Source) -> bool:
    for pattern, main in SIDE_FILES.items():
        if (found := re.fullmatch(pattern, source.stem)) and source.beside(found.expand(main)):
            return True
    return False


def _as_collected(sources: list[Source]) -> list[Source]:
    """With academictwitteR's pages newest first, as their posts are."""
    pages = [source for source in sources if re.fullmatch(r"data_\d{15,}", source.stem)]
    swapped = dict(zip(pages, reversed(pages), strict=True))
    return [swapped.get(source, source) for source in sources]


def _tables_in(file: Source) -> list[Source]:
    """The file itself, or each data frame in a file of R's."""
    if file.suffix not in r_files.SUFFIXES:
        return [file]
    return [frame_source(frame, file.reading, file.name) for frame in r_files.data_frames(file)]


def _unknown(source: Source) -> str:
    if source.suffix in r_files.SUFFIXES:
        return (
            "it holds no data frame with a column that is known to hold the text. Name that one with --column text=NAME"
        )
    if source.suffix in (".tar", ".tgz", ".7z", ".rar", ".zip"):
        return "it is an archive that cannot be read in place. Unpack it first"
    if source.suffix not in DATA_SUFFIXES:
        return f"no reader takes '{source.suffix}' files. `profiler plugins` lists the formats"
    if not source.head.strip():
        return "it is empty"
    names = listed((name.rstrip("{[")[:40] for name in names_in(source) if name.isprintable()), 30)
    return f"none of its columns is known to hold the text ({names}). Name that one with --column text=NAME"


def read_tables(sources: Sequence[Source], reading: Reading, where: object, formats: Counter[str]) -> Tables:
    """The posts of these files in chunks. The files of each format are counted.

    Among several files, one that cannot be read is skipped and reported.
    """
    found = False
    sources = _as_collected([source for source in sources if not _is_side_file(source)])
    alone = len(sources) == 1
    for run in [[Held(sources[0])]] if alone else runs_of(progress(sources, "Reading")):
        for table in _read_run(run, alone, formats):
            found = True
            yield table
    if not found:
        raise reading.skips.nothing_readable(where)


def _tidied(source: Source, reader: Reader) -> Tables:
    return tidy(reader.read(source), source.name, twitter=reader.twitter, date_order=source.reading.date_order)


def _read_run(run: Sequence[Held], alone: bool, formats: Counter[str]) -> Tables:
    """Small files as one. If anything is amiss they are read in halves, down to the files that it is in."""
    if len(run) == 1:
        yield from _read_file(run[0].file, alone, formats)
        return
    tables = None
    with suppress(ProfilerError):
        source = as_one(run)
        if (reader := reader_for(source)) and not has_title(source):
            tables = list(_tidied(source, reader))
            formats[reader.name] += len(run)
    halves = run[: len(run) // 2], run[len(run) // 2 :]
    yield from chain.from_iterable(_read_run(half, alone, formats) for half in halves) if tables is None else tables


def _read_file(file: Source, alone: bool, formats: Counter[str]) -> Tables:
    try:
        readable = [(source, reader) for source in _tables_in(file) if (reader := reader_for(source))]
    except ProfilerError as error:
        if alone:
            raise
        file.skip(0, str(error).removeprefix(file.name).strip(" ."))
        return
    if not readable and alone:
        raise ProfilerError(f"{file.name}: {_unknown(file)}.")
    if not readable and file.suffix in _REPORTED:
        file.skip(0, _unknown(file))
    for source, reader in readable:
        formats[reader.name] += 1
        yield from _tidied(source, reader)
    file.forget()


def frame_source(frame: pd.DataFrame, reading: Reading, name: str = "The table") -> Source:
    """A DataFrame as a file, which is read as Parquet with the same columns would be."""
    return table_source(to_arrow(frame), reading, name)


def with_follows(corpus: Corpus, sources: Sequence[Source]) -> Corpus:
    """The corpus with the follow edges of these tables. Edges may name accounts by id or by handle."""
    if not sources:
        return corpus
    follows = pd.concat(side_table(source, _EDGE_NAMES) for source in sources).drop_duplicates(ignore_index=True)
    follows = pd.DataFrame({end: corpus.author_ids(follows[end]) for end in follows})
    return replace(corpus, follows=follows.drop_duplicates(ignore_index=True))
