"""Find the files of an input, whether it is a file, a folder or a zip, and open them whatever their compression."""

import bisect
import bz2
import codecs
import errno
import gzip
import io
import json
import logging
import lzma
import os
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from profiler.errors import ProfilerError
from profiler.read.encodings import decode, is_another_script
from profiler.read.skips import Skips
from profiler.support.files import DAMAGE
from profiler.support.protection import protect

logger = logging.getLogger(__name__)

MOST_ZIP_MEMBERS = 200_000
# Posts compress 5 to 20 times. Past both of these limits a file is taken for a decompression bomb.
MOST_EXPANSION, EXPANSION_ALLOWANCE = 200, 64 * 2**20
MOST_RECORD_BYTES = 32 * 2**20
HEAD_BYTES = 2**20
JUDGED_BYTES = 2**16  # Of text that is not UTF-8, this much shows its script.
TEXT_BLOCK_BYTES = 2**19  # Small enough to stay in the processor's cache.

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": partial(pa.input_stream, compression="zstd"),
    ".zstd": partial(pa.input_stream, compression="zstd"),
}
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)


@dataclass(frozen=True)
class Reading:
    """What the user said about an input, and the count of what was skipped in it.

    Attributes:
        columns: The input's own name for a column of the posts table.
        labels: Fields to keep as labels in a platform's JSON, whose other fields are passed over.
        date_order: `dmy` or `mdy`, for dates such as 01/02/2023.
        columns_read: For each column of the posts table, the columns of the input's tables that it was read from.
    """

    skips: Skips = field(default_factory=Skips)
    columns: Mapping[str, str] = field(default_factory=dict)
    labels: tuple[str, ...] = ()
    date_order: str | None = None
    columns_read: dict[str, list[str]] = field(default_factory=dict)
    _said: set[str] = field(default_factory=set)

    def say(self, message: str) -> None:
        """Warn the user once, however many files and batches give cause."""
        if message not in self._said:
            self._said.add(message)
            logger.warning("%s", message)


