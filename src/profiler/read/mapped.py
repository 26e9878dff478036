"""Read a file through a format's mapping of fields."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import COLUMNS, LABEL_PREFIX, TEXT
from profiler.errors import ProfilerError, listed
from profiler.plugins.options import resolve
from profiler.read import tables
from profiler.read.column_choice import ColumnChoice
from profiler.read.fields import DELETED, FIRST_ID, FRAME_ROWS, VERSION, Columns, Fields
from profiler.read.formats.generic import USUAL_NAMES
from profiler.read.ids import ID_COLUMNS, mark_rounded
from profiler.read.json_fields import NOTICE, json_columns, post_records
from profiler.read.json_records import SUFFIXES, is_json, keys_in, top_keys
from profiler.read.printed import with_printed_objects
from profiler.read.sources import Reading, Source
from profiler.read.tables import plain_name
from profiler.read.values import as_text, matching_names, null_where, stated
from profiler.support.arrays import Array
from profiler.support.parallel import ahead

DATA_SUFFIXES = (*SUFFIXES, *tables.EXCEL, *tables.PARQUET, *tables.DELIMITED)

_KEPT = {*COLUMNS, "url", FIRST_ID, VERSION, DELETED}
_TOTALS = r"^\s*(grand |sub)?(totals?|sum|mean|average)\W*$"
_names: WeakKeyDictionary[Source, list[str]] = WeakKeyDictionary()


def _in_json(source: Source) -> bool:
    return source.suffix not in (*tables.EXCEL, *tables.PARQUET) and is_json(source)


def _expected(source: Source) -> set[str]:
    return {plain_name(name) for name in [*" ".join(USUAL_NAMES.values()).split(), *source.reading.columns.values()]}


def names_in(source: Source) -> list[str]:
    """A table's column names, or the keys of a JSON file."""
    if source not in _names:
        _names[source] = keys_in(source) if _in_json(source) else tables.column_names(source, _expected(source))
    return _names[source]


def has_title(source: Source) -> bool:
    """Whether it is delimited text whose first line is not its header."""
    delimited = source.suffix not in tables.PARQUET and not _in_json(source)
    return delimited and tables.delimited_header(source, _expected(source))[1].number != 0


def _spelled(name: str) -> str:
    return name if name.endswith(("{", "[")) else plain_name(name)


@lru_cache(maxsize=64)
def _spellings(names: tuple[str, ...]) -> set[str]:
    return {*map(plain_name, names), *map(_spelled, names)}


@cache
def _mark(mark: str) -> set[str]:
    return set(map(_spelled, mark.split()))


def _marked(fields: Fields, names: Iterable[str], source: Source) -> bool:
    found = _spellings(tuple(names))
    if "text" in fields.marks and (text := source.reading.columns.get("text")):
        return not found.isdisjoint([plain_name(text), plain_name(text.split(".")[-1])])
    return any(_mark(mark) <= found for mark in fields.marks)


def has_marks(fields: Fields, source: Source) -> bool:
    """Whether a file is in the format that `fields` describes."""
    return source.suffix in DATA_SUFFIXES and _marked(fields, names_in(source), source)


def read_mapped(fields: Fields, source: Source) -> Iterator[pa.Table]:
    """Batches with the mapped columns, and label columns under `LABEL_PREFIX`."""
    paths = {name: each.split() for name, each in fields.paths.items()}
    paths |= {name: [theirs] for name, theirs in source.reading.columns.items()}
    in_json, unseen, choice = _in_json(source), dict(source.reading.columns), ColumnChoice(source.reading)
    by_plain_name, typed = fields.open_ended or not in_json, in_json or source.suffix in tables.PARQUET
    batches = _json_batches(fields, source, paths) if in_json else _table_batches(fields, source)
    for found, lines in ahead(batches, 3):
        notices = found.pop(NOTICE, None) if in_json else None
        if by_plain_name:
            found = with_printed_objects(found, [path for each in paths.values() for path in each])
        chosen, guesses = _present(paths, found, by_plain_name), {}
        if fields.open_ended:
            chosen = choice.narrow(chosen, found)
            guesses = choice.guess(chosen, found)
        unseen = {name: theirs for name, theirs in unseen.items() if not chosen[name]}
        used = {path for name, each in chosen.items() if name in COLUMNS for path in each}
        chosen |= {name: [path] for name, path in guesses.items()}  # A guessed column stays a label as well.
        files = np.searchsorted(source.first_lines, lines, "right")
        columns = {
            name: _first(name, [found[path] for path in each], typed, files) for name, each in chosen.items() if each
        }
        columns.setdefault("text", pa.nulls(len(lines), TEXT))
        asked = matching_names(found, source.reading.labels)
        labels = [name for name in found if name in asked or (by_plain_name and name not in used)]
        columns |= {LABEL_PREFIX + name: as_text(found[name]) for name in labels}
        if fields.adjust:
            resolve(fields.adjust)(columns, source)
        if fields.open_ended:
            choice.report_unused(labels, columns)
        if by_plain_name:
            _note_columns(source, chosen, columns)
        if FRAME_ROWS in source.reading.labels:
            columns[LABEL_PREFIX + FRAME_ROWS] = pa.array(lines).cast(TEXT)
        kept = {name: column for name, column in columns.items() if name in _KEPT or name.startswith(LABEL_PREFIX)}
        yield pa.table(kept).filter(_are_posts(source, columns, notices, lines))
    if unseen:
        seen = listed((name.rstrip("{[") for name in names_in(source)), 30)
        raise ProfilerError(
            f"{source.name} has no column '{next(iter(unseen.values()))}' for --column. It has: {seen}."
        )


