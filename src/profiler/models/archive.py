"""The model file: one zip of `manifest.json` and plain arrays."""

import json
import logging
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

from profiler.corpus.targets import Target
from profiler.errors import ProfilerError, explained
from profiler.learn.per_target import PerTarget
from profiler.models import state
from profiler.models.migrations import from_format_1
from profiler.models.model import EVERY_LANGUAGE, Model, build, untrained
from profiler.models.probes import drifted, make_probes
from profiler.plugins import registry
from profiler.plugins.declarations import System, Task
from profiler.plugins.options import Settings, named_files, resolve, settle, takes, varied
from profiler.plugins.own_tasks import own_task
from profiler.plugins.task_files import task_from
from profiler.support.files import DAMAGE, replacing
from profiler.support.protection import protect

logger = logging.getLogger(__name__)

FORMAT = 2
MANIFEST = "manifest.json"
MOST_MODEL_BYTES = 4 * 2**30
SAMPLED_BYTES = 2**20
MOST_PLAIN_BYTES = 6 * 2**20  # Deflating less would save little room, and double the time that opening takes.


def versions() -> dict[str, str]:
    """The versions that a model or a result was made with."""
    return {name: version(name) for name in ("author-profiler", "numpy", "scikit-learn", "scipy", "skops")}


def save_model(model: Model, path: Path) -> None:
    """Write a model. One that needs skops is opened again first, so that a file that would not load is never left."""
    members: dict[str, bytes] = {}
    manifest = {
        "format": FORMAT,
        "task": {"name": model.task.name, "unit": model.task.unit, "own": model.task.own}
        | ({"declaration": model.task.declaration} if model.task.declaration else {}),
        "targets": [asdict(target) for target in model.task.targets],
        "system": {"name": model.system.name, "plugin": registry.plugin_of(model.system).name},
        "settings": model.settings,
        "files": model.files,
        "languages": model.languages,
        "fallback": model.fallback,
        "data": model.record.get("data"),
        "versions": versions(),
        "probes": make_probes(model),
        "parts": state.encode(model.parts, members),
    }
    large = sum(map(len, members.values())) > MOST_PLAIN_BYTES
    with replacing(path) as draft:
        with zipfile.ZipFile(draft, "w") as archive:
            for name, data in {MANIFEST: json.dumps(manifest).encode(), **members}.items():
                method = zipfile.ZIP_DEFLATED if large and _shrinks(data) else zipfile.ZIP_STORED
                archive.writestr(zipfile.ZipInfo(name), data, method)  # No date, so the same bytes.
        if any(name.endswith(".skops") for name in members):
            try:
                _open(draft, {})
            except ProfilerError as error:
                raise ProfilerError(f"The system '{model.system.name}' cannot be saved: {error}.") from None


def _shrinks(data: bytes) -> bool:
    """Whether a member is worth deflating. A network's weights take long to shrink very little."""
    return len(data) < 16 * SAMPLED_BYTES or len(zlib.compress(data[-SAMPLED_BYTES:])) < 0.8 * SAMPLED_BYTES


def load_model(path: str | Path, settings: Settings | None = None) -> Model:
    """Open a model file, and check that it still gives the answers that it gave when it was saved.

    `settings` are other values for its task's options, or the new path of a file that it was trained with.

    >>> _ = profiler.train("examples/pan", "my.model", system="baseline")
    >>> profiler.load_model("my.model").languages
    ('en', 'es')
    """
    with _explained(path):
        model = _open(Path(path), settings or {})
    return configured(model, settings)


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
    size = sum(member.file_size for member in archive.infolist())
    manifest = {} if size > MOST_MODEL_BYTES else json.loads(archive.read(MANIFEST))
    if size + state.unpacked_bytes(manifest) > MOST_MODEL_BYTES:
        raise ProfilerError(f"it unpacks to over {MOST_MODEL_BYTES >> 30} GB, which is the limit")
    if manifest["format"] > FORMAT:
        raise ProfilerError(f"it has format {manifest['format']}, newer than {FORMAT}. Upgrade author-profiler")
    if manifest["format"] == 1:
        manifest |= {"files": {}, "parts": from_format_1(manifest["parts"])}
    return manifest


