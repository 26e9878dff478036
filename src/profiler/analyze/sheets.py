"""The sheet of a random sample for the user to code, and their codes from it."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from profiler.analyze.variables import JOINER, Variable
from profiler.corpus.corpus import Corpus
from profiler.corpus.truth import numbers_of, respelt, without_missing
from profiler.errors import ProfilerError, listed
from profiler.read.ids import exact_ids, mark_rounded
from profiler.read.side_tables import one_source
from profiler.read.sources import Reading
from profiler.read.tables import find_column, plain_name, table_columns
from profiler.read.values import trimmed
from profiler.support.arrays import Array

KEY = "key"  # A hash of the id that starts with a letter. A spreadsheet rounds a long id, and leaves this alone.
NO_LABELS = "none"
SHOWN_POSTS = 25  # Of an author.
MOST_CHARACTERS = 30_000  # A cell of Excel holds a few more.


def _hashes(ids: pd.Series) -> Array:
    return pd.util.hash_array(ids.to_numpy(object), categorize=False)


def keys_of(corpus: Corpus, per_author: bool) -> Array:
    """For each post, a number that stands for it, or for its author, whatever the order of the input."""
    if not per_author:
        return _hashes(corpus.posts["post_id"])
    ids = corpus.authors["author_id"]  # In PAN input, one id may be in two languages.
    return _hashes(ids.mask(ids.duplicated(keep=False), ids + "/" + corpus.authors["lang"]))[corpus.post_authors]


def lots(keys: Array, seed: int) -> Array:
    """A random number for each key. A sample takes the lowest, so a larger one starts with the smaller."""
    return pd.util.hash_array(keys ^ pd.util.hash_array(np.array([seed % 2**63])))


def sample_sheet(corpus: Corpus, rows: Array, keys: Array, per_author: bool, measure: str) -> pd.DataFrame:
    """The sheet for these posts, or for their authors. It does not show the model's answers."""
    posts = corpus.posts.take(rows).reset_index(drop=True)
    sheet = posts[["author_id", "handle"] if per_author else ["post_id", "author_id", "text"]].dropna(axis=1, how="all")
    if per_author:
        theirs = corpus.posts[np.isin(corpus.post_authors, corpus.post_authors[rows])]
        theirs = theirs.iloc[np.lexsort([_hashes(theirs["post_id"]), theirs["is_repost"]])]
        texts = theirs["text"].mask(theirs["is_repost"], "RT: " + theirs["text"])
        shown = texts.groupby(corpus.post_authors[theirs.index]).agg(lambda each: "\n\n".join(each[:SHOWN_POSTS]))
        sheet["text"] = shown[corpus.post_authors[rows]].astype("str").array
    sheet["text"] = sheet["text"].str[:MOST_CHARACTERS]
    sheet.insert(0, KEY, [f"k{key:016x}" for key in keys[rows]])
    sheet[measure] = pd.Series(None, sheet.index, "str")
    return sheet


def _cells(path: str, measure: str, id_name: str) -> pd.DataFrame:
    """The columns `key`, `id` and `code` of a sheet, with its lines as the index."""
    reading = Reading()
    source, parts = one_source(path, reading), []
    expected = set(map(plain_name, (KEY, id_name, measure)))
    for columns, lines in table_columns(source, expected, lambda names: bool(find_column(names, [measure]))):
        key, ids, code = (columns.get(find_column(columns, [name]) or "") for name in (KEY, id_name, measure))
        if code is None or (key is None and ids is None):
            raise ProfilerError(
                f"{path} needs the columns {measure} and {KEY} or {id_name}. It has: {listed(columns, 9)}."
            )
        nothing = pa.nulls(len(lines), pa.large_string())
        table = {
            KEY: nothing if key is None else trimmed(key),
            "id": nothing if ids is None else exact_ids(mark_rounded(ids))[0],
            "code": trimmed(code),
        }
        parts.append(pa.table(table).to_pandas().set_axis(lines))
    reading.skips.report()
    return pd.concat(parts) if parts else pd.DataFrame(columns=[KEY, "id", "code"], dtype="str")


def _codes(cells: pd.Series, measure: Variable, path: str) -> pd.Series:
    """Cells that were filled in, as numbers or as the measure spells its labels."""
    if not measure.labels:
        codes = numbers_of(cells)
        wrong, wanted = cells[codes.isna()], "a number"
    else:
        several = measure.kind == "labels"
        parts = cells.reset_index(drop=True)
        parts = parts.str.strip(" ,;").str.split(r"\s*[,;]\s*", regex=True).explode() if several else parts
        allowed = [*measure.labels, *[NO_LABELS] * several]
        labels = respelt(parts, allowed)
        wrong, wanted = cells.iloc[labels.index[~labels.isin(allowed)]], f"one of {listed(allowed, 30)}"
        codes = labels.groupby(level=0).agg(JOINER.join).set_axis(cells.index)
    if len(wrong):
        raise ProfilerError(f"{path}, line {wrong.index[0]}: '{wrong.iloc[0]}' is not {wanted}. Mend or empty it.")
    return codes


def read_codes(path: str, measure: Variable, per_author: bool) -> pd.Series:
    """Each row of a sheet by its key from `keys_of`: its code, or null if it was left empty."""
    id_name = "author_id" if per_author else "post_id"
    sheet = _cells(path, measure.name, id_name)
    cells = without_missing(sheet["code"], measure.labels + (NO_LABELS,) * (measure.kind == "labels"))
    filled = cells.notna() & (cells != "?")
    if not filled.any():
        raise ProfilerError(f"{path} has no codes yet. Fill in its column {measure.name}, and save it.")
    has_key = sheet[KEY].str.fullmatch("k[0-9a-f]{16}", re.I, na=False)
    if (lost := filled & ~has_key & sheet["id"].isna()).any():
        raise ProfilerError(
            f"{path}, line {lost.idxmax()}: the {id_name} is missing or was rounded. Keep the sample's column {KEY}."
        )
    keys = _hashes(sheet["id"].fillna(""))
    keys[has_key] = np.array([int(key[1:], 16) for key in sheet[KEY][has_key]], np.uint64)
    codes = _codes(cells[filled], measure, path).groupby(keys[filled])
    if (differ := codes.nunique() > 1).any():
        lines = listed(sheet.index[keys == differ.idxmax()])
        raise ProfilerError(f"{path} codes one {id_name} in two ways, on lines {lines}. Keep one of them.")
    return codes.first().reindex(np.unique(keys))