@dataclass(frozen=True, eq=False)
class Source:
    """One file of an input, as a `Reader` gets it: its name, and its bytes or text whatever their compression.

    >>> def recognises(source: profiler.Source) -> bool:
    ...     return source.suffix == ".log" and source.head_text.startswith("chirp")

    Attributes:
        name: Its path, for messages.
        parts: Its path within the input.
        suffix, stem: Of its name without any compression suffix. The suffix is in lower case.
        siblings: Every file of the input, this one included.
        compression: Such as `.gz`, or empty.
        path: The file on disk, which for a member of a zip is the zip. Empty if it is only in memory.
        first_lines: Where small files were joined into this one, the line on which each starts.
    """

    name: str
    parts: tuple[str, ...]
    stem: str
    suffix: str
    siblings: list["Source"] = field(repr=False)
    reading: Reading
    _open: Callable[[], IO[bytes]]
    _size: int | None
    compression: str
    path: str = ""
    first_lines: Sequence[int] = (1,)

    @classmethod
    def of_bytes(cls, name: str, suffix: str, data: bytes, reading: Reading) -> "Source":
        """A file that is only in memory."""
        return cls(name, (name,), name, suffix, [], reading, partial(io.BytesIO, data), len(data), "")

    @property
    def in_zip(self) -> bool:
        """Whether it is read through an archive's one open file, which other processes cannot share."""
        return self.path.lower().endswith(".zip")

    @property
    def size(self) -> int:
        """Its size in bytes before any decompression of its own, or 0 if it is gone."""
        try:
            return os.path.getsize(self.path) if self._size is None else self._size  # noqa: PTH202 (pathlib is slow)
        except OSError:
            return 0

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, decompressed."""
        with self._open() as stored:
            if not self.compression:
                yield stored
                return
            with _DECOMPRESSORS[self.compression](stored) as stream:
                yield io.BufferedReader(_Stream(self._bounded(stream)), 2**16)

    def _bounded(self, stream: Any) -> Iterator[bytes]:
        read, stored, size = getattr(stream, "read1", stream.read), self.size, 0
        while chunk := read(2**16):
            check_expansion(self.name, stored, size := size + len(chunk))
            yield chunk

    def read(self, most: int) -> bytes:
        """All of the file's bytes. Raises `OSError` if there are more than `most`, or they are damaged."""
        chunks, size = [], 0
        try:
            with self.open() if self.compression else self._open() as stream:
                while size <= most and (chunk := stream.read(min(most + 1 - size, max(2**16, size)))):
                    chunks.append(chunk)
                    size += len(chunk)
        except DAMAGE as error:
            raise OSError(errno.EIO, getattr(error, "strerror", None) or f"damaged ({error})", self.name) from None
        if size > most:
            raise OSError(errno.EFBIG, f"it is over the limit of {most >> 20} MB", self.name)
        return b"".join(chunks)

    def blocks(self, size: int) -> Iterator[bytes]:
        """The bytes in blocks of about `size`, UTF-16 as UTF-8. A damaged file gives what it has, then raises."""
        to_utf8 = self._to_utf8()
        with self.open() as stream:
            read = getattr(stream, "read1", stream.read)  # Unlike `read`, it loses nothing when the rest is damaged.
            chunks, held = [], 0
            try:
                while chunk := read(size):
                    chunks.append(chunk)
                    if (held := held + len(chunk)) >= size:
                        yield to_utf8(b"".join(chunks))
                        chunks, held = [], 0
            except DAMAGE:
                yield to_utf8(b"".join(chunks))
                raise
            yield to_utf8(b"".join(chunks))

    def _to_utf8(self) -> Callable[[bytes], bytes]:
        encoding = json.detect_encoding(self.head)
        if encoding.startswith("utf-8"):
            return lambda block: block.removeprefix(codecs.BOM_UTF8)
        decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        return lambda block: decoder.decode(block).encode()

    def line_blocks(self) -> Iterator[bytes]:
        """The bytes in blocks of whole lines."""
        rest, line = bytearray(), 1
        for block in self.blocks(TEXT_BLOCK_BYTES):
            end = block.rfind(b"\n") + 1 or (self.ends_lines_with_returns and block.rfind(b"\r", 0, -1) + 1)
            if end:
                yield bytes(rest) + block[:end]
                rest, line = bytearray(), line + block.count(b"\n")
            rest += block[end:]
            if len(rest) > MOST_RECORD_BYTES:
                raise self.too_long(line)
        yield bytes(rest)

    def text_blocks(self) -> Iterator[str]:
        """The text in blocks of whole lines."""
        return map(self.decoded, self.line_blocks())

    def decoded(self, data: bytes) -> str:
        """Some of its lines as text."""
        try:
            return data.decode()
        except UnicodeDecodeError as error:
            start = data.rfind(b"\n", 0, error.start) + 1
        if is_another_script(data[start : start + JUDGED_BYTES]):
            raise ProfilerError(f"{self.name} is not UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
        return decode(data)

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        """The file's text, with its line ends as they are."""
        yield io.TextIOWrapper(io.BufferedReader(_Stream(map(str.encode, self.text_blocks()))), "utf-8", newline="")

    @cached_property
    def head_text(self) -> str:
        """`head` as text, to recognise a format by."""
        head = self._to_utf8()(self.head)
        return decode(head if len(self.head) < HEAD_BYTES else head.rstrip(bytes(range(128, 256))))  # No cut character.

    @cached_property
    def ends_lines_with_returns(self) -> bool:
        """Whether a carriage return alone ends its first line. Only then does one end any line."""
        return bool(re.match(r"[^\r\n]*\r+[^\r\n]", self.head_text))

    def beside(self, stem: str) -> "Source | None":
        """The file of the input that has this stem, in this one's folder."""
        place = bisect.bisect_left(
            self.siblings, (self.parts[:-1], stem), key=lambda each: (each.parts[:-1], each.stem)
        )
        found = self.siblings[place : place + 1]
        return next((each for each in found if (each.parts[:-1], each.stem) == (self.parts[:-1], stem)), None)

    @cached_property
    def head(self) -> bytes:
        """The first megabyte, or as much of it as is undamaged."""
        head = bytearray()
        with self.open() as stream:
            try:
                while len(head) < HEAD_BYTES and (chunk := stream.read(2**12)):
                    head += chunk
            except DAMAGE as error:
                if not head:
                    raise ProfilerError(f"{self.name} is damaged ({error}). Copy or download it again.") from None
        return bytes(head)

    def forget(self) -> None:
        """Let go of `head`, once the file has been read."""
        vars(self).pop("head", None)
        vars(self).pop("head_text", None)

    def too_long(self, line: int) -> ProfilerError:
        """The error for a record past `MOST_RECORD_BYTES`."""
        limit = f"{MOST_RECORD_BYTES >> 20} MB"
        return ProfilerError(f"{self.name}, line {line}: a record is over the limit of {limit}. Save a post to a line.")

    def skip(self, line: int, cause: str) -> None:
        """Report a record that is left out, by its line, or by 0 for the whole file."""
        self.reading.skips.add(self.name, line, cause)


class _Stream(io.RawIOBase):
    """Chunks of bytes as a file to read."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(data))
        buffer[:size], self._rest = data[:size], data[size:]
        return size


def check_expansion(name: str, stored: int, size: int) -> None:
    """Refuse a file that unpacks to far more than it stores."""
    if size > max(EXPANSION_ALLOWANCE, stored * MOST_EXPANSION):
        raise ProfilerError(
            f"{name} unpacks to over {MOST_EXPANSION} times its size. If you trust it, unpack it first."
        )


def printable(name: str) -> str:
    """A file's name, with any bytes that are not UTF-8 read as Latin-1. Python keeps those as lone surrogates."""
    return name if name.isascii() else name.translate({0xDC00 + byte: byte for byte in range(128, 256)})


def _open_file(path: str) -> IO[bytes]:
    return open(path, "rb", io.DEFAULT_BUFFER_SIZE)  # noqa: PTH123 (pathlib is slow over thousands of files)


def _hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _members(path: str) -> Iterator[tuple[zipfile.ZipFile, zipfile.ZipInfo, tuple[str, ...]]]:
    """Each file in a zip, with its path there."""
    try:
        archive = zipfile.ZipFile(path)
    except (*DAMAGE, UnicodeDecodeError) as error:
        raise ProfilerError(f"{printable(path)} is damaged ({error}). Copy or download it again.") from None
    members = [member for member in archive.infolist() if not member.is_dir()]
    if len(members) > MOST_ZIP_MEMBERS:
        raise ProfilerError(
            f"{printable(path)} holds over {MOST_ZIP_MEMBERS:,} files. If you trust it, unpack it first."
        )
    check_expansion(printable(path), Path(path).stat().st_size, sum(member.file_size for member in members))
    for member in members:
        inside = tuple(member.filename.replace("\\", "/").split("/"))
        if member.flag_bits & 1 or member.compress_type not in _ZIP_METHODS:
            raise ProfilerError(f"{printable(path)} has a password or an unusual compression. Unpack it first.")
        if not any(_hidden(part) for part in inside if part != "."):
            yield archive, member, inside


def _files(path: str, parts: tuple[str, ...], visited: frozenset[Path]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each file under a folder, with its path there. Links are followed, but not in circles."""
    real = Path(path).resolve()
    if real in visited:
        return
    with os.scandir(path) as entries:
        for entry in [entry for entry in entries if not _hidden(entry.name)]:
            if entry.is_dir():
                yield from _files(entry.path, (*parts, printable(entry.name)), visited | {real})
            elif entry.is_file() or entry.is_symlink():
                yield entry.path, (*parts, printable(entry.name))


def find_sources(path: Path, reading: Reading) -> list[Source]:
    """The files in `path`, in order of name. Hidden files are passed over."""
    protect(path)
    name = printable(str(path))
    if not path.exists():
        raise ProfilerError(f"{name} does not exist. Check the path.")
    if not path.is_dir() and not path.is_file():
        raise ProfilerError(f"{name} is neither a file nor a folder. Save it to a file first.")
    sources: list[Source] = []

    def add(name: str, parts: tuple[str, ...], file: str, opener: Callable[[], IO[bytes]], size: int | None) -> None:
        stem, suffix = os.path.splitext(parts[-1])  # noqa: PTH122 (pathlib is slow over thousands of files)
        compression = suffix.lower() if suffix.lower() in _DECOMPRESSORS else ""
        if compression:
            stem, suffix = os.path.splitext(stem)  # noqa: PTH122
        sources.append(Source(name, parts, stem, suffix.lower(), sources, reading, opener, size, compression, file))

    for file, parts in _files(str(path), (), frozenset()) if path.is_dir() else [(str(path), (printable(path.name),))]:
        if file.lower().endswith(".zip"):
            for archive, member, inside in _members(file):
                name = f"{printable(file)}/{member.filename}"
                add(name, parts + inside, file, partial(archive.open, member), member.file_size)
        else:
            add(printable(file), parts, file, partial(_open_file, file), None)
    sources.sort(key=lambda source: (source.parts[:-1], source.stem, source.parts[-1]))
    return sources
