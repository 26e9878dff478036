"""Take fields out of JSON records. Only those that a format names are built, which is where the speed comes from."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import compress, count, islice
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from profiler.plugins.options import resolve
from profiler.read.fields import Columns, Fields
from profiler.read.json_records import Records, records
from profiler.read.sources import Source
from profiler.read.values import joined, to_array, without_surrogates
from profiler.support.arrays import Array

NOTICE, _LINE = "(notice)", "(line)"
BLOCKS_IN_A_BATCH = 128

_STEP = re.compile(r"([^.\[]+)(?:\[([^\]]*)\])?")
Steps = tuple[tuple[str, str], ...]  # Each a key, and what selects from a list under it.
_FAULTS = (ValueError, msgspec.MsgspecError, RecursionError)


@dataclass
class _Wanted:
    """The wanted part of a JSON value."""

    children: dict[str, "_Wanted"] = field(default_factory=dict)

    def at(self, path: str) -> "_Wanted":
        node = self
        for key, selector in _STEP.findall(path):
            node = node.children.setdefault(key, _Wanted())
            if "=" in selector:
                node.at(selector.partition("=")[0])
        return node

    def type(self) -> Any:
        """What msgspec should decode it as. Anything may stand where an object is expected, and then holds nothing."""
        if not self.children:
            return Any
        struct = self.struct()
        return struct | list[struct | str | int | None] | str | float | bool | None  # type: ignore[valid-type]

    def struct(self) -> Any:
        fields = [(_attribute(key), child.type(), None) for key, child in self.children.items()]
        return msgspec.defstruct("Record", fields, rename={_attribute(key): key for key in self.children}, gc=False)


@cache
def _attribute(key: str) -> str:
    return f"k{key.encode().hex()}"


def _get(values: Iterable[Any], key: str) -> list[Any]:
    name = _attribute(key)
    try:
        return list(map(attrgetter(name), values))
    except AttributeError:
        return [getattr(value, name, None) for value in values]


def _transposed(values: list[Any]) -> dict[str, Sequence[Any]]:
    """Every attribute's values, if these are records of one type. That is faster than `_get` for each."""
    if len(set(map(type, values))) != 1 or not isinstance(values[0], msgspec.Struct):
        return {}
    return dict(zip(values[0].__struct_fields__, zip(*map(msgspec.structs.astuple, values), strict=True), strict=True))


def _select(lists: Sequence[Any], selector: str) -> list[Any]:
    """From each list its first item, or with a selector such as `type=quoted` the first that matches. Else None."""
    key, _, wanted = selector.partition("=")
    name, selected = _attribute(key), [None] * len(lists)
    for row, items in enumerate(lists):
        for item in items if type(items) is list else ():
            if not wanted or getattr(item, name, None) == wanted:
                selected[row] = item
                break
    return selected


class _PathReader:
    """Follows paths through a batch of posts, a step at a time for all, leaving behind those without a value."""

    def __init__(self, posts: list[Any]) -> None:
        self.size = len(posts)
        self.reached: dict[Steps, tuple[list[Any], Array | None]] = {(): (posts, None)}
        self.fields: dict[Steps, dict[str, Sequence[Any]]] = {}

    def _values(self, steps: Steps) -> tuple[Sequence[Any], Array | None]:
        """The values at the end of the steps, and their posts' rows unless every post got there."""
        parents, rows = self._holders(steps[:-1])
        if steps[:-1] not in self.fields:
            self.fields[steps[:-1]] = _transposed(parents)
        key, selector = steps[-1]
        values = self.fields[steps[:-1]].get(_attribute(key)) or _get(parents, key)
        return _select(values, selector) if selector and any(values) else values, rows

    def _holders(self, steps: Steps) -> tuple[list[Any], Array | None]:
        if steps not in self.reached:
            values, rows = self._values(steps)
            holders = list(filter(None, values))
            if len(holders) < len(values):
                kept = np.fromiter(compress(count(), values), np.int64, len(holders))
                rows = kept if rows is None else rows[kept]
            self.reached[steps] = holders, rows
        return self.reached[steps]

    def column(self, steps: Steps) -> pa.Array | None:
        """Each post's value, or None if no post has one."""
        values, rows = self._values(steps)
        if not values or (values[0] is None and values.count(None) == len(values)):
            return None
        array = to_array(values)
        if array.null_count == len(array):
            return None
        if rows is None:
            return array
        places = np.full(self.size, -1)
        places[rows] = np.arange(len(rows))
        return array.take(pa.array(places, mask=places < 0))

    def has(self, key: str) -> Array:
        """A mask of the posts that have something under a key."""
        rows = self._holders(((key, ""),))[1]
        return np.ones(self.size, bool) if rows is None else np.bincount(rows, minlength=self.size) > 0


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _within(values: list[Any], path: str) -> list[Any]:
    for key in path.split(".") if path else ():
        values = [item for value in _get(values, key) for item in _items(value)]
    return values


def _fill_in(fields: Fields, record: Any, posts: list[Any]) -> None:
    """Put the entries of a page's look-up lists where its posts refer to them: by `{"id": …}`, or by `<key>_id`."""
    for source, key in fields.includes.items():
        entries = _within([record], source)
        known = dict(zip(map(str, _get(entries, "id")), entries, strict=True))
        if not known:
            continue
        for post, held, named in zip(posts, _get(posts, key), _get(posts, f"{key}_id"), strict=True):
            if isinstance(held, list):
                filled = [
                    _completed(stub, known.get(str(id_))) for stub, id_ in zip(held, _get(held, "id"), strict=True)
                ]
                setattr(post, _attribute(key), filled)
            elif held is None and isinstance(post, msgspec.Struct):
                setattr(post, _attribute(key), known.get(str(named)))


