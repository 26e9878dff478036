"""Turn fitted objects into JSON and arrays, and back. Nothing in a file names code to import or run."""

import io
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from profiler.errors import ProfilerError, listed
from profiler.learn.portable import Portable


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


def decode(value: Any, read: Callable[[str], bytes], trusted: Collection[str]) -> Any:
    """The object that `encode` was given."""
    if isinstance(value, list):
        return [decode(item, read, trusted) for item in value]
    if not isinstance(value, dict):
        return value
    if "dict" in value:
        return {key: decode(item, read, trusted) for key, item in value["dict"].items()}
    if "array" in value:
        return np.load(io.BytesIO(read(value["array"])), allow_pickle=False)
    if "portable" in value:
        if value["portable"] not in Portable.classes:
            raise ProfilerError(f"it uses '{value['portable']}', which no installed plugin has. Upgrade the plugin")
        restored = object.__new__(Portable.classes[value["portable"]])
        vars(restored).update(decode(value["state"], read, trusted))
        restored.check()
        return restored
    import skops.io

    data = read(value["skops"])
    if strangers := sorted(set(skops.io.get_untrusted_types(data=data)) - set(trusted)):
        raise ProfilerError(f"it holds {listed(strangers, 9)}, which its system does not list as `trusted`")
    return skops.io.loads(data, trusted=list(trusted))
