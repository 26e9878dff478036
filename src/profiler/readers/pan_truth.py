"""Read PAN truth files: no header, an id and then the targets, separated by `:::`."""

from collections.abc import Sequence

import pandas as pd

from profiler.contract import Task
from profiler.errors import ProfilerError
from profiler.readers.pan import language_folder
from profiler.readers.sources import Source

SEPARATOR = ":::"
USUAL_NAME = "truth.txt"


def truth_files(sources: Sequence[Source], name: str | None) -> list[Source]:
    """The files called `name`. By default `truth.txt`, or failing that `<lang>.txt`."""
    named = [source for source in sources if source.parts[-1].lower() == (name or USUAL_NAME).lower()]
    if named or name:
        return named
    return [source for source in sources if source.suffix == ".txt" and len(source.stem) == 2]


def read_truth(files: Sequence[Source], task: Task) -> pd.DataFrame:
    """`author_id`, `lang` (missing where neither the folder nor the file's name gives it), and each target."""
    names = [target.name for target in task.targets]
    rows: dict[tuple[str, str | None], list[str]] = {}
    for file in files:
        lang = language_folder(file) or (file.stem.lower() if len(file.stem) == 2 else None)
        with file.open_text() as stream:
            lines = list(stream)
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            author_id, *values = (cell.strip() for cell in line.split(SEPARATOR))
            where = f"{file.name}, line {number}"
            if len(values) != len(names):
                raise ProfilerError(f"{where}: truth for {task.name} is written {SEPARATOR.join(['id', *names])}.")
            values = [value.lower() for value in values]
            for target, value in zip(task.targets, values, strict=True):
                if target.labels and value not in map(str.lower, target.labels):
                    raise ProfilerError(f"{where}: {target.name} is '{value}', not one of {', '.join(target.labels)}.")
            if rows.setdefault((author_id, lang), values) != values:
                raise ProfilerError(f"{where}: {author_id} is listed again with other labels. Keep one of the lines.")
    if not rows:
        raise ProfilerError(f"{files[0].name} is empty. It needs a line for each author.")
    return pd.DataFrame(
        [[*key, *values] for key, values in rows.items()], columns=["author_id", "lang", *names], dtype="str"
    )
