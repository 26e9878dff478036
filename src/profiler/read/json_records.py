"""Cut a JSON file into records: its lines, or the outermost objects of an array or of indented JSON."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence

import msgspec
import numpy as np

from profiler.read.json_objects import cut_objects
from profiler.read.sources import MOST_RECORD_BYTES, Source
from profiler.support.arrays import Array
from profiler.support.files import DAMAGE
from profiler.support.parallel import ahead

BLOCK_BYTES = 2**19
MOST_KEYS = 2000
SUFFIXES = (".json", ".jsonl", ".ndjson")
Records = tuple[Sequence[bytes], Array]  # With the line on which each starts.

_DOCUMENT = re.compile(r"\s*(window\.[\w.]+\s*=\s*)?\[\s*[{\]]|\s*\{[ \t]*[\r\n]")
_KEY = re.compile(r'"([\w$][\w$ .:/-]{0,99})"\s*:\s*([{\[]?)')


def is_json(source: Source) -> bool:
    """Whether a file holds JSON, whatever its name."""
    if source.suffix in SUFFIXES or is_document(source):
        return True
    lines = [line for line in source.head_text[: 2**16].split("\n") if line.strip()]
    return 2 * sum(line[:2] == '{"' for line in lines) > len(lines)


def is_document(source: Source) -> bool:
    """Whether its records are in an array or are indented, and not one to a line."""
    return bool(_DOCUMENT.match(source.head_text))


def keys_in(source: Source) -> list[str]:
    """The keys near the start of a file, at any depth. One that holds an object or a list ends in its bracket."""
    return list(map("".join, dict.fromkeys(_KEY.findall(source.head_text))))


def top_keys(source: Source, envelopes: Sequence[str], batches: Iterable[Records]) -> list[str]:
    """The keys of the posts in these records. A label may first turn up in the last, so all are looked at."""
    decoder = msgspec.json.Decoder(dict[str, msgspec.Raw])
    keys: dict[str, object] = {}
    for raw, _ in batches:
        for record in raw:
            try:
                keys |= (fields := decoder.decode(record))
                for key in () if fields.keys().isdisjoint(envelopes) else fields.keys() & envelopes:
                    posts = msgspec.json.decode(fields[key], type=list[dict[str, msgspec.Raw]] | dict[str, msgspec.Raw])
                    for post in posts if isinstance(posts, list) else [posts]:
                        keys |= post
            except (ValueError, msgspec.MsgspecError, RecursionError):
                continue  # Reported when the record is read.
    return [key for key in keys if not re.search(r'["\\\x00-\x1f]', key)][:MOST_KEYS] or [
        key.rstrip("{[") for key in keys_in(source)
    ]


def records(source: Source) -> Iterator[Records]:
    """Every record, in batches. A file that breaks off gives what it has, and the break is reported."""
    cut = cut_objects if is_document(source) else _lines
    line, rest = 1, b""
    blocks = source.blocks(BLOCK_BYTES)
    try:
        for block in ahead(blocks) if source.compression else blocks:
            if len(rest) > MOST_RECORD_BYTES:
                raise source.too_long(line)
            found, starts, rest, passed = cut(rest, block)
            yield found, starts + line
            line += passed
    except DAMAGE as error:
        source.skip(0, f"the rest of the file is damaged ({error})")
    if len(rest) > MOST_RECORD_BYTES:
        raise source.too_long(line)
    yield [rest], np.array([line])


def _lines(rest: bytes, block: bytes) -> tuple[Sequence[bytes], Array, bytes, int]:
    lines = io.BytesIO(block).readlines() or [b""]  # Several times faster than `split`.
    lines[0] = rest + lines[0]
    rest = b"" if lines[-1].endswith(b"\n") else lines.pop()
    return lines, np.arange(len(lines)), rest, len(lines)
