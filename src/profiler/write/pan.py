"""Write PAN output: `<lang>/<id>.xml` or `<id>.xml`, each one empty `author` element."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import pandas as pd
from lxml import etree

from profiler.errors import ProfilerError
from profiler.plugins.declarations import PanFormat, Task
from profiler.support.files import remove, scratch
from profiler.support.ledger import input_key, marked_task, xml_mark, xml_start
from profiler.support.protection import check_writable

GENRE = "(genre)"  # A column beside the predictions: what each author's input called its `type`.
# An extended attribute has each file's input, since evaluators read the file's text and crash on a further file.
_INPUT_ATTRIBUTE = "user.author-profiler.input"


def _write_authors(folder: Path, task: Task, key: bytes, predictions: pd.DataFrame) -> None:
    """Write `<lang>/<id>.xml` for each row of a table that has every target, and `GENRE`. `key` names the input."""
    layout, mark = task.pan or PanFormat(), xml_mark(task.name)
    columns = {"id": predictions["author_id"].tolist(), "lang": predictions["lang"].tolist()}
    if layout.genres:
        said = predictions[GENRE].fillna("").str.lower().str.replace(r"[^a-z]|s$", "", regex=True)
        columns["type"] = (
            said.map({each.removesuffix("s"): each for each in layout.genres}).fillna(layout.genres[0]).tolist()
        )
    for target in task.targets:
        values = predictions[target.name].tolist()
        written = [f"{value:.{layout.decimals}f}" if target.kind == "number" else value for value in values]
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
            with suppress(AttributeError, OSError):  # Where there are no such attributes, a rerun deletes nothing.
                os.setxattr(file, _INPUT_ATTRIBUTE, key)
        finally:
            os.close(file)


@contextmanager
def drafting(output: Path, task: Task, input: Path | None) -> Iterator[Callable[[pd.DataFrame], None]]:
    """A function that writes predictions to a hidden folder. If the block ends well, the files move to `output`.

    Then predictions for authors who have left the input go, in the languages that it still has. Nothing else does.
    """
    flat, key = bool(task.pan and task.pan.flat), input_key(input).encode()
    with scratch(output) as draft:
        yield partial(_write_authors, draft, task, key)
        languages = [folder.name for folder in draft.iterdir()]
        places = _places(draft, output, flat)
        for place in filter(Path.is_file, places):
            check_writable(place)
            if any(tag in xml_start(place) for tag in (b"<document", b"<conversation")):
                raise ProfilerError(f"{place} holds posts, and a prediction would replace it. Give another folder.")
        folders = [output] if flat else [output / lang for lang in languages]
        others = [file for folder in folders for file in folder.glob("*.xml") if file not in places]
        for place, drafted in places.items():
            if _input_of(place) != key or xml_start(place) != xml_start(drafted):
                drafted.replace(place)
    for file in (file for file in others if _input_of(file) == key):
        text = xml_start(file)
        if marked_task(text) == task.name and any(f' lang="{lang}"'.encode() in text for lang in languages):
            remove(file)


def _places(draft: Path, output: Path, flat: bool) -> dict[Path, Path]:
    """For each place in the output, the drafted file that goes there, or the whole folder if the place is new."""
    places: dict[Path, Path] = {}
    for folder in sorted(draft.iterdir()):
        home = output if flat else output / folder.name
        if not home.exists():
            places[home] = folder
            continue
        for file in folder.iterdir():
            place = home / file.name
            # One id can be an author in two languages.
            places[home / f"{file.stem}.{folder.name}.xml" if place in places else place] = file
    return places


def _input_of(file: Path) -> bytes | None:
    with suppress(AttributeError, OSError):
        return os.getxattr(file, _INPUT_ATTRIBUTE)
    return None