def _present(paths: dict[str, list[str]], found: Columns, by_plain_name: bool) -> dict[str, list[str]]:
    """Of each field's paths, those that the batch has, as it spells them."""
    spelled = {plain_name(name): name for name in reversed(found)} if by_plain_name else {}
    return {
        name: list(dict.fromkeys(filter(None, (p if p in found else spelled.get(plain_name(p)) for p in each))))
        for name, each in paths.items()
    }


def _note_columns(source: Source, chosen: dict[str, list[str]], columns: Columns) -> None:
    for name in COLUMNS:
        by_kind = chosen.get("kind", []) if name == "is_repost" and name in columns else []
        if paths := chosen.get(name) or by_kind:
            known = source.reading.columns_read.setdefault(name, [])
            known += [path for path in paths if path not in known]


def _table_batches(fields: Fields, source: Source) -> Iterator[tuple[Columns, Array]]:
    return tables.table_columns(source, _expected(source), lambda names: _marked(fields, names, source))


def _json_batches(fields: Fields, source: Source, paths: dict[str, list[str]]) -> Iterator[tuple[Columns, Array]]:
    wanted = list(dict.fromkeys(path for each in paths.values() for path in each))
    if not fields.open_ended:
        labels = list(source.reading.labels)
        if not set(labels) <= {name.rstrip("{[") for name in names_in(source)}:  # A pattern, or another letter case.
            labels = matching_names(_post_keys(fields, source), labels)
        return json_columns(source, fields, wanted, labels)
    keys = [key for key in _post_keys(fields, source) if key not in fields.envelopes]
    return json_columns(source, fields, [path for path in wanted if "." in path and path.split(".")[0] in keys], keys)


def _post_keys(fields: Fields, source: Source) -> list[str]:
    unreported = replace(source, reading=Reading())  # Bad records are reported when they are read for their posts.
    return top_keys(source, fields.envelopes, post_records(unreported, fields))


def _first(name: str, candidates: list[pa.Array], typed: bool, files: Array) -> pa.Array:
    """In each row, the first candidate that has a value. `files` has a number for each row's file."""
    if name != "text" and typed and not candidates[0].null_count:
        candidates = candidates[:1]
    if name in ID_COLUMNS:
        candidates = [
            each if typed and pa.types.is_large_string(each.type) else mark_rounded(each, files) for each in candidates
        ]
    first, *others = candidates
    if not others:
        return first
    if name == "text":
        texts = list(map(as_text, candidates))
        return pc.coalesce(*(null_where(text, pc.equal(pc.binary_length(text), 0)) for text in texts[:-1]), texts[-1])
    return pc.coalesce(
        *(candidates if all(each.type == first.type != TEXT for each in others) else map(stated, candidates))
    )


def _are_posts(source: Source, columns: Columns, notices: pa.Array | None, lines: Array) -> Array:
    """A mask of the rows that are posts. Those that are neither posts nor known notices are reported."""

    def mask(column: pa.Array | None) -> Array:
        return np.zeros(len(lines), bool) if column is None else column.fill_null(False).to_numpy(zero_copy_only=False)

    def any_of(names: Iterable[str]) -> Array:
        return np.any(
            [mask(None), *(mask(stated(columns[name]).is_valid()) for name in names if name in columns)], axis=0
        )

    posts = mask(pc.greater(pc.binary_length(as_text(columns["text"])), 0))
    if not posts.all():
        # A picture is a post without text. A row of totals is not, and has no time or author where the others do.
        signs = (
            ["created_at"] if "created_at" in columns else [name for name in ("author_id", "handle") if name in columns]
        )
        blank = mask(columns["text"].is_valid()) | (source.suffix in tables.PARQUET)
        if signs:
            likely = any_of(signs)
        else:
            named = as_text(columns.get("post_id", columns["text"]))
            likely = ~mask(pc.match_substring_regex(named, _TOTALS, ignore_case=True))
        posts = posts | any_of(["repost_of_id"]) | mask(columns.get(DELETED)) | (blank & likely)
    passed = mask(columns.get("skip"))
    for line in lines[~posts & ~passed & ~mask(notices)]:
        source.skip(int(line), "a record without text, so not a post")
    return posts & ~passed
