"""Join the posts tables of a dump's files into one corpus, where every post is there once and has ids."""

from collections.abc import Iterable, Sequence

import pandas as pd
import pyarrow as pa

from profiler.corpus.corpus import Corpus
from profiler.corpus.languages import author_languages
from profiler.corpus.posts import COLUMNS, LABEL_PREFIX
from profiler.read.authors import account_names, name_authors, needs_names, with_author_ids
from profiler.read.duplicates import as_last_edited, collapse
from profiler.read.ids import with_post_ids


def merge(tables: Iterable[pd.DataFrame], labels: Sequence[str], languages: bool = True) -> Corpus:
    """The corpus of tidied tables. `labels` are to be learned."""
    table = pd.concat(tables, ignore_index=True)
    for name in table.select_dtypes("str"):
        if isinstance(column := pa.array(table[name]), pa.ChunkedArray):
            table[name] = column.combine_chunks().to_pandas()  # Arrow would join the chunks again for each `take`.
    if needs_names(table):
        table = name_authors(table, account_names(table))
    posts = with_author_ids(as_last_edited(collapse(with_post_ids(table), labels)))
    return corpus_of(posts, languages)


def corpus_of(table: pd.DataFrame, languages: bool = True) -> Corpus:
    """The corpus of a table in which every post is there once and has ids. Authors' `languages` are identified."""
    table = table.reset_index(drop=True)
    others = table.drop(columns=list(COLUMNS)).rename(columns=lambda name: name.removeprefix(LABEL_PREFIX))
    posts = table[list(COLUMNS)]
    post_authors, ids = pd.factorize(posts["author_id"], sort=True)
    authors = pd.DataFrame(
        {"author_id": ids, "lang": author_languages(posts, post_authors, len(ids), languages), "reason": None}
    )
    return Corpus(posts, authors, post_authors, others)
