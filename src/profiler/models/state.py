"""Turn fitted objects into JSON and arrays, and back. Nothing in a file names code to import or run."""

import hashlib
import io
import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary
from zipfile import ZipFile

import numpy as np

from profiler.errors import ProfilerError, explained, listed
from profiler.models.migrations import migrated
from profiler.models.packing import packed, unpacked
from profiler.plugins import registry
from profiler.plugins.declarations import SavedClasses
from profiler.plugins.options import resolve
from profiler.support.arrays import Array
from profiler.support.portable import Portable

# A part that several loaded models hold is one object, so that what it works out for a batch serves them all.
_loaded = WeakValueDictionary[bytes, Portable]()


def _declared() -> dict[str, str]:
    return {name: place for each in registry.declared(SavedClasses) for name, place in each.factories.items()}


def _saved_name(kind: type[Portable]) -> str:
    names = [name for name, place in _declared().items() if place == f"{kind.__module__}:{kind.__qualname__}"]
    return f"{names[0]}/{kind.portable_version}" if names else kind.portable_name


def _member(array: Array, members: dict[str, bytes]) -> dict[str, str]:
    """Equal arrays are stored once."""
    np.save(buffer := io.BytesIO(), array, allow_pickle=False)
    data = buffer.getvalue()
    name = next((name for name, other in members.items() if other == data), f"arrays/{len(members)}.npy")
    members[name] = data
    return {"array": name}


def unpacked_bytes(value: Any) -> int:
    """The size that the packed arrays in an encoded value have once they are opened."""
    if isinstance(value, dict) and isinstance(value.get("dtype"), str) and "packed" in value:
        return abs(math.prod(value["shape"])) * np.dtype(value["dtype"]).itemsize
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return sum(map(unpacked_bytes, inner))


def encode(value: Any, members: dict[str, bytes]) -> Any:
    """A JSON value for `value`. Arrays, and objects that only skops can hold, are added to `members`."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if type(value) is list:
        return [encode(item, members) for item in value]
    if type(value) is dict and all(isinstance(key, str) for key in value):
        return {"dict": {key: encode(item, members) for key, item in value.items()}}
    if isinstance(value, Portable):
        names = value.__getstate__() if value.portable_fields is None else value.portable_fields
        return {"class": _saved_name(type(value)), "fields": {n: encode(getattr(value, n), members) for n in names}}
    if type(value) is np.ndarray and not value.dtype.hasobject:
        if not (parts := packed(value)):
            return _member(value, members)
        rows, filled = (_member(part, members) for part in parts)
        return {"packed": rows, "filled": filled, "shape": value.shape, "dtype": value.dtype.name}
    import skops.io

    name = f"skops/{len(members)}.skops"
    members[name] = skops.io.dumps(value)
    return {"skops": name}


@dataclass(frozen=True)
class Decoder:
    """Gives back the objects that `encode` was given.

    Attributes:
        trusted: Imports the system's own classes, and names the types that skops may load. Declared classes need none.
        moved: The new path of each file that the model names.
    """

    archive: ZipFile
    trusted: Callable[[], set[str]]
    moved: Mapping[str, str]

    def __call__(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self, value))
        if not isinstance(value, dict):
            return self.moved.get(value, value)
        if "dict" in value:
            return {key: self(item) for key, item in value["dict"].items()}
        if "array" in value:
            return np.load(io.BytesIO(self.archive.read(value["array"])), allow_pickle=False)
        if "packed" in value:
            return unpacked(self(value["packed"]), self(value["filled"]), value["shape"], value["dtype"])
        if "skops" in value:
            return self._from_skops(self.archive.read(value["skops"]))
        restored = migrated(self.restore, value["class"], self({"dict": value["fields"]}))
        return _loaded.setdefault(self._identity(value, type(restored)), restored)

    def restore(self, saved: str, /, **fields: Any) -> Portable:
        """An object from its saved `name/version` and its fields. Its constructor is not run."""
        name, _, version = saved.rpartition("/")
        if place := _declared().get(name):
            kind: Any = resolve(place)
            if int(version) > kind.portable_version:
                raise ProfilerError(f"it uses '{saved}', which is newer than the installed one. Upgrade its plugin")
            for earlier in range(int(version), kind.portable_version):
                fields = kind.upgrade(earlier, fields)
        else:
            if saved not in Portable.classes:
                self.trusted()
            if (kind := Portable.classes.get(saved)) is None:
                raise ProfilerError(f"it uses '{saved}', which no installed plugin has. Upgrade the plugin")
        restored: Portable = object.__new__(kind)
        stated = fields if kind.portable_fields is None else kind.portable_fields
        vars(restored).update({name: fields[name] for name in stated if name in fields})
        if missing := [name for name in stated if not hasattr(restored, name)]:
            raise ProfilerError(f"its '{saved}' has no {listed(missing)}, which the installed plugin expects")
        restored.check()
        return restored

    def _identity(self, value: Any, kind: type) -> bytes:
        """A hash of an encoded value, with each member's checksum and size in place of its name."""

        def contents(found: re.Match[str]) -> str:
            member = self.archive.getinfo(found[1])
            return f"{member.CRC} {member.file_size}"

        described = re.sub(r'{"(?:array|skops)": "([^"]+)"}', contents, json.dumps([value, id(kind), self.moved]))
        return hashlib.sha256(described.encode()).digest()

    def _from_skops(self, data: bytes) -> Any:
        import skops.io

        trusted = self.trusted()
        if strangers := sorted(set(skops.io.get_untrusted_types(data=data)) - trusted):
            raise ProfilerError(f"it holds {listed(strangers, 9)}, which its system does not list as `trusted`")
        try:
            return skops.io.loads(data, trusted=list(trusted))
        except Exception as error:  # Its checksum was right, so the file is as it was saved.
            raise ProfilerError(
                f"the installed libraries cannot open it ({explained(error)}). Train it again"
            ) from None
