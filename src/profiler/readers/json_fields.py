"""Take fields out of JSON records. Only those that a format names are built, which is where the speed comes from."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from profiler.arrays import Array
from profiler.readers.fields import Columns, Fields
from profiler.readers.json_records import records
from profiler.readers.sources import Source
from profiler.readers.values import to_array

NOTICE = "(notice)"

_STEP = re.compile(r"([^.\[]+)(?:\[([^\]]*)\])?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_FAULTS = (ValueError, msgspec.MsgspecError, RecursionError)


@dataclass
class _Node:
    """The wanted part of a JSON value."""

    children: dict[str, "_Node"] = field(default_factory=dict)

    def at(self, path: str) -> "_Node":
        node = self
        for key, selector in _STEP.findall(path):
            node = node.children.setdefault(key, _Node())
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


def _attribute(key: str) -> str:
    return f"k{key.encode().hex()}"


def _get(values: Iterable[Any], key: str) -> list[Any]:
    name = _attribute(key)
    try:
        return list(map(attrgetter(name), values))
    except AttributeError:
        return [getattr(value, name, None) for value in values]


def _select(items: Any, selector: str) -> Any:
    if not isinstance(items, list):
        return None
    key, _, wanted = selector.partition("=")
    matching = (
        [item for item, value in zip(items, _get(items, key), strict=True) if value == wanted] if wanted else items
    )
    return matching[0] if matching else None


def _follow(path: str, found: dict[str, list[Any]]) -> list[Any]:
    """A path's value in each post. `found` keeps the values of the paths followed so far, from the empty one."""
    reached = ""
    for key, selector in _STEP.findall(path):
        parents, reached = found[reached], f"{reached}/{key}[{selector}]"
        if reached not in found:
            values = _get(parents, key) if any(parents) else []
            found[reached] = [value and _select(value, selector) for value in values] if selector else values
    return found[reached]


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
                filled = [_merged(stub, known.get(str(id_))) for stub, id_ in zip(held, _get(held, "id"), strict=True)]
                setattr(post, _attribute(key), filled)
            elif held is None and isinstance(post, msgspec.Struct):
                setattr(post, _attribute(key), known.get(str(named)))


def _merged(stub: Any, entry: Any) -> Any:
    if isinstance(stub, msgspec.Struct) and entry is not None:
        for name in stub.__struct_fields__:
            if getattr(stub, name) is None:
                setattr(stub, name, getattr(entry, name))
    return stub


def _record_type(fields: Fields, paths: Iterable[str], flat: Iterable[str]) -> Any:
    post = _Node({key: _Node() for key in flat})
    for path in [*paths, *(f"{key}{ending}" for key in fields.includes.values() for ending in (".id", "_id"))]:
        post.at(path)
    record = _Node(dict(post.children) | {key: _Node() for key in fields.notices if key not in post.children})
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
            decoded.append(_mended(decoder, raw[row], source, lines[row]))
            kept[row] = decoded[row] is not None
    return decoded if kept.all() else [record for record in decoded if record is not None], lines[kept]


def _mended(decoder: msgspec.json.Decoder[Any], raw: bytes, source: Source, line: int) -> Any:
    """A record with the lone surrogates or NaN that Python writes and strict JSON forbids, or else None."""
    raw = raw.strip(b" \t\r\n,").removeprefix(b"\xef\xbb\xbf")
    if not raw:
        return None
    try:
        value = json.loads(raw.decode(), parse_constant=lambda _: None, strict=False)
        return decoder.decode(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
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
        pages = [[record] if posts is None else posts for record, posts in zip(decoded, pages, strict=True)]
        decoded, lines = [post for posts in pages for post in posts], np.repeat(lines, list(map(len, pages)))
    return decoded, lines


def json_columns(
    source: Source, fields: Fields, paths: Sequence[str], flat: Sequence[str]
) -> Iterator[tuple[Columns, Array]]:
    """Batches of the values at `paths` and under the top-level keys `flat`, with each post's line.

    A path that has no value in a batch has no column. `NOTICE` marks the records that have one of the format's.
    """
    decoder = msgspec.json.Decoder(_record_type(fields, paths, flat))
    for raw, lines in records(source):
        posts, lines = _open_envelopes(fields, *_decode(decoder, raw, lines, source))
        found = {"": posts}
        values = {path: _follow(path, found) for path in paths} | {
            key: _get(posts, key) for key in flat if key not in paths
        }
        arrays = {path: to_array(each) for path, each in values.items() if each.count(None) < len(each)}
        columns = {path: array for path, array in arrays.items() if array.null_count < len(array)}
        notices = [to_array(each).is_valid() for key in fields.notices if any(each := _get(posts, key))]
        if notices:
            columns[NOTICE] = pa.array(np.any(notices, axis=0))
        if posts:
            yield columns, lines
