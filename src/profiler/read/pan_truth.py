"""Read PAN truth files: no header, an id and then the targets, separated by `:::`."""

import math
from collections.abc import Collection, Sequence
from contextlib import suppress

import pandas as pd

from profiler.corpus.targets import Target
from profiler.errors import ProfilerError
from profiler.plugins.declarations import Task
from profiler.read.pan import AuthorFile, author_files, id_of, language_code, language_folder
from profiler.read.sources import Source

SEPARATOR = ":::"
USUAL_NAME = "truth.txt"


def truth_files(sources: Sequence[Source], name: str | None) -> list[Source]:
    """The files called `name`. By default `truth.txt`, or failing that `<lang>.txt`."""
    named = [source for source in sources if source.parts[-1].lower() == (name or USUAL_NAME).lower()]
    if named or name:
        return named
    return [source for source in sources if source.suffix == ".txt" and len(source.stem) == 2]


def _language(file: Source, languages: Collection[str]) -> str | None:
    """The language in a truth file's path, or if no author has that one, that of the XML files in its folder."""
    named = language_folder(file) or language_code(file.stem)
    if named is None or named in languages:
        return named
    folder = file.parts[:-1]
    beside = [each for each in file.siblings if each.suffix == ".xml" and each.parts[: len(folder)] == folder]
    found = {author.lang for author in author_files(beside, named)}
    if named in found or not (found or languages) or language_code(file.stem):
        return named
    return found.pop() if len(found) == 1 else None


def read_truth(files: Sequence[Source], task: Task, languages: Collection[str] = ()) -> pd.DataFrame:
    """`author_id`, `lang` (missing where the file's path does not give it), and each target.

    `languages` are the authors' own, if they are known.
    """
    names = [target.name for target in task.targets]
    spare = task.pan.spare_columns if task.pan else 0
    rows: dict[tuple[str, str | None], list[str]] = {}
    for file in files:
        lang = _language(file, languages)
        with file.open_text() as stream:
            lines = list(stream)
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            author_id, *cells = (cell.strip() for cell in line.split(SEPARATOR))
            where = f"{file.name}, line {number}"
            if not 0 <= len(cells) - len(names) <= spare:
                raise ProfilerError(f"{where}: truth for {task.name} is written {SEPARATOR.join(['id', *names])}.")
            author_id = id_of(author_id)
            values = [truth_value(cell, target, task, where) for cell, target in zip(cells, task.targets, strict=False)]
            if rows.setdefault((author_id, lang), values) != values:
                raise ProfilerError(f"{where}: {author_id} is listed again with other labels. Keep one of the lines.")
    if not rows:
        raise ProfilerError(f"{files[0].name} is empty. It needs a line for each author.")
    table = pd.DataFrame(
        [[*key, *values] for key, values in rows.items()], columns=["author_id", "lang", *names], dtype="str"
    )
    return table.astype({target.name: float for target in task.targets if target.kind == "number"})


def truth_in_names(files: Sequence[AuthorFile], task: Task, names: Sequence[str]) -> pd.DataFrame:
    """As `read_truth`, from files whose names end in these targets' labels. Test files have `xxx`, and give no row."""
    rows = []
    for file in files:
        cells = dict(zip(reversed(names), reversed(file.source.stem.split("_")), strict=False))
        if file.author_id != file.source.stem and all(cell.strip("xX") for cell in cells.values()):
            labels = [truth_value(cells[each.name], each, task, file.source.name) for each in task.targets]
            rows.append([file.author_id, file.lang, *labels])
    return pd.DataFrame(rows, columns=["author_id", "lang", *(target.name for target in task.targets)], dtype="str")


def truth_value(cell: str, target: Target, task: Task, where: str) -> str:
    """A label in the task's spelling, or a number as text. Anything else is an error that says `where` it is."""
    if target.kind == "number":
        with suppress(ValueError):
            if math.isfinite(number := float(cell.replace(",", "."))):
                return str(number)
        raise ProfilerError(f"{where}: {target.name} is '{cell}', not a number.")
    spellings = {theirs.lower(): ours for theirs, ours in task.pan.spellings} if task.pan else {}
    labels = spellings | {label.lower(): label for label in target.labels}
    cell = cell.removesuffix(".0") if cell[:-2].isdigit() else " ".join(cell.split())  # As a spreadsheet may save it.
    if target.labels and labels.get(cell.lower()) not in target.labels:
        raise ProfilerError(f"{where}: {target.name} is '{cell.lower()}', not one of {', '.join(target.labels)}.")
    return labels.get(cell.lower(), cell.lower())
