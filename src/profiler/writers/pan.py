"""Write PAN output: `<lang>/<id>.xml`, each one empty `author` element."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from lxml import etree

from profiler.contract import Task
from profiler.errors import ProfilerError

# Tells our files from others', so that a rerun can delete its stale predictions and nothing else.
MARK = b"<!-- author-profiler -->\n"
_DRAFT = ".profiler-draft-"
_LONGEST_PREDICTION = 2048


def write_authors(folder: Path, task: Task, predictions: pd.DataFrame) -> None:
    """A file for each row."""
    names = ["id", "lang", *(target.name for target in task.targets)]
    for lang in predictions["lang"].unique():
        (folder / lang).mkdir(exist_ok=True)
    for row in zip(*(predictions[name].tolist() for name in ["author_id", *names[1:]]), strict=True):
        element = etree.tostring(etree.Element("author", dict(zip(names, map(str, row), strict=True))))
        file = os.open(f"{folder}/{row[1]}/{row[0]}.xml", os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o666)
        try:
            os.write(file, element + b"\n" + MARK)
        finally:
            os.close(file)


@contextmanager
def drafting(output: Path) -> Iterator[Path]:
    """A hidden folder to write a run in. If the block ends well, its files replace the earlier run's in `output`."""
    output.mkdir(parents=True, exist_ok=True)
    for abandoned in output.glob(f"{_DRAFT}*"):
        shutil.rmtree(abandoned)
    with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=output) as draft:
        yield Path(draft)
        _publish(Path(draft), output)


def _start(path: Path) -> bytes:
    with path.open("rb", buffering=0) as file:
        return file.read(_LONGEST_PREDICTION)


def _publish(draft: Path, output: Path) -> None:
    earlier = {file: _start(file) for file in output.glob("*/*.xml") if len(file.parent.name) <= 3 and file.is_file()}
    moves: dict[Path, Path] = {}
    for folder in draft.iterdir():
        place = output / folder.name
        moves |= {place / file.name: file for file in folder.iterdir()} if place.exists() else {place: folder}
    for file, start in earlier.items():
        if file in moves and b"<document" in start:
            raise ProfilerError(f"{file} holds posts, and a prediction would replace it. Give another output folder.")
    for place, written in moves.items():
        if place not in earlier or earlier[place] != _start(written):
            written.replace(place)
    stale = [file for file, start in earlier.items() if file not in moves and start.endswith(MARK)]
    for file in stale:
        file.unlink()
    for folder in {file.parent for file in stale}:
        if not any(folder.iterdir()):
            folder.rmdir()
