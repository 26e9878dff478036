"""The format check of TIRA's own client, which needs no server. The client may have a Python of its own."""

import json
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from profiler.errors import ProfilerError

_CHECK = """
import json, pathlib, sys
from tira.check_format import check_format
level, message = check_format(pathlib.Path(sys.argv[1]), sys.argv[2], {"required_fields": json.loads(sys.argv[3])})
sys.exit(0 if level.name == "OK" else message)
"""


def _client_python() -> str | None:
    """The interpreter beside `tira-cli`, or else this one if it has the client."""
    command = shutil.which("tira-cli")
    beside = command and shutil.which("python", path=Path(command).resolve().parent)
    return beside or (sys.executable if find_spec("tira") else None)


def check_format(output: Path, format: str, fields: list[str]) -> str:
    """A sentence on whether the client was there to pass a run's folder. One that it refuses is an error."""
    python = _client_python()
    if python is None:
        return f"TIRA's own check of the format {format} was not run. It needs the client: pip install tira"
    done = subprocess.run(
        [python, "-I", "-c", _CHECK, output, format, json.dumps(fields)], capture_output=True, check=False
    )
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ProfilerError(f"TIRA's client does not take the output as {format}: {cause}")
    return f"TIRA's client takes it as {format}."
