"""Run an analysis that knows nothing of filters or groups on each group of a study, and join what it finds."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from profiler.analyze.study import Study
from profiler.corpus.corpus import Corpus
from profiler.errors import Unsupported
from profiler.plugins.findings import Findings
from profiler.run.batches import Tables
from profiler.support.arrays import Array


def part_of(corpus: Corpus, predictions: Tables, kept: Array, history: bool = True) -> tuple[Corpus, Tables]:
    """The posts of a mask with their authors and predictions. The rest become `history`, so reposts still count."""
    authors, owners = np.unique(corpus.post_authors[kept], return_inverse=True)
    part = replace(
        corpus,
        posts=corpus.posts[kept].reset_index(drop=True),
        authors=corpus.authors.take(authors).reset_index(drop=True),
        post_authors=owners,
        labels=corpus.labels[kept].reset_index(drop=True) if len(corpus.labels) else corpus.labels,
        earlier=pd.concat([corpus.earlier, corpus.posts[~kept]], ignore_index=True) if history else None,
    )

    def rows_of(table: pd.DataFrame) -> pd.DataFrame:
        if "post_id" not in table:
            return table.take(authors)
        every_post = table["post_id"].equals(corpus.posts["post_id"])
        return table[kept if every_post else table["post_id"].isin(part.posts["post_id"])]

    tables = {task: rows_of(table) for task, table in predictions.items()}
    return part, {task: table.reset_index(drop=True) for task, table in tables.items()}


def _joined(found: dict[str, Findings], by: str) -> Findings:
    """Tables with a column `group`, and each group's charts and notes under its name."""
    tables = {}
    for name in dict.fromkeys(name for each in found.values() for name in each.tables):
        table = pd.concat({group: each.tables[name] for group, each in found.items() if name in each.tables})
        table.insert(0, f"group ({by})" if "group" in table else "group", table.index.get_level_values(0))
        tables[name] = table.reset_index(drop=True)
    charts = {
        f"{title} ({by}: {group})": each.charts[title]
        for title in dict.fromkeys(title for each in found.values() for title in each.charts)
        for group, each in found.items()
        if title in each.charts
    }
    notes = [
        note if all(note in other.notes for other in found.values()) else f"{by}: {group}. {note}"
        for group, each in found.items()
        for note in each.notes
    ]
    methods = " ".join(dict.fromkeys(each.methods for each in found.values() if each.methods))
    sheets = [name for name in tables if any(name in each.sheets for each in found.values())]
    return Findings(tables, charts, list(dict.fromkeys(notes)), methods, sheets)


def for_each_group(
    find: Callable[[Corpus, Tables], Findings], study: Study, corpus: Corpus, predictions: Tables
) -> Findings:
    """What `find` gives for the kept posts, or for each group of them. A group that cannot support it gets a note."""
    if study.by is None:
        return find(*part_of(corpus, predictions, study.kept)) if study.where else find(corpus, predictions)
    groups, found, lacks = study.groups(), {}, []
    for group in groups.cat.categories:
        try:
            found[group] = find(*part_of(corpus, predictions, (groups == group).to_numpy()))
        except Unsupported as lack:
            found[group] = Findings(notes=[str(lack)])
            lacks.append(lack)
    if len(lacks) == len(found):
        raise lacks[0]
    return _joined(found, study.by.name)
