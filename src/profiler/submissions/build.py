"""`profiler submission build`."""

import json
import shlex
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

import msgspec
from packaging.requirements import InvalidRequirement, Requirement

from profiler.errors import ProfilerError
from profiler.models.archive import manifest_of, shipped_model
from profiler.models.probes import TEXTS
from profiler.plugins import registry
from profiler.plugins.declarations import Task
from profiler.submissions.packages import DISTRIBUTION, own_wheel, pins
from profiler.submissions.plan import HOME, MODEL, PLAN, Plan
from profiler.support.files import remove, replacing, write_text
from profiler.support.protection import check_writable, protect, protects_inputs
from profiler.support.settings_file import read_settings

BUILT = "built.json"
USUAL_FOLDER = "build"
_NOT_SOURCE = {"__pycache__", "build", "dist", "venv", "node_modules"}


def _template(name: str) -> str:
    return Path(__file__).with_name(f"{name}.template").read_text(encoding="utf-8")


def _source_files(folder: Path, output: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        generated = path.name in _NOT_SOURCE or path.suffix == ".egg-info" or path == output.resolve()
        if not generated and not path.name.startswith("."):
            yield from _source_files(path, output) if path.is_dir() else [path]


def _plugins(plan: Plan, folder: Path, output: Path) -> tuple[dict[str, Path], list[str], list[str]]:
    """The plugins' files by their places in the build, what pip is to install, and the requirements to pin."""
    files: dict[str, Path] = {}
    installs, needs = [], []
    for entry in plan.plugins:
        path = (folder / entry).resolve()
        place, project = f"plugins/{path.name}", path / "pyproject.toml"
        if project.is_file():
            files |= {f"{place}/{file.relative_to(path).as_posix()}": file for file in _source_files(path, output)}
            installs.append(f"./{place}")
            needs += tomllib.loads(project.read_text("utf-8")).get("project", {}).get("dependencies", [])
        elif path.is_file() and path.suffix in (".py", ".whl"):
            files[place] = path
            installs += [f"./{place}"] if path.suffix == ".whl" else []
        elif _names_a_version(entry):
            installs.append(entry)
            needs.append(entry)
        else:
            raise ProfilerError(
                f"The plugin '{entry}' is not a folder with a pyproject.toml, a wheel, a .py file or name==version."
            )
    return files, installs, needs


def _names_a_version(requirement: str) -> bool:
    try:
        return bool(Requirement(requirement).specifier)
    except InvalidRequirement:
        return False


def _languages(plan: Plan, folder: Path) -> list[str]:
    """Those of the model, which is checked as far as it can be without its plugins."""
    if not plan.model:
        return [] if plan.plugins else list(shipped_model(registry.find(Task, plan.task).name).languages)
    manifest = manifest_of(folder / plan.model)
    if manifest["task"]["name"] != plan.task:
        raise ProfilerError(f"The model {plan.model} is for {manifest['task']['name']}, and the task is {plan.task}.")
    own = [plugin.name for plugin in registry.plugins() if plugin.origin.startswith(f"{DISTRIBUTION} ")]
    if manifest["system"]["plugin"] not in own and not plan.plugins:
        raise ProfilerError(f"The model needs the plugin '{manifest['system']['plugin']}'. List it under plugins.")
    return list(manifest["languages"])


@protects_inputs
def build_submission(folder: str | Path, output: str | Path | None = None) -> str:
    """Write a self-contained TIRA submission from `folder/submission.toml`, and give the `tira-cli` command for it.

    It goes to `output`, or else to `folder/build`. Building again replaces only the files that were built before.

    >>> from pathlib import Path
    >>> Path("entry").mkdir()
    >>> _ = Path("entry/submission.toml").write_text('task = "bot-gender"')
    >>> "tira-cli code-submission" in profiler.build_submission("entry")
    True
    """
    folder = Path(folder)
    plan, output = read_settings(folder / PLAN, Plan), Path(output or folder / USUAL_FOLDER)
    if (output / BUILT).is_file():
        earlier = json.loads((output / BUILT).read_text(encoding="utf-8"))["files"]
    elif earlier := [path for path in output.glob("*") if path.name != ".git"]:
        raise ProfilerError(f"{output} holds other files, such as {earlier[0].name}. Give an empty folder with -o.")
    files = _contents(plan, folder, output)
    for name in files:
        check_writable(output / name)
    stale = set(earlier) - set(files)
    for path in [path for path in output.rglob("*") if path.relative_to(output).as_posix() in stale]:
        remove(path)
    # The list of files comes first, so that an interrupted build can be built over.
    write_text(output / BUILT, json.dumps({"plan": msgspec.to_builtins(plan), "files": sorted(files)}, indent=1))
    for name, data in files.items():
        with replacing(output / name) as draft:
            draft.write_bytes(data)
    return f"cd {shlex.quote(str(output))} && {plan.submit}"


def _contents(plan: Plan, folder: Path, output: Path) -> dict[str, bytes]:
    """Every file of the build, by its path there."""
    languages, (copied, installs, needs) = _languages(plan, folder), _plugins(plan, folder, output)
    if plan.model:
        copied[MODEL] = folder / plan.model
    protect(*copied.values())
    wheel, packed = own_wheel()
    files = {name: path.read_bytes() for name, path in copied.items()} | {f"wheels/{wheel}": packed}
    extras = f"[{','.join(plan.extras)}]" if plan.extras else ""
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    posts = "".join(f"<document>{escape(text)}</document>\n" for text in TEXTS)
    texts = {
        "Dockerfile": _template("Dockerfile").format(python=python, home=HOME, run=plan.run),
        "README.md": _template("README").format(task=plan.task, submit=plan.submit, evaluate=plan.evaluate),
        "requirements.txt": "\n".join([f"./wheels/{wheel}{extras}", *installs, ""]),
        "constraints.txt": "\n".join([*pins([DISTRIBUTION + extras, *needs]), ""]),
        ".dockerignore": ".git\n",
        ".gitattributes": "* -text\n",  # A checkout on Windows must not change line ends.
    }
    for lang in languages[:4] or ["en"]:
        texts[f"sample/{lang}/{lang}1.xml"] = f'<author lang="{lang}"><documents>\n{posts}</documents></author>\n'
    return files | {name: text.encode() for name, text in texts.items()}
