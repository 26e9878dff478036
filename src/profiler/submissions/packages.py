"""The installed copy of this package as a wheel, and the versions that it is installed with."""

import base64
import hashlib
import io
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from profiler.plugins.registry import DISTRIBUTION


def own_wheel() -> tuple[str, bytes]:
    """A file name and its bytes. It is made from the installed files, so it is exactly the code that was tried."""
    installed = metadata.distribution(DISTRIBUTION)
    name = f"{DISTRIBUTION.replace('-', '_')}-{installed.version}"
    files = {
        f"{name}.dist-info/{each}": (installed.read_text(each) or "").encode()
        for each in ("METADATA", "WHEEL", "entry_points.txt")
    }
    for package in {entry.module.partition(".")[0] for entry in installed.entry_points}:
        spec = find_spec(package)
        for folder in map(Path, (spec and spec.submodule_search_locations) or ()):
            found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
            files |= {path.relative_to(folder.parent).as_posix(): path.read_bytes() for path in found}
    hashes = {
        path: base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        for path, data in files.items()
    }
    record = [f"{path},sha256={hashes[path]},{len(files[path])}\n" for path in sorted(files)]
    files[f"{name}.dist-info/RECORD"] = "".join([*record, f"{name}.dist-info/RECORD,,\n"]).encode()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as wheel:
        for path in sorted(files):
            wheel.writestr(zipfile.ZipInfo(path), files[path], zipfile.ZIP_DEFLATED)
    return f"{name}-py3-none-any.whl", buffer.getvalue()


def pins(requirements: Iterable[str]) -> list[str]:
    """`name==version` for whatever these need, and what that needs, as far as it is installed here from an index."""
    pinned, seen, waiting = set(), set(), list(map(Requirement, requirements))
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        extras = [extra for extra in ("", *wanted.extras) if (name, extra) not in seen]
        seen |= {(name, extra) for extra in extras}
        with suppress(metadata.PackageNotFoundError):
            installed = metadata.distribution(name)
            if name != DISTRIBUTION and not installed.read_text("direct_url.json"):
                pinned.add(f"{name}=={Version(installed.version).public}")
            for needed in map(Requirement, installed.requires or ()):
                if any(not needed.marker or needed.marker.evaluate({"extra": extra}) for extra in extras):
                    waiting.append(needed)
    return sorted(pinned)
