"""Write PAN output: `<lang>/<id>.xml` or `<id>.xml`, each one empty `author` element."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from lxml import etree

from profiler.errors import ProfilerError
from profiler.plugins.declarations import PanFormat, Task
from profiler.support.files import scratch

# Tells our files from others', so that a rerun can delete its stale predictions and nothing else.
_MARK = re.compile(rb"<!-- author-profiler (\S+) -->\n\Z")
_LONGEST_PREDICTION = 2048


def write_authors(folder: Path, task: Task, predictions: pd.DataFrame, genres: pd.Series) -> None:
    """A file for each row. `genres` has what each one's input called its `type`."""
    layout, mark = task.pan or PanFormat(), f"\n<!-- author-profiler {task.name} -->\n".encode()
    columns = {"id": predictions["author_id"].tolist(), "lang": predictions["lang"].tolist()}
    if layout.genres:
        said = genres.fillna("").str.lower().str.replace(r"[^a-z]|s$", "", regex=True)
        columns["type"] = (
            said.map({each.removesuffix("s"): each for each in layout.genres}).fillna(layout.genres[0]).tolist()
        )
    for target in task.targets:
        values = predictions[target.name].tolist()
        written = [f"{value:.4f}" if target.kind == "number" else value for value in values]
        columns |= dict.fromkeys(layout.attributes_of(target.name), written)
    for lang in predictions["lang"].unique():
        (folder / lang).mkdir(exist_ok=True)
    for row in zip(*columns.values(), strict=True):
        element = etree.tostring(etree.Element("author", dict(zip(columns, row, strict=True))))
        file = os.open(f"{folder}/{row[1]}/{row[0]}.xml", os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o666)
        try:
            data = element + mark
            while data:  # A disk that is nearly full takes a part, and fails only at the rest.
                data = data[os.write(file, data) :]
        finally:
            os.close(file)


def task_in(prediction: bytes) -> str | None:
    """The task that a prediction of ours names. None for anyone else's file."""
    return found[1].decode() if (found := _MARK.search(prediction)) else None


@contextmanager
def drafting(output: Path, flat: bool) -> Iterator[Path]:
    """A hidden folder to write a run in. If the block ends well, its files replace the earlier run's in `output`."""
    with scratch(output) as draft:
        yield draft
        _publish(draft, output, flat)


def _start(path: Path) -> bytes:
    with path.open("rb", buffering=0) as file:
        return file.read(_LONGEST_PREDICTION)


def _publish(draft: Path, output: Path, flat: bool) -> None:
    nested = [file for file in output.glob("*/*.xml") if len(file.parent.name) <= 3]
    earlier = {file: _start(file) for file in [*output.glob("*.xml"), *nested] if file.is_file()}
    moves: dict[Path, Path] = {}
    for folder in sorted(draft.iterdir()):
        place = output if flat else output / folder.name
        for file in folder.iterdir() if place.exists() else ():
            # One id can be an author in two languages.
            moves[place / (f"{file.stem}.{folder.name}.xml" if place / file.name in moves else file.name)] = file
        moves |= {} if place.exists() else {place: folder}
    for file, start in earlier.items():
        if file in moves and b"<document" in start:
            raise ProfilerError(f"{file} holds posts, and a prediction would replace it. Give another output folder.")
    for place, written in moves.items():
        if place not in earlier or earlier[place] != _start(written):
            written.replace(place)
    stale = [file for file, start in earlier.items() if file not in moves and task_in(start)]
    for file in stale:
        file.unlink()
    for folder in {file.parent for file in stale} - {output}:
        if not any(folder.iterdir()):
            folder.rmdir()
