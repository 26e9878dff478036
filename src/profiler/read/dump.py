"""Read a dump: choose a reader for each file, and join what they give."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa

from profiler.corpus.corpus import Corpus
from profiler.errors import ProfilerError, listed
from profiler.plugins import registry
from profiler.plugins.declarations import Reader
from profiler.read.mapped import DATA_SUFFIXES, names_in
from profiler.read.side_tables import side_table
from profiler.read.sources import Reading, Source
from profiler.read.tidy import tidy
from profiler.read.values import to_arrow
from profiler.support.parallel import progress

Tables = Iterator[pd.DataFrame]

FOLLOWS = "follows"
_EDGE_NAMES = {
    "follower_id": ("followerid", "follower", "source", "from", "userid"),
    "followee_id": ("followeeid", "followee", "followedid", "followed", "followingid", "following", "target", "to"),
}


@dataclass(frozen=True, eq=False)
class Dump:
    """A corpus, with the number of files of each format that it came from and of duplicates that were collapsed."""

    corpus: Corpus
    formats: dict[str, int]
    duplicates: int = 0


def _reader(source: Source) -> Reader | None:
    # Strangers' readers come first, so that theirs can be a special case of one of ours.
    readers = sorted(registry.declared(Reader), key=lambda r: (r.last_resort, registry.plugin_of(r).name == "core"))
    return next((reader for reader in readers if reader.recognises(source)), None)


def _unknown(source: Source) -> str:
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
    for source in progress(sources, "Reading"):
        try:
            reader = _reader(source)
        except ProfilerError as error:
            if len(sources) == 1:
                raise
            source.skip(0, str(error).removeprefix(source.name).strip(" ."))
            continue
        if reader is None:
            if len(sources) == 1:
                raise ProfilerError(f"{source.name}: {_unknown(source)}.")
            if source.suffix in (*DATA_SUFFIXES, ".zip", ".tar", ".tgz") and source.suffix not in ("", ".txt"):
                source.skip(0, _unknown(source))
            continue
        formats[reader.name] += 1
        for table in tidy(reader.read(source), source.name, twitter=reader.twitter, date_order=reading.date_order):
            found = True
            yield table
        source.forget()
    if not found:
        raise reading.skips.nothing_readable(where)


def frame_source(frame: pd.DataFrame, reading: Reading) -> Source:
    """A DataFrame as a file, which is read as Parquet with the same columns would be."""
    import pyarrow.parquet

    stored = pa.BufferOutputStream()
    pyarrow.parquet.write_table(to_arrow(frame), stored, compression="none", use_dictionary=False)
    return Source.of_bytes("The table", ".parquet", stored.getvalue().to_pybytes(), reading)


def with_follows(dump: Dump, sources: Sequence[Source]) -> Dump:
    """The dump with the follow edges of these tables. Edges may name accounts by id or by handle."""
    if not sources:
        return dump
    follows = pd.concat(side_table(source, _EDGE_NAMES) for source in sources).drop_duplicates(ignore_index=True)
    follows = pd.DataFrame({end: dump.corpus.author_ids(follows[end]) for end in follows})
    return replace(dump, corpus=replace(dump.corpus, follows=follows.drop_duplicates(ignore_index=True)))
