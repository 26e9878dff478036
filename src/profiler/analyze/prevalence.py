"""The study `prevalence`: each label's share in each group, corrected by a sample that the user codes."""

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from profiler.analyze.charts import not_drawn, shares_chart
from profiler.analyze.measures import Measure
from profiler.analyze.sheets import NO_LABELS, lots, sample_sheet
from profiler.analyze.study import Study
from profiler.errors import ProfilerError, counted, listed
from profiler.plugins.findings import Findings
from profiler.support.arrays import Array


def _rate(name: str, hits: int, trials: int) -> dict[str, float]:
    low, high = binomtest(hits, trials).proportion_ci(method="wilson") if trials else (np.nan, np.nan)
    return {name: hits / trials if trials else np.nan, f"{name}_low": low, f"{name}_high": high}


def _accuracy(measure: Measure, units: Array) -> pd.DataFrame:
    """Each label's precision and recall on the coded sample. An open label counts as the likeliest one."""
    (places, truth), rows = measure.coded(units), []
    for label in measure.labels:
        said, true = measure.variable.has(label)[units[places]], truth.has(label)
        sizes, hits = {"coded": int(true.sum()), "predicted": int(said.sum())}, int((said & true).sum())
        rates = _rate("precision", hits, sizes["predicted"]) | _rate("recall", hits, sizes["coded"])
        rows.append({"measure": measure.name, "label": label, **sizes, **rates})
    return pd.DataFrame(rows)


def _instructions(measure: Measure, size: int) -> str:
    labels = listed(measure.labels, 30)
    answer = {"number": "a number", "label": f"one of {labels}", "labels": f"{NO_LABELS}, or any of {labels}"}
    return (
        f"To correct them, code the {counted(size, measure.unit)} of prevalence-sample from the top down. "
        f"In the column {measure.name}, write {answer[measure.variable.kind]}. Then run again with --set coded=FILE."
    )


def _missed(measure: Measure, drawn: Array) -> list[str]:
    """A warning if the sheet is plainly the head of this draw, but skips part of it: it came from fewer units."""
    places = np.flatnonzero(np.isin(measure.keys[drawn], [] if measure.sheet is None else measure.sheet.index))
    if len(places) < 20 or not len(places) < 0.9 * places[-1] or places[-1] > 0.7 * len(drawn):
        return []
    return [
        f"The sheet seems to be drawn from only some of these {measure.unit}s, and then the estimates do not hold. "
        "Give the --where that the sample was drawn with."
    ]


def prevalence(
    corpus: object, predictions: object, study: Study, measure: str, sample: int, seed: int, coded: str, weigh: str
) -> Findings:
    """Each label's share with its interval, a sample to code, and with codes the model's precision and recall."""
    if sample < 1:
        raise ProfilerError(f"The option 'sample' takes a number from 1 up, not {sample}.")
    measured = Measure(study, measure, coded)
    shares = measured.table(study.groups().to_frame("group"), by_author=weigh == "authors").drop(columns="posts")
    units = measured.units()
    drawn = units[np.argsort(lots(measured.keys[units], seed))]
    tables = {"shares": shares}
    if coded and measured.variable.labels:
        tables["accuracy"] = _accuracy(measured, units)
    tables["sample"] = sample_sheet(study.corpus, drawn[:sample], measured.keys, measured.per_author, measured.name)
    what = f"the share of {measured.unit}s with each label of" if measured.variable.labels else "the mean of"
    design = [
        f"We estimated {what} {measured.name}{f', for each value of {study.by.name}' if study.by else ''}"
        f"{', giving each author the same weight' * (weigh == 'authors')}.",
        "The 95% intervals take authors as independent.",
        *measured.described(),
    ]
    if alone := shares["group"][shares["authors"] < 2].unique().tolist():
        design.append(f"One author gives no interval, and there is only one in {listed(alone, 9)}.")
    advice = _missed(measured, drawn) if coded else [_instructions(measured, len(tables["sample"]))]
    title = f"Share of {measured.unit}s" if measured.variable.labels else f"Mean of {measured.name}"
    basis = "corrected by the codes (× is the plain count)" if coded else "not corrected by any codes"
    return Findings(
        tables,
        {f"{title}, {basis}": shares_chart(shares, bool(coded))},
        [*design[2:], *advice, *study.notes, *study.cautions(), *not_drawn(shares)],
        study.methods(design, measured.works()),
        sheets=["sample"],
    )