def _open(path: Path, given: Settings, probe: bool = True) -> Model:
    with zipfile.ZipFile(path) as archive:
        manifest = _manifest(archive)
        task, plugin = _task(manifest), manifest["system"]["plugin"]
        if plugin not in [each.name for each in registry.plugins()]:
            raise ProfilerError(f"it needs the plugin '{plugin}'. Install that, or give its file with --plugin")
        system, saved = registry.find_system(task, manifest["system"]["name"]), manifest["settings"]
        moved = {name: str(given[name]) for name in named_files(given) if saved.get(name)}
        for factory in filter(None, (system.features, system.classifier)):
            resolve(factory)  # Importing them is how undeclared classes become known.
        lang = next(iter(manifest["parts"]["dict"]))
        trusted = cache(lambda: _trusted(task, system, saved | moved, lang))
        parts = state.Decoder(archive, trusted, {saved[name]: moved[name] for name in moved})(manifest["parts"])
    record = {"data": manifest.get("data"), "versions": manifest["versions"], "bytes": path.stat().st_size}
    languages = tuple(manifest["languages"])
    model = Model(task, system, saved, parts, languages, manifest["fallback"], manifest["files"], record)
    made = ", ".join(f"{name} {number}" for name, number in manifest["versions"].items())
    with _running(saved | moved, f"It was saved with {made}"):
        changed = probe and drifted(model, manifest["probes"])
    if changed:
        raise ProfilerError(f"it no longer gives the answers that it was saved with. Train it again, or install {made}")
    return model


@contextmanager
def _running(settings: Settings, hint: str) -> Iterator[None]:
    """For a system's own code, whose failure says nothing against the file."""
    try:
        yield
    except Exception as error:
        for name, value in settings.items():
            if value and isinstance(value, str) and value in str(error) and isinstance(error, OSError | ProfilerError):
                raise ProfilerError(f"it wants the file {value}. Say where that is with --set {name}=FILE") from None
        if isinstance(error, ProfilerError | MemoryError):
            raise
        raise ProfilerError(f"its system fails with the installed libraries ({explained(error)}). {hint}") from None


def _trusted(task: Task, system: System, settings: Settings, lang: str) -> set[str]:
    """The types that a system is made of. They, not the file, say what skops may load."""
    with _running(settings, "Upgrade its plugin"):
        features, classifier = build(task, system, settings, None if lang == EVERY_LANGUAGE else lang).values()
    made = [features, *(chain(*classifier.estimators) if isinstance(classifier, PerTarget) else [classifier])]
    return {f"{type(each).__module__}.{type(each).__qualname__}" for each in made} | set(system.trusted)


def _task(manifest: dict[str, Any]) -> Task:
    targets = tuple(Target(**target | {"labels": tuple(target["labels"])}) for target in manifest["targets"])
    if manifest["task"]["own"]:
        return own_task(targets, manifest["task"]["unit"])
    if "declaration" in manifest["task"]:
        return task_from(manifest["task"]["declaration"])
    return replace(varied(registry.find(Task, manifest["task"]["name"]), manifest["settings"]), targets=targets)


def is_ready(system: System) -> bool:
    """Whether a system can predict without being trained first."""
    return system.model is not None or not system.learns


def shipped_model(task: str, system: str = "default", settings: Settings | None = None) -> Model:
    """The model that comes with a task's plugin. It is loaded once, and a system can build on its predictions.

    >>> profiler.shipped_model("emotion").languages
    ('en', 'es')
    """
    found = registry.find(Task, task)
    chosen = registry.find_system(found, system)
    if not is_ready(chosen):
        raise ProfilerError(
            f"The {task} system '{chosen.name}' is not shipped trained. Train it, and give it as --model."
        )
    if chosen.model is None:
        return untrained(varied(found, settings), chosen, settle(found.options + chosen.options, settings))
    protect(chosen.model)
    changed = chosen.model.stat().st_mtime_ns if chosen.model.is_file() else None
    # Ours come with the code that they were tested on, so their probes could show nothing.
    return configured(_loaded_once(chosen.model, changed, probe=not registry.plugin_of(chosen).is_ours), settings)


@lru_cache(maxsize=16)
def _loaded_once(path: Path, changed: int | None, probe: bool) -> Model:
    """A shipped model. It is loaded again only if its file has `changed`."""
    with _explained(path):
        return _open(path, {}, probe)


def configured(model: Model, settings: Settings | None) -> Model:
    """A trained model with other values for its task's options. Those that its system takes were fixed by training."""
    settled = settle(model.task.options + model.system.options, settings)
    factories = list(filter(None, (model.system.features, model.system.classifier, model.task.variant)))
    files = named_files(settled)
    for name in settings or {}:
        trained, digest = model.settings.get(name), files.get(name)
        if settled[name] == trained or not any(takes(factory, name) for factory in factories):
            continue
        if not (trained and digest) or model.files.get(name, digest) != digest:
            raise ProfilerError(f"The model was trained with {name}={trained}. To change that, train again.")
        if name not in model.files:
            logger.warning("%s is taken to be %s, which the model was trained with.", settled[name], trained)
    return replace(model, settings={**model.settings, **{name: settled[name] for name in settings or {}}})
