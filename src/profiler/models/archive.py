"""The model file: one zip of `manifest.json` and plain arrays."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from profiler.corpus.targets import Target
from profiler.errors import ProfilerError
from profiler.learn.per_target import PerTarget
from profiler.models import state
from profiler.models.model import EVERY_LANGUAGE, Model, Part, build, untrained
from profiler.models.probes import drifted, make_probes
from profiler.plugins import registry
from profiler.plugins.declarations import System, Task
from profiler.plugins.options import Settings, settle, takes
from profiler.plugins.own_tasks import own_task
from profiler.support.files import DAMAGE, replacing
from profiler.support.protection import protect

FORMAT = 1
MANIFEST = "manifest.json"
MOST_MODEL_BYTES = 4 * 2**30
MOST_DEFLATED_BYTES = 80 * 2**20  # Larger members are networks' weights, which take long to shrink very little.


def versions() -> dict[str, str]:
    """The versions that a model or a result was made with."""
    return {name: version(name) for name in ("author-profiler", "numpy", "scikit-learn", "scipy", "skops")}


def save_model(model: Model, path: Path) -> None:
    """Write a model. One that needs skops is opened again first, so that a file that would not load is never left."""
    members: dict[str, bytes] = {}
    manifest = {
        "format": FORMAT,
        "task": {"name": model.task.name, "unit": model.task.unit, "own": model.task.own},
        "targets": [asdict(target) for target in model.task.targets],
        "system": {"name": model.system.name, "plugin": registry.plugin_of(model.system).name},
        "settings": model.settings,
        "languages": model.languages,
        "fallback": model.fallback,
        "versions": versions(),
        "probes": make_probes(model),
        "parts": state.encode(model.parts, members),
    }
    with replacing(path) as draft:
        with zipfile.ZipFile(draft, "w") as archive:
            for name, data in {MANIFEST: json.dumps(manifest).encode(), **members}.items():
                method = zipfile.ZIP_DEFLATED if len(data) < MOST_DEFLATED_BYTES else zipfile.ZIP_STORED
                archive.writestr(zipfile.ZipInfo(name), data, method)  # No date, so the same bytes.
        if any(name.endswith(".skops") for name in members):
            try:
                _open(draft)
            except ProfilerError as error:
                raise ProfilerError(f"The system '{model.system.name}' cannot be saved: {error}.") from None


def load_model(path: str | Path) -> Model:
    """Open a model file, and check that it still gives the answers that it gave when it was saved."""
    with _explained(path):
        return _open(Path(path))


def manifest_of(path: Path) -> dict[str, Any]:
    """What a model file says about itself. That needs none of its plugins."""
    with _explained(path), zipfile.ZipFile(path) as archive:
        return _manifest(archive)


@contextmanager
def _explained(path: str | Path) -> Iterator[None]:
    protect(path)
    if not Path(path).is_file():
        raise ProfilerError(f"The model {path} is not a file. Check the path, or make one with `profiler train`.")
    try:
        yield
    except ProfilerError as error:
        raise ProfilerError(f"The model {path} cannot be used: {str(error).rstrip('.')}.") from None
    except (*DAMAGE, ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
        raise ProfilerError(f"{path} is damaged, or is not a model ({error}). Copy or train it again.") from None


def _manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    if sum(member.file_size for member in archive.infolist()) > MOST_MODEL_BYTES:
        raise ProfilerError(f"it unpacks to over {MOST_MODEL_BYTES >> 30} GB, which is the limit")
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise ProfilerError(f"it has format {manifest['format']}, newer than {FORMAT}. Upgrade author-profiler")
    return manifest


def _open(path: Path) -> Model:
    with zipfile.ZipFile(path) as archive:
        manifest = _manifest(archive)
        task = _task(manifest)
        if manifest["system"]["plugin"] not in [plugin.name for plugin in registry.plugins()]:
            raise ProfilerError(
                f"it needs the plugin '{manifest['system']['plugin']}'. Install that, or give its file with --plugin"
            )
        system, settings = registry.find_system(task, manifest["system"]["name"]), manifest["settings"]
        # Building the system imports its classes. They, not the file, say what may be loaded.
        lang = next(iter(manifest["parts"]["dict"]))
        trusted = _types(build(task, system, settings, None if lang == EVERY_LANGUAGE else lang)) | set(system.trusted)
        parts = state.decode(manifest["parts"], archive, trusted)
    model = Model(task, system, settings, parts, tuple(manifest["languages"]), manifest["fallback"])
    if drifted(model, manifest["probes"]):
        made = ", ".join(f"{name} {number}" for name, number in manifest["versions"].items())
        raise ProfilerError(f"it no longer gives the answers that it was saved with. Train it again, or install {made}")
    return model


def _task(manifest: dict[str, Any]) -> Task:
    targets = tuple(Target(target["name"], tuple(target["labels"]), target["kind"]) for target in manifest["targets"])
    if manifest["task"]["own"]:
        return own_task(targets, manifest["task"]["unit"])
    return replace(registry.find(Task, manifest["task"]["name"]), targets=targets)


def _types(part: Part) -> set[str]:
    classifier = part["classifier"]
    estimators = sum(classifier.estimators, []) if isinstance(classifier, PerTarget) else [classifier]  # noqa: RUF017
    return {f"{type(made).__module__}.{type(made).__qualname__}" for made in [part["features"], *estimators]}


def is_ready(system: System) -> bool:
    """Whether a system can predict without being trained first."""
    return system.model is not None or not system.learns


def shipped_model(task: str, system: str = "default", settings: Settings | None = None) -> Model:
    """The model that comes with a plugin. A system can use this to build on another's predictions."""
    found = registry.find(Task, task)
    chosen = registry.find_system(found, system)
    if not is_ready(chosen):
        raise ProfilerError(
            f"The {task} system '{chosen.name}' is not shipped trained. Train it, and give it as --model."
        )
    if chosen.model is None:
        return untrained(found, chosen, settle(found.options + chosen.options, settings))
    return configured(load_model(chosen.model), settings)


def configured(model: Model, settings: Settings | None) -> Model:
    """A trained model with other values for its task's options. Its system's were fixed by training."""
    changed = {name: value for name, value in settle(model.task.options, settings).items() if name in (settings or {})}
    for name, value in changed.items():
        factories = filter(None, (model.system.features, model.system.classifier))
        if value != model.settings.get(name) and any(takes(factory, name) for factory in factories):
            raise ProfilerError(
                f"The model was trained with {name}={model.settings.get(name)}. To change that, train again."
            )
    return replace(model, settings={**model.settings, **changed})
