"""Open what earlier releases saved. Every change to the model format, or to a class that we ship, has its step here.

The names are those in users' files, so none of them ever changes.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Fields = dict[str, Any]
Restore = Callable[..., Any]  # From a saved name and fields to the object.


def from_format_1(value: Any) -> Any:
    """A part of a format 1 manifest as format 2 has it. Objects were their raw attributes then."""
    if isinstance(value, list):
        return list(map(from_format_1, value))
    if isinstance(value, dict) and "portable" in value:
        return {"class": value["portable"], "fields": from_format_1(value["state"])["dict"]}
    if isinstance(value, dict) and "dict" in value:
        return {"dict": {key: from_format_1(item) for key, item in value["dict"].items()}}
    return value


# Classes that scaled features themselves: their fields for the centre and the spread, and where they clipped.
_SCALED = {
    "affect.circumplex": ("centre_", "spread_", None),
    "bot-gender.leanings": ("mean", "scale", None),
    "bot-gender.puertas-features": ("low_", "span_", [0, 1]),
    "encoder.embedded": ("centre_", "spread_", None),
    "pan.views": ("mean_", "spread_", [-4, 4]),
}
# Classes that are a `Predictor` now, and their field for its scorer.
_PREDICTORS = {
    "affect.maximum-entropy/1": "linear_",
    "plain-svm/1": "linear_",
    "tuned-classifier/1": "svm_",
    "tuned-regressor/1": "linear_",
}


def migrated(restore: Restore, saved: str, old: Fields) -> Any:
    """Today's object for one that was saved under this `name/version`."""
    name = saved.removesuffix("/1")
    if saved == "encoder.embedded/1":
        old["spread_"] = 1 / old["scale_"]
    if name in _SCALED:
        centre, spread, limits = _SCALED[name]
        scaler = restore("scaler/1", centre=old[centre], spread=old[spread], limits=limits)
        return restore(f"{name}/2", **old, scaler_=scaler)
    if saved in _PREDICTORS:
        threshold = old["threshold_"] if old.get("for_f1") else None
        return restore("predictor/1", **old | {"scorer_": old[_PREDICTORS[saved]], "threshold_": threshold})
    if saved == "pan.blend/1":
        targets = [
            {"name": each["name"], "kind": "label" if each["labels"] else "number", "labels": each["labels"]}
            for each in old["targets"]
        ]
        return restore("per-target/1", targets=targets, estimators=[[_blended(restore, t)] for t in old["targets"]])
    return restore(saved, **old)


def _blended(restore: Restore, target: Fields) -> Any:
    """The estimator of one target of `blend`. It had no model where the truth did not vary."""
    model, seen = target["model"], target["seen"]
    if model is None:
        return restore("constant/1", guess_=seen[0], classes_=np.array(seen[:1]), shares_=np.ones(1))
    if target["labels"]:
        return restore("predictor/1", scorer_=model, classes_=np.array(seen))
    spread, mean = target["spread"], target["mean"]
    unscaled = vars(model) | {"weights": model.weights * spread, "offsets": model.offsets * spread + mean}
    return restore("predictor/1", scorer_=restore("pan.blended/1", **unscaled), range_=seen)
