"""Read a user's TOML file into a declared shape."""

from pathlib import Path
from typing import TypeVar

import msgspec

from profiler.errors import ProfilerError
from profiler.support.protection import protect

Shape = TypeVar("Shape")


def read_settings(path: Path, shape: type[Shape]) -> Shape:
    """The file's contents. An unknown key, a missing one or a wrong type is an error that names it."""
    protect(path)
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ProfilerError(f"{path} cannot be used: {error}.") from None
