"""The study `trend`: a measure over time, for each group."""

import pandas as pd

from profiler.analyze.charts import MOST_LABELS, not_drawn, over_time
from profiler.analyze.measures import Measure
from profiler.analyze.study import Study, names_in
from profiler.corpus.local_time import local_times
from profiler.evaluate.splits import moment
from profiler.plugins.findings import Findings

FEWEST = 10  # Authors, or coded units, in a period that is not thin.
_PERIODS = {"day": "D", "week": "W-SUN", "month": "M"}
_COLUMNS = ["period", "group", "measure", "label", "estimate", "low", "high", "posts", "authors", "thin"]


def _marks(text: str) -> dict[str, str]:
    """From `2022-02-24=Invasion,2022-03-01` to each date's caption."""
    pairs = [each.partition("=")[::2] for each in names_in(text)]
    return {f"{moment(date.strip()):%Y-%m-%d %H:%M}": caption.strip() or date for date, caption in pairs}


def trend(
    corpus: object, predictions: object, study: Study, measure: str, every: str, zone: str, marks: str, coded: str
) -> Findings:
    """For each period, group and label, the mean of the authors' means with its interval, and the volume."""
    marked, times = _marks(marks), local_times(study.corpus.posts["created_at"], zone).dt.tz_localize(None)
    study.leave_out(times.isna().to_numpy(), "no date")
    measured = Measure(study, measure, coded)
    periods = times.dt.to_period(_PERIODS[every]).dt.start_time
    table = measured.table(pd.DataFrame({"period": periods, "group": study.groups()}), by_author=True)
    table["thin"] = (table["authors"] < FEWEST) | ((table["coded"] < FEWEST) & bool(coded))
    what = f"{'the share of each label of' if measured.variable.labels else 'the mean of'} {measured.name}"
    grouped = f" and each value of {study.by.name}" if study.by else ""
    design = [
        f"For each {every} ({zone}{', from Monday' * (every == 'week')}){grouped} we estimated {what}, as the mean of "
        "the authors' means, so that each author counts once. The 95% intervals take authors as independent, "
        "and hold for each period alone.",
        *measured.described(),
    ]
    if table["thin"].any():
        design.append(
            f"{table['thin'].mean():.0%} of the estimates are thin, with fewer than {FEWEST} authors"
            f"{f' or coded {measured.unit}s' * bool(coded)}, and are drawn hollow."
        )
    charts = over_time(table, _PERIODS[every], marked, bool(coded))
    series = table.assign(period=table["period"].dt.strftime("%Y-%m-%d"))[_COLUMNS + ["counted", "coded"] * bool(coded)]
    notes = [*design[1:], *study.notes, *study.cautions(), *not_drawn(table, MOST_LABELS)]
    return Findings({"series": series}, charts, notes, study.methods(design, measured.works()))
