"""Any input as the posts table, with an account of how it was read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.posts import COLUMNS
from profiler.read.inputs import Opened
from profiler.read.skips import Skip
from profiler.run.tabulation import tabulated
from profiler.write.tables import save_table

_OUTLINE = ["author_id", "created_at", "lang", "is_repost", "truncated"]


@dataclass(frozen=True, eq=False)
class Conversion:
    """The posts table with any label columns after it, and how it was read.

    Attributes:
        formats: The number of files in each format.
        skipped: The records that could not be read.
        duplicates: How many rows were collapsed into an earlier copy.
        follows: The number of follow edges that came with the posts.
        columns: For each column of the posts table, the columns of the input's tables that it was read from.
        labels: The names of the label columns.

    >>> profiler.convert("examples/tweets.csv").duplicates
    0
    """

    posts: pd.DataFrame
    formats: dict[str, int]
    skipped: list[Skip]
    duplicates: int
    follows: int
    columns: dict[str, list[str]]
    labels: list[str]


class _Filled:
    """A table in parts, with only the posts' own columns and the labels that have a value somewhere."""

    def __init__(self, parts: Iterable[pd.DataFrame], labels: list[str]) -> None:
        self.parts, self.labels = parts, labels

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return (part[[*COLUMNS, *self.labels]] for part in self.parts)


def converted(opened: Opened, output: str | Path | None = None, keep: bool = True) -> Conversion:
    """An input's posts with their languages and labels, saved to any `output`, and the account of its reading."""
    filled, outlines = dict[str, bool](), []

    def make(corpus: Corpus) -> pd.DataFrame:
        labels = corpus.labels.rename(columns=lambda name: f"{name}_original" if name in COLUMNS else name)
        filled.update({name: filled.get(name, False) or column.notna().any() for name, column in labels.items()})
        table = pd.concat([corpus.with_post_languages().posts, labels], axis=1)
        outlines.append(table[_OUTLINE])
        return table

    whole = bool(opened.follows) or opened.input.history is not None  # Edges may name any account by its handle.
    with tabulated(opened, make, None if keep else output, lambda: not whole, every_label=True) as parts:
        table = _Filled(parts, [name for name in filled if filled[name]])
        if output is not None:
            save_table(table, Path(output))
        posts = pd.concat(table if keep else outlines, ignore_index=True)
    graph = opened.corpus.follows if whole or not opened.is_dump else None
    return Conversion(
        posts,
        dict(opened.formats),
        sorted(opened.skips.records),
        max(opened.rows_read - len(posts), 0),
        0 if graph is None else len(graph),
        opened.reading.columns_read,
        table.labels,
    )
