"""Take texts in memory as an input: a sequence of texts, or of authors' lists of texts."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from profiler.corpus.corpus import Corpus
from profiler.corpus.languages import lone_languages
from profiler.corpus.posts import TEXT, posts_table
from profiler.errors import ProfilerError
from profiler.read.authors import STAND_IN_AUTHOR
from profiler.read.ids import stand_in_ids
from profiler.read.values import without_surrogates

MOST_QUICK = 1000
_SHAPES = "Give a sequence of texts, such as ['one text', 'another'], or a list of texts for each author."


def grouped_texts(given: Any) -> tuple[list[str], list[int] | None]:
    """All texts, and how many each author has if they came in lists. A missing text is an empty one."""
    if getattr(given, "shape", ())[1:] == (1,) and hasattr(given, "__array__"):
        given = np.asarray(given)[:, 0]
    if isinstance(given, str | bytes | Mapping | pd.DataFrame) or not isinstance(given, Iterable):
        raise ProfilerError(f"This is one {type(given).__name__}. {_SHAPES}")
    items = given.tolist() if hasattr(given, "tolist") else list(given)
    sizes = None
    if items and all(isinstance(item, list | tuple | np.ndarray | pd.Series) for item in items):
        items, sizes = [text for item in items for text in item], list(map(len, items))
    if set(map(type, items)) == {str}:
        return items, sizes
    for item in items:
        if not isinstance(item, str) and not (pd.api.types.is_scalar(item) and pd.isna(item)):
            raise ProfilerError(f"One of the texts is a {type(item).__name__}. {_SHAPES}")
    return [item if isinstance(item, str) else "" for item in items], sizes


def frame_of(given: Any) -> pd.DataFrame:
    """Texts, authors' lists of texts, or records, as a table. Texts in a Series keep its index."""
    if isinstance(given, list | tuple) and given and all(isinstance(item, dict) for item in given):
        return pd.DataFrame(given)
    texts, sizes = grouped_texts(given)
    if texts and all(os.path.isfile(text) for text in texts):  # noqa: PTH113 (takes any text)
        raise ProfilerError("A list is taken as texts, and these are files. Give the folder that holds them.")
    if sizes is None:
        return pd.DataFrame({"text": pd.Series(texts, getattr(given, "axes", [None])[0], object)})
    authors = [f"{number:0{len(str(len(sizes) - 1))}}" for number in range(len(sizes))]
    posts = pd.DataFrame({"author_id": np.repeat(authors, sizes), "text": pd.Series(texts, dtype=object)})
    silent = pd.DataFrame({"author_id": np.array(authors)[np.equal(sizes, 0)], "text": ""})  # They keep their rows.
    return pd.concat([posts, silent], ignore_index=True)


def _column(texts: list[str]) -> pa.Array:
    from profiler.read.tidy import clean_text  # PAN input is spared its imports.

    try:
        return clean_text(pa.array(texts, TEXT))
    except UnicodeEncodeError:
        return clean_text(pa.array(map(without_surrogates, texts), TEXT))


def quick_corpus(frame: pd.DataFrame) -> Corpus | None:
    """For a few different texts alone, the corpus that reading would give, in a tenth of the time. Otherwise None."""
    texts = frame["text"].tolist() if list(frame) == ["text"] and len(frame) <= MOST_QUICK else []
    if set(map(type, texts)) != {str}:
        return None
    posts = posts_table({"text": _column(texts)})
    ids = stand_in_ids(posts["text"]).to_pylist()
    if len(set(ids)) < len(ids):
        return None
    columns = {
        "post_id": ids,
        "author_id": [STAND_IN_AUTHOR + each for each in ids],
        "lang": lone_languages(posts["text"]),
    }
    for name, values in columns.items():
        posts[name] = pd.array(values, "str")
    order = np.argsort(ids)
    authors = pd.DataFrame({name: posts[name].array.take(order) for name in ("author_id", "lang")} | {"reason": None})
    return Corpus(posts, authors, np.argsort(order), identified=True)


def corpus_of_texts(texts: list[str], sizes: list[int] | None) -> Corpus:
    """A corpus in the given order, with every copy and without languages. A text on its own is never a repost."""
    owners = np.arange(len(texts)) if sizes is None else np.repeat(np.arange(len(sizes)), sizes)
    posts = posts_table(
        {"post_id": pa.array(np.arange(len(texts))), "author_id": pa.array(owners), "text": _column(texts)}
    )
    ids = pa.array(np.arange(len(texts if sizes is None else sizes))).cast(TEXT).to_pandas()
    authors = pd.DataFrame({"author_id": ids, "lang": pd.Series(dtype="str"), "reason": None})
    return Corpus(posts.assign(is_repost=False) if sizes is None else posts, authors, owners, identified=True)