def _completed(stub: Any, entry: Any) -> Any:
    if isinstance(stub, msgspec.Struct) and entry is not None:
        for name in stub.__struct_fields__:
            if getattr(stub, name) is None:
                setattr(stub, name, getattr(entry, name))
    return stub


def _record_type(fields: Fields, paths: Iterable[str], flat: Iterable[str]) -> Any:
    post = _Wanted({key: _Wanted() for key in flat})
    for path in [*paths, *(f"{key}{ending}" for key in fields.includes.values() for ending in (".id", "_id"))]:
        post.at(path)
    record = _Wanted(dict(post.children) | {key: _Wanted() for key in fields.notices if key not in post.children})
    record.children |= dict.fromkeys(fields.envelopes, post)
    for source, key in fields.includes.items():
        record.at(source).children = post.at(key).children
    return record.struct()


def _decode(
    decoder: msgspec.json.Decoder[Any], raw: Sequence[bytes], lines: Array, source: Source
) -> tuple[list[Any], Array]:
    decoded: list[Any] = []
    kept, pending = np.ones(len(raw), bool), map(decoder.decode, raw)
    while len(decoded) < len(raw):
        try:
            decoded.extend(pending)
        except _FAULTS:
            row = len(decoded)
            decoded.append(_decode_leniently(decoder, raw[row], source, lines[row]))
            kept[row] = decoded[row] is not None
    return decoded if kept.all() else [record for record in decoded if record is not None], lines[kept]


def _decode_leniently(decoder: msgspec.json.Decoder[Any], raw: bytes, source: Source, line: int) -> Any:
    """A record with the lone surrogates or NaN that Python writes and strict JSON forbids, or else None."""
    raw = raw.strip(b" \t\r\n,").removeprefix(b"\xef\xbb\xbf")
    if not raw:
        return None
    try:
        value = json.loads(raw.decode(), parse_constant=lambda _: None, strict=False)
        return decoder.decode(without_surrogates(json.dumps(value, ensure_ascii=False)))
    except RecursionError:
        cause = "it is nested too deeply"
    except msgspec.ValidationError as error:
        cause = f"not a post ({error})"
    except _FAULTS as error:
        cause = f"cut or malformed JSON ({getattr(error, 'msg', error)})"
    source.skip(line, cause)
    return None


def _open_envelopes(fields: Fields, decoded: list[Any], lines: Array) -> tuple[list[Any], Array]:
    for key in fields.envelopes:
        held = _get(decoded, key)
        if held.count(None) == len(held):
            continue
        # A post may have a field of an envelope's name, but then it holds plain values.
        pages = [_items(value) if isinstance(value, list | msgspec.Struct) else None for value in held]
        for record, posts in zip(decoded, pages, strict=True):
            if posts and fields.includes:
                _fill_in(fields, record, posts)
        opened = [[record] if posts is None else posts for record, posts in zip(decoded, pages, strict=True)]
        decoded, lines = [post for posts in opened for post in posts], np.repeat(lines, list(map(len, opened)))
    return decoded, lines


def post_records(source: Source, fields: Fields) -> Iterator[Records]:
    """A file's records, or for a format that unpacks them, the posts that were in them."""
    for raw, lines in records(source):
        if fields.unpack:
            decoded, lines = _decode(msgspec.json.Decoder(), raw, lines, source)
            posts = [_unpacked(fields, record, source, line) for record, line in zip(decoded, lines, strict=True)]
            raw, lines = [post for each in posts for post in each], np.repeat(lines, list(map(len, posts)))
        yield raw, lines


def _unpacked(fields: Fields, record: Any, source: Source, line: int) -> list[bytes]:
    try:
        return list(map(msgspec.json.encode, resolve(fields.unpack or "")(record)))
    except RecursionError:
        source.skip(line, "it is nested too deeply")
        return []


def _includes_beside(source: Source, fields: Fields, decoder: msgspec.json.Decoder[Any]) -> Any:
    """A record that holds the look-up lists of the file beside this one, or None."""
    mine, theirs = fields.includes_file or ("", "")
    if not (mine and source.stem.startswith(mine) and (file := source.beside(theirs + source.stem.removeprefix(mine)))):
        return None
    return _decode_leniently(decoder, f'{{"includes": {"".join(file.text_blocks())}}}'.encode(), file, 1)


def json_columns(
    source: Source, fields: Fields, paths: Sequence[str], flat: Sequence[str]
) -> Iterator[tuple[Columns, Array]]:
    """Batches of the values at `paths` and under the top-level keys `flat`, with each post's line.

    A path that has no value in a batch has no column. `NOTICE` marks the records that have one of the format's.
    """
    decoder = msgspec.json.Decoder(_record_type(fields, paths, flat))
    steps = {path: tuple(_STEP.findall(path)) for path in paths} | {
        key: ((key, ""),) for key in flat if key not in paths
    }

    def tables() -> Iterator[pa.Table]:
        includes = _includes_beside(source, fields, decoder)
        for raw, lines in post_records(source, fields):
            posts, lines = _open_envelopes(fields, *_decode(decoder, raw, lines, source))
            if includes is not None:
                _fill_in(fields, includes, posts)
            reader = _PathReader(posts)
            columns = {path: column for path in steps if (column := reader.column(steps[path])) is not None}
            if fields.notices:
                columns[NOTICE] = np.any([reader.has(key) for key in fields.notices], axis=0)
            yield pa.table(columns | {_LINE: lines})

    # Blocks are small, so that their objects stay in the processor's cache. What follows is faster on large batches.
    blocks = filter(len, tables())
    while batch := joined(list(islice(blocks, BLOCKS_IN_A_BATCH))):
        lines = batch.pop(_LINE).to_numpy()
        yield batch, lines
