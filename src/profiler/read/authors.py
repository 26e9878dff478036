"""Tell whether an input names its authors, and which of its other columns might."""

import re

import pandas as pd

from profiler.corpus.posts import LABEL_PREFIX

STAND_IN_AUTHOR = "author-of-"  # Followed by the post's id.

_AUTHOR_WORDS = re.compile(
    r"user|usuario|aut[ho]+r|name|speaker|account|handle|person|participant|subject|respondent|sender|poster|writer"
    r"|owner|member|profile|creator|nick|(\b|_)(from|by|who|uid|pid)(\b|_)",
    re.IGNORECASE,
)


def names_authors(posts: pd.DataFrame) -> bool:
    """Whether any post has an author or a handle that came from the input."""
    return bool(posts["handle"].count() or not posts["author_id"].dropna().str.startswith(STAND_IN_AUTHOR).all())


def likely_author_columns(labels: pd.DataFrame) -> list[str]:
    """The columns whose names suggest an author, or failing that those with many short values that repeat."""
    labels = labels.rename(columns=lambda name: name.removeprefix(LABEL_PREFIX))
    return [name for name in labels if _AUTHOR_WORDS.search(name)] or [
        name for name, cells in labels.items() if 10 < cells.nunique() < cells.count() and cells.str.len().max() < 65
    ]
