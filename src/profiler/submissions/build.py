"""`profiler submission build`."""

import json
import shlex
import sys
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from packaging.requirements import InvalidRequirement, Requirement

from profiler.errors import ProfilerError
from profiler.models.archive import manifest_of, shipped_model
from profiler.plugins import registry
from profiler.plugins.declarations import Task
from profiler.plugins.registry import DISTRIBUTION
from profiler.plugins.task_files import is_task_file, task_from
from profiler.read.shared_task import truth_fields
from profiler.submissions.packages import own_wheel, pins
from profiler.submissions.plan import HOME, MODEL, PLAN, TASK, Plan
from profiler.submissions.sample import sample_files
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


def _task(plan: Plan, folder: Path) -> Task | None:
    """The plan's task. It is None if only a plugin that is not installed here can say what it is."""
    if is_task_file(plan.task):
        return registry.find(Task, str(folder / plan.task))
    files = [folder / entry for entry in plan.plugins if entry.endswith(".py")]
    for file in files if plan.task not in [task.name for task in registry.declared(Task)] else ():
        with suppress(ProfilerError, OSError):  # It may need what only the image has.
            registry.load_plugin(file)
    known = plan.task in [task.name for task in registry.declared(Task)]
    return registry.find(Task, plan.task) if known or not (plan.plugins or plan.model) else None


def _languages(plan: Plan, folder: Path, task: Task | None) -> list[str]:
    """Those of the model, which is checked as far as it can be without its plugins."""
    if not plan.model:
        if is_task_file(plan.task):
            raise ProfilerError(f"The task in {plan.task} needs a trained model. Name one under model.")
        return [] if plan.plugins else list(shipped_model(plan.task).languages)
    manifest, name = manifest_of(folder / plan.model), task.name if task else plan.task
    if manifest["task"]["name"] != name:
        raise ProfilerError(f"The model {plan.model} is for {manifest['task']['name']}, and the task is {name}.")
    if task and task.declaration and task.pan != task_from(manifest["task"].get("declaration", task.declaration)).pan:
        raise ProfilerError(f"The layout in {plan.task} has changed since {plan.model} was trained. Train it again.")
    own = [plugin.name for plugin in registry.plugins() if plugin.is_ours]
    if manifest["system"]["plugin"] not in own and not plan.plugins:
        raise ProfilerError(f"The model needs the plugin '{manifest['system']['plugin']}'. List it under plugins.")
    return list(manifest["languages"])


def _with_format(plan: Plan, task: Task | None) -> tuple[Plan, list[str]]:
    """The plan with TIRA's name for the output's format, if there is one, and the fields that a record must have."""
    if not (task and task.pan and task.pan.in_json):
        return plan, []
    usual = "*.jsonl" if task.pan.shape == "lines" and task.pan.file_name.endswith(".jsonl") else ""
    return msgspec.structs.replace(plan, tira_format=plan.tira_format or usual), truth_fields(task, task.pan)


@protects_inputs
def build_submission(folder: str | Path, output: str | Path | None = None) -> str:
    """Write a self-contained TIRA submission from `folder/submission.toml`, and give the shell's steps that submit it.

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
    task = _task(plan, folder)
    plan, fields = _with_format(plan, task)
    files = _contents(plan, task, folder, output)
    for name in files:
        check_writable(output / name)
    stale = set(earlier) - set(files)
    for path in [path for path in output.rglob("*") if path.relative_to(output).as_posix() in stale]:
        remove(path)
    # The list of files comes first, so that an interrupted build can be built over.
    built = {"plan": msgspec.to_builtins(plan), "fields": fields, "files": sorted(files)}
    write_text(output / BUILT, json.dumps(built, indent=1))
    for name, data in files.items():
        with replacing(output / name) as draft:
            draft.write_bytes(data)
    return f"cd {shlex.quote(str(output))} &&\n{plan.steps}"


def _contents(plan: Plan, task: Task | None, folder: Path, output: Path) -> dict[str, bytes]:
    """Every file of the build, by its path there."""
    languages, (copied, installs, needs) = _languages(plan, folder, task), _plugins(plan, folder, output)
    if plan.model:
        copied[MODEL] = folder / plan.model
    if is_task_file(plan.task):
        copied[TASK] = folder / plan.task
    protect(*copied.values())
    wheel, packed = own_wheel()
    files = {name: path.read_bytes() for name, path in copied.items()} | {f"wheels/{wheel}": packed}
    extras = f"[{','.join(plan.extras)}]" if plan.extras else ""
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    texts = {
        "Dockerfile": _template("Dockerfile").format(python=python, home=HOME, run=plan.run),
        "README.md": _template("README").format(task=plan.task, steps=plan.steps, evaluate=plan.evaluate),
        "requirements.txt": "\n".join([f"./wheels/{wheel}{extras}", *installs, ""]),
        "constraints.txt": "\n".join([*pins([DISTRIBUTION + extras, *needs]), ""]),
        ".dockerignore": ".git\n",
        ".gitattributes": "* -text\n",  # A checkout on Windows must not change line ends.
    }
    texts |= {f"sample/{name}": text for name, text in sample_files(task.pan if task else None, languages).items()}
    return files | {name: text.encode() for name, text in texts.items()}
