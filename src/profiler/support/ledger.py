"""How our own output is told from anyone else's files: by a hidden ledger in its folder, or in PAN XML by a comment.

PAN output gets no ledger, because a file that is not a prediction crashes some official evaluators.
"""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

import msgspec

LEDGER = ".profiler-tables.json"
LONGEST_XML_PREDICTION = 2048  # Bytes.
_XML_MARK = re.compile(rb"<!-- author-profiler (\S+) -->\n\Z")


class Entry(msgspec.Struct, omit_defaults=True):
    """One file that a command wrote.

    Attributes:
        sha256: Of the file as it was written.
        values: A hash of a table's values, which is the same in every format.
        maker: The task or the analysis that gave the table.
        input: The `input_key` of what it was made from.
        task: For predictions, the task's name, unit and targets.
        sources: For a single file written within its own input folder, that folder's other files at the time.
    """

    sha256: str
    values: str = ""
    maker: str = ""
    input: str = ""
    task: dict[str, Any] | None = None
    sources: list[str] = []


def read_ledger(folder: Path) -> dict[str, Entry]:
    """A folder's entries by file name, the latest last. A missing or damaged ledger has none."""
    try:
        entries = msgspec.convert(json.loads((folder / LEDGER).read_bytes()), dict[str, Entry | tuple[str, str]])
    except (OSError, ValueError, msgspec.ValidationError):
        return {}
    # The first ledgers had a pair for each table: the hashes of its values and of its file.
    return {name: Entry(each[1], each[0]) if isinstance(each, tuple) else each for name, each in entries.items()}


def file_digest(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def input_key(path: Path | None) -> str:
    """A short name for an input that does not give away its path. It is empty for a table in memory."""
    return hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16] if path else ""


def xml_mark(task: str) -> bytes:
    """The comment that ends each PAN prediction."""
    return f"\n<!-- author-profiler {task} -->\n".encode()


def xml_start(path: Path) -> bytes:
    """As much of an XML file as a prediction can take up."""
    with path.open("rb", buffering=0) as file:
        return file.read(LONGEST_XML_PREDICTION)


def marked_task(prediction: bytes) -> str | None:
    """The task that a PAN prediction of ours names. None for anyone else's file."""
    return found[1].decode() if (found := _XML_MARK.search(prediction)) else None


def is_own_output(path: Path) -> bool:
    """Whether a command wrote this file, nobody has edited it, and whatever it was made from is still there."""
    if not path.is_file():
        return False
    if path.suffix == ".xml" and marked_task(xml_start(path)):
        return True
    entry = read_ledger(path.parent).get(path.name)
    if entry is None or entry.sha256 != file_digest(path):
        return False
    return all((path.parent / source).exists() for source in entry.sources)
