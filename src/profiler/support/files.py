"""Write a file so that it is either whole or untouched, and never over a file that the command was given."""

import glob
import json
import lzma
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from profiler.errors import ProfilerError
from profiler.support.ledger import LEDGER, Entry, file_digest, read_ledger
from profiler.support.protection import check_writable, sources_around

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)  # What reading a damaged file raises.
_SCRATCH = ".profiler-draft-"


def _abandoned(folder: Path, prefix: str, suffix: str) -> Iterator[Path]:
    """What processes that were killed left in a folder. Their numbers follow the prefix."""
    for path in folder.glob(f"{glob.escape(prefix)}[0-9]*{suffix}"):
        import psutil

        number = re.split(r"\D", path.name.removeprefix(prefix))[0]
        if len(number) < 10 and not psutil.pid_exists(int(number)):
            yield path


@contextmanager
def scratch(folder: Path | None) -> Iterator[Path]:
    """A hidden folder for work in progress, in the output folder if there is one. It is removed afterwards."""
    folder = folder or Path(tempfile.gettempdir())
    folder.mkdir(parents=True, exist_ok=True)
    for abandoned in _abandoned(folder, _SCRATCH, ""):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=f"{_SCRATCH}{os.getpid()}-", dir=folder) as name:
        yield Path(name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to, which takes the place of `path` if the block ends well.

    Within a command, a file that the command was given to read is refused.

    >>> from pathlib import Path
    >>> with profiler.replacing(Path("out/note.txt")) as draft:
    ...     _ = draft.write_text("whole")
    >>> Path("out/note.txt").read_text()
    'whole'
    """
    if path.is_dir():
        raise ProfilerError(f"{path} is a folder. Give the name of a file to write.")
    check_writable(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    for abandoned in _abandoned(path.parent, f".{path.name}.", ".part"):
        abandoned.unlink(missing_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if path.name != LEDGER and (sources := sources_around(path)) is not None:
        record(path, Entry(file_digest(path), sources=sources))


def write_text(path: Path, text: str) -> None:
    """Replace a file with UTF-8 text. Bytes of a file name that were not Unicode become `?`."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")


def remove(path: Path) -> None:
    """Delete a file, unless the running command was given it to read."""
    with suppress(ProfilerError):
        check_writable(path)
        path.unlink(missing_ok=True)


def record(path: Path, entry: Entry) -> None:
    """Enter a file that was just written in its folder's ledger, and drop the entries of files that are gone."""
    earlier = read_ledger(path.parent)
    kept = {name: each for name, each in earlier.items() if name != path.name and (path.parent / name).exists()}
    write_text(path.with_name(LEDGER), json.dumps(msgspec.to_builtins(kept | {path.name: entry})))
