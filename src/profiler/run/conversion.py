"""`profiler convert`."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from profiler.read.inputs import InputLike, Opened
from profiler.read.skips import Skip
from profiler.support.protection import protects_inputs
from profiler.write.tables import save_table, writer_for


@dataclass(frozen=True, eq=False)
class Conversion:
    """The posts table with any label columns after it, and how it was read.

    Attributes:
        formats: The number of files in each format.
        skipped: The records that could not be read.
        duplicates: How many rows were collapsed into an earlier copy.
        follows: The number of follow edges that came with the posts.
    """

    posts: pd.DataFrame
    formats: dict[str, int]
    skipped: list[Skip]
    duplicates: int
    follows: int


@protects_inputs
def convert(input: InputLike, output: str | Path | None = None) -> Conversion:
    """Read any input into the posts table, and save that to `output` if it is given.

    >>> profiler.convert("examples/pan").formats
    {'pan-xml': 5}
    """
    if output is not None:
        writer_for(Path(output))
    conversion = conversion_of(Opened(input, apart_from=output))
    if output is not None:
        save_table(conversion.posts, Path(output))
    return conversion


def conversion_of(opened: Opened) -> Conversion:
    """An input's posts with their languages and labels, and the account of its reading."""
    corpus = opened.corpus.with_post_languages()
    labels = corpus.labels.dropna(axis=1, how="all")
    labels = labels.rename(columns=lambda name: f"{name}_original" if name in corpus.posts else name)
    table = pd.concat([corpus.posts, labels], axis=1)
    follows = 0 if corpus.follows is None else len(corpus.follows)
    return Conversion(table, opened.dump.formats, sorted(opened.skips.records), opened.dump.duplicates, follows)
