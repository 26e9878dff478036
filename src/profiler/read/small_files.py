"""Join neighbouring small files of one format, to be read as one. Scrapers write a file for each account.

Setting up to read a file takes as long as reading a few thousand posts.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from profiler.errors import ProfilerError, counted
from profiler.read.formats.generic import SIDE_FILES
from profiler.read.json_records import SUFFIXES, is_document, is_json
from profiler.read.readers import reader_for
from profiler.read.skips import Skips
from profiler.read.sources import HEAD_BYTES, Source
from profiler.read.tables import DELIMITED
from profiler.support.arrays import offsets_of

MOST_JOINED_BYTES = 8 * 2**20
_HAS_SIDE_FILES = re.compile("|".join(main.replace(r"\1", ".*") for main in SIDE_FILES.values()))


class Held(NamedTuple):
    """A file with its text, which ends in a line break. That is empty for a file that must be read alone."""

    file: Source
    text: str


def _held(file: Source) -> Held:
    if file.suffix not in (*SUFFIXES, *DELIMITED) or file.size >= HEAD_BYTES or _HAS_SIDE_FILES.fullmatch(file.stem):
        return Held(file, "")
    try:
        text = file.read(HEAD_BYTES).decode("utf-8-sig")
    except (OSError, UnicodeDecodeError):
        return Held(file, "")
    return Held(file, "" if "\0" in text or not text.strip() else text.removesuffix("\n") + "\n")


def _kind(held: Held) -> Hashable:
    """What files that may be joined have in common: a JSON format, or a table's first line. None for any other."""
    file, text = held
    try:
        if not text or reader_for(file, ours=False):  # A plugin's reader may go by a file's name.
            return None
        if is_json(file):
            return (reader := reader_for(file)) and (file.suffix, reader.name, is_document(file))
    except ProfilerError:
        return None  # It is reported when the file is read.
    return None if text.count('"') % 2 else (file.suffix, text.partition("\n")[0])


def runs_of(files: Iterable[Source]) -> Iterator[list[Held]]:
    """The files in their order, in runs that may be joined."""
    run: list[Held] = []
    kind, size = None, 0
    for held in map(_held, files):
        own = _kind(held)
        held.file.forget()
        if run and (own is None or own != kind or size > MOST_JOINED_BYTES):
            yield run
            run, size = [], 0
        run.append(held)
        kind, size = own, size + len(held.text)
    if run:
        yield run


def as_one(run: Sequence[Held]) -> Source:
    """The files end to end. Any bad record in it is an error, as only its own file could say where it is."""
    first, texts = run[0].file, [held.text for held in run]
    name = f"{first.name} and {counted(len(run) - 1, 'more file')}"
    reading = replace(first.reading, skips=Skips(strict=True))
    first_lines = offsets_of(np.array([text.count("\n") for text in texts]))[:-1] + 1
    return replace(
        Source.of_bytes(name, first.suffix, "".join(texts).encode(), reading), first_lines=first_lines.tolist()
    )
