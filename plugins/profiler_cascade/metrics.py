"""The paper's measures (section 5). Importing this loads no numerical library."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import profiler
from profiler import Metric

if TYPE_CHECKING:
    import pandas as pd

    from profiler import Array

SIZES = ("low", "medium", "high")


def _groups(truth: pd.DataFrame, by_day: bool, by_user: bool) -> Array:
    import pandas as pd

    days = truth["created_at"].to_numpy("datetime64[D]").view("int64") * by_day
    return pd.factorize(days * 2**32 + truth["author_id"].to_numpy() * by_user)[0]


def size_auc(
    truth: pd.DataFrame,
    predictions: pd.DataFrame,
    sizes: tuple[str, ...] = SIZES,
    by_day: bool = True,
    by_user: bool = False,
    by_activity: bool = True,
) -> float:
    """Each size's AUC as a mean over days, users or both, and then a mean that weighs each size by its posts.

    With `by_activity` a day or a user counts by its posts too, so that a day of three posts cannot decide a ranking.
    """
    import numpy as np

    groups, found = _groups(truth, by_day, by_user), []
    for size in sizes:
        areas, positives, posts = profiler.auc_by(*profiler.ranked(truth, predictions, "size", size), groups)
        if (scored := ~np.isnan(areas)).any():
            found.append((np.average(areas[scored], weights=posts[scored] if by_activity else None), positives.sum()))
    return sum(area * weight for area, weight in found) / sum(weight for _, weight in found) if found else np.nan


def _rrse(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
    spread = truth["reposts"].std(ddof=0)
    return profiler.rmse("reposts").score(truth, predictions) / spread if spread else float("nan")


def _msle(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
    import numpy as np

    return np.mean((np.log1p(truth["reposts"].to_numpy()) - np.log1p(predictions["reposts"].to_numpy().clip(0))) ** 2)


def _coverage(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
    if "reposts_low" not in predictions:
        return float("nan")
    return truth["reposts"].between(*(predictions[f"reposts_{end}"].astype(float) for end in ("low", "high"))).mean()


def left_out(truth: pd.DataFrame, predictions: pd.DataFrame) -> list[str]:
    """How many days and users had one class, and so no AUC, for each size."""
    import numpy as np

    sentences = []
    for name, by_day, by_user in (("days", True, False), ("users", False, True), ("user-days", True, True)):
        groups = _groups(truth, by_day, by_user)
        areas = [profiler.auc_by(*profiler.ranked(truth, predictions, "size", size), groups)[0] for size in SIZES]
        counts = ", ".join(f"{size} {np.isnan(each).sum():,}" for size, each in zip(SIZES, areas, strict=True))
        sentences.append(f"Of {groups.max() + 1:,} {name}, left out of a size's AUC for having one class: {counts}.")
    return sentences


_MINOR = (
    Metric("user_daily_auc", partial(size_auc, by_user=True, by_activity=False)),
    profiler.mae("reposts"),
    profiler.rmse("reposts"),
    Metric("reposts_rrse", _rrse, higher_is_better=False),
    Metric("reposts_msle", _msle, higher_is_better=False),
    *(Metric(f"{size}_auc", partial(size_auc, sizes=(size,))) for size in SIZES),
    Metric("pooled_auc", partial(size_auc, by_day=False)),
    Metric("user_weighted_auc", partial(size_auc, by_day=False, by_user=True)),
    Metric("user_daily_weighted_auc", partial(size_auc, by_user=True)),
    Metric("interval_coverage", _coverage),
)
METRICS = (
    Metric("weighted_auc", size_auc),
    Metric("user_auc", partial(size_auc, by_day=False, by_user=True, by_activity=False)),
    *(replace(metric, interval=False) for metric in _MINOR),
)
