"""From what a reader yields for one file to a posts table with exact ids, UTC times and label columns."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.languages import language_codes
from profiler.corpus.posts import COLUMNS, LABEL_PREFIX, TEXT, TIME, holds, posts_table
from profiler.errors import counted
from profiler.read.fields import DELETED, EDIT_COLUMNS, FIRST_ID, LATEST_ID, VERSION, Columns
from profiler.read.ids import ID_COLUMNS, exact_ids, id_in_link
from profiler.read.repairs import repaired
from profiler.read.times import UnclearDates, read_times, shown_order
from profiler.read.values import among, as_text, counts, flags, joined, null_where, stated, to_arrow, trimmed
from profiler.support.parallel import in_parallel

logger = logging.getLogger(__name__)

CHUNK_ROWS = 50_000
_INSTEAD = {"post_id": "made-up ids stand in", "author_id": "handles, or else made-up ids, stand in"}


def tidy(
    batches: Iterable[pd.DataFrame | pa.Table], where: str, *, twitter: bool, date_order: str | None
) -> Iterator[pd.DataFrame]:
    """Chunks of the posts table, then label columns under `LABEL_PREFIX`. Missing ids are null."""
    held: list[pa.Table] = []
    rows, enough = 0, CHUNK_ROWS
    for table in chain((each for each in map(to_arrow, batches) if len(each)), [None]):
        if table is not None:
            held, rows = [*held, table], rows + len(table)
        if held and (table is None or rows >= enough):
            found = joined(held)
            date_order = date_order or shown_order(found[name] for name in found if COLUMNS.get(name) == TIME)
            try:
                chunk = _tidied(found, where, twitter, date_order)
            except UnclearDates:
                if table is None:
                    raise
                enough *= 2  # A later date may show the order.
                continue
            held, rows, enough, found = [], 0, CHUNK_ROWS, {}
            yield chunk


def _tidied(found: Columns, where: str, twitter: bool, date_order: str | None) -> pd.DataFrame:
    names = [name for name in COLUMNS if name in found and name not in ID_COLUMNS]
    typed = in_parallel(lambda name: _typed(name, found[name], where, twitter, date_order), names, "Reading")
    columns = dict(zip(names, typed, strict=True)) | _ids(found, where)
    if "repost_of_id" in found:  # Even a ruined id says that the row is a repost.
        named = _other_post(stated(found["repost_of_id"])).is_valid()
        columns["is_repost"] = pc.or_(columns["is_repost"].fill_null(False), named) if "is_repost" in columns else named
    edits = _edits(found, columns)
    posts = posts_table(columns, twitter=twitter)
    posts["lang"] = language_codes(posts["lang"])
    labels = {
        LABEL_PREFIX + name.removeprefix(LABEL_PREFIX): trimmed(column)
        for name, column in found.items()
        if name not in COLUMNS and name not in ("url", FIRST_ID, *EDIT_COLUMNS)
    } | edits
    return pd.concat([posts, pa.table(labels).to_pandas()], axis=1) if labels else posts


def _one_person(names: pa.Array) -> pa.Array:
    """Authors' names or ids, and null for the words that stand for any account that is gone."""
    return null_where(names, among(names, "[deleted]", "[removed]", "None", "nan", "NA", "NULL", "null"))


def _edits(found: Columns, columns: Columns) -> Columns:
    """`EDIT_COLUMNS`, where there is a use for them. An edited post goes under its first id until it is collapsed."""
    edits = {name: found[name] for name in (VERSION, DELETED) if name in found}
    if FIRST_ID in found and "post_id" in columns:
        ids, first = columns["post_id"], exact_ids(found[FIRST_ID])[0]
        if (edited := pc.not_equal(ids, first).fill_null(False)).true_count:
            columns["post_id"] = pc.if_else(edited, first, ids)
            edits[VERSION] = edits[LATEST_ID] = null_where(ids, pc.invert(edited))
    if VERSION in edits:
        edits[VERSION] = pc.utf8_lpad(stated(edits[VERSION]), 20, "0")  # So that numbers sort as text.
    return edits


def _other_post(ids: pa.Array) -> pa.Array:
    """An id of another post, where tools write 0, -1 or False for none."""
    return null_where(ids, among(ids, "0", "0.0", "-1", "False", "false", "FALSE"))


def _ids(found: Columns, where: str) -> Columns:
    columns = {}
    for name in (name for name in ID_COLUMNS if name in found):
        ids, ruined = exact_ids(found[name])
        if name == "post_id" and "url" in found and ids.null_count:
            ids = pc.coalesce(ids, id_in_link(found["url"]))
        if lost := pc.sum(pc.and_(ruined, ids.is_null())).as_py():
            instead = _INSTEAD.get(name, "they are left empty")
            logger.warning(
                "%s: a spreadsheet or a float rounded %s in %s, so %s.", where, counted(lost, "id"), name, instead
            )
        columns[name] = ids if name in _INSTEAD else _other_post(ids)
    if "author_id" in columns:
        columns["author_id"] = _one_person(columns["author_id"])
    if "post_id" not in columns and "url" in found:
        columns["post_id"] = id_in_link(found["url"])
    return columns


def clean_text(cells: pa.Array, twitter: bool = True) -> pa.Array:
    """Posts' texts, repaired and without null characters."""
    text = repaired(as_text(cells)) if twitter else as_text(cells)
    return pc.replace_substring(text, "\0", "") if holds(text, "\0").true_count else text


def _typed(name: str, cells: pa.Array, where: str, twitter: bool, date_order: str | None) -> pa.Array:
    kind = COLUMNS[name]
    if name == "text":
        return clean_text(cells, twitter)
    if name == "handle":
        return _one_person(pc.utf8_ltrim(trimmed(repaired(as_text(cells))), "@"))
    if kind == TEXT:
        return pc.utf8_ltrim(trimmed(cells), "@")
    if kind == pa.bool_():
        return flags(cells)
    column = read_times(cells, date_order, where) if kind == TIME else counts(cells)
    if column.null_count == cells.null_count:
        return column
    unread = stated(cells).filter(column.is_null()).drop_null()
    if len(unread := unread.filter(pc.invert(among(unread, "-1", "-2")))):  # How Mastodon hides a count.
        logger.warning(
            "%s: %s in %s could not be read, such as '%.60s'.", where, counted(len(unread), "value"), name, unread[0]
        )
    return column
