"""What a model records of its making, with a few hashes by which to know its training data again."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from profiler.corpus.examples import Examples
from profiler.errors import counted, listed
from profiler.learn.per_target import PerTarget
from profiler.plugins.declarations import Task

if TYPE_CHECKING:
    from profiler.models.model import Model

KEPT_HASHES = 64


def data_record(name: str, task: Task, examples: Examples, truth: pd.DataFrame | None) -> dict[str, Any]:
    """The data's `name`, its `examples` and `posts`, each target's `labels` with their counts, and `hashes`."""
    labelled = [target.name for target in task.targets if target.kind != "number"]
    labels = {} if truth is None else {each: truth[each].explode().value_counts().sort_index() for each in labelled}
    return {
        "name": name,
        "examples": len(examples),
        "posts": int(examples.sizes.sum()),
        "labels": {target: counts.to_dict() for target, counts in labels.items()},
        "hashes": np.unique(examples.text_hashes())[:KEPT_HASHES].astype(int).tolist(),
    }


def trained_on(record: dict[str, Any] | None, examples: Examples) -> bool:
    """Whether about a tenth or more of these examples were in the recorded training data."""
    if not record:
        return False
    hashes = np.unique(examples.text_hashes())
    comparable = hashes[hashes <= max(record["hashes"])]  # Any of these that it was trained on is in the record.
    return bool(len(comparable) and np.isin(comparable, record["hashes"]).mean() >= 0.1)


def facts(model: "Model") -> Iterator[tuple[str, str]]:
    """What a model is, by name."""
    task, record, data = model.task, model.record, model.record.get("data")
    yield "task", f"{task.name}, for each {task.unit}. {task.description}"
    yield "system", f"{model.system.name}. {model.system.description}"
    if data:
        posts = f" with {counted(data['posts'], 'post')}" if task.unit == "author" else ""
        yield "data", f"{data['name']}: {counted(data['examples'], task.unit)}{posts}"
    else:
        yield "data", "not recorded" if model.system.learns else "none, as it needs no training"
    for target in task.targets:
        counts = (data or {}).get("labels", {}).get(target.name, {})
        labels = [f"{label} ({counts[label]:,})" if label in counts else label for label in target.labels]
        yield f"target {target.name}", listed(labels, 30) or "a number"
    yield from (("decision", sentence) for sentence in decisions(model))
    yield "languages", listed(model.languages, 30) or "any"
    yield "settings", ", ".join(f"{name}={value}" for name, value in model.settings.items() if value != "") or "none"
    if "bytes" in record:
        yield "size", f"{record['bytes'] / 1e6:.2f} MB"
    if "versions" in record:
        yield "versions", ", ".join(f"{name} {number}" for name, number in record["versions"].items())


def decisions(model: "Model") -> Iterator[str]:
    """A sentence for each target whose label is not simply the likeliest."""
    for part in model.parts.values():
        if isinstance(joint := part["classifier"], PerTarget):
            for target, estimators in zip(joint.targets, joint.estimators, strict=True):
                if isinstance(bars := getattr(next(iter(estimators), None), "threshold_", None), list):
                    shown = listed(
                        (f"{label} {bar:.2f}" for label, bar in zip(estimators[0].classes_, bars, strict=True)), 30
                    )
                    yield (
                        f"Some labels of {target['name']} are rare, so it says the one whose score is highest for its "
                        f"bar ({shown}). Train with --set decision=likeliest for the likeliest."
                    )
