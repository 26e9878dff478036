"""Turn fitted objects into JSON and arrays, and back. Nothing in a file names code to import or run."""

import hashlib
import io
import json
import re
from collections.abc import Collection
from typing import Any
from weakref import WeakValueDictionary
from zipfile import ZipFile

import numpy as np

from profiler.errors import ProfilerError, listed
from profiler.support.portable import Portable

_loaded = WeakValueDictionary[tuple[type, bytes], Portable]()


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
        return {"portable": value.portable_name, "state": encode(vars(value), members)}
    if type(value) is np.ndarray and not value.dtype.hasobject:
        name, buffer = f"arrays/{len(members)}.npy", io.BytesIO()
        np.save(buffer, value, allow_pickle=False)
        members[name] = buffer.getvalue()
        return {"array": name}
    import skops.io

    name = f"skops/{len(members)}.skops"
    members[name] = skops.io.dumps(value)
    return {"skops": name}


def _identity(value: Any, archive: ZipFile) -> bytes:
    """A hash of an encoded value, with each member's checksum and size in place of its name."""

    def contents(found: re.Match[str]) -> str:
        member = archive.getinfo(found[1])
        return f"{member.CRC} {member.file_size}"

    return hashlib.sha256(re.sub(r'{"(?:array|skops)": "([^"]+)"}', contents, json.dumps(value)).encode()).digest()


def decode(value: Any, archive: ZipFile, trusted: Collection[str]) -> Any:
    """The object that `encode` was given. A portable one that another loaded model has too is that same object."""
    if isinstance(value, list):
        return [decode(item, archive, trusted) for item in value]
    if not isinstance(value, dict):
        return value
    if "dict" in value:
        return {key: decode(item, archive, trusted) for key, item in value["dict"].items()}
    if "array" in value:
        return np.load(io.BytesIO(archive.read(value["array"])), allow_pickle=False)
    if "portable" in value:
        if value["portable"] not in Portable.classes:
            raise ProfilerError(f"it uses '{value['portable']}', which no installed plugin has. Upgrade the plugin")
        key = Portable.classes[value["portable"]], _identity(value, archive)
        restored = object.__new__(Portable.classes[value["portable"]])
        vars(restored).update(decode(value["state"], archive, trusted))
        restored.check()
        return _loaded.setdefault(key, restored)
    import skops.io

    data = archive.read(value["skops"])
    if strangers := sorted(set(skops.io.get_untrusted_types(data=data)) - set(trusted)):
        raise ProfilerError(f"it holds {listed(strangers, 9)}, which its system does not list as `trusted`")
    return skops.io.loads(data, trusted=list(trusted))
