"""How often the intervals of `trend` and `prevalence` hold a known truth, on real timelines.

Each trial draws authors from the input, with their real numbers of posts in each week. Labels are planted: authors
differ in how likely they are to use one, and the rate doubles from the ninth week. Numbers are the real repost counts.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

import profiler
from profiler.analyze.estimates import Cells

# How far a model's log-odds lie apart for the two classes, and its threshold.
MODELS = {"useless": (0, 1), "poor": (1, 1), "good": (5, 3), "nearly perfect": (14, 8)}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("dump", type=Path)
parser.add_argument("--trials", type=int, default=1000)
arguments = parser.parse_args()

corpus, random = profiler.read(arguments.dump), np.random.default_rng(0)
times = corpus.posts["created_at"]
weeks = ((times - times.min()).dt.days // 7).to_numpy()
order, offsets = corpus.timelines


def draw(authors: int) -> tuple[np.ndarray, np.ndarray]:
    """The posts of some authors, and each one's author."""
    chosen = random.integers(len(offsets) - 1, size=authors)
    entries, bounds = profiler.take_spans(offsets[chosen], offsets[chosen + 1])
    return order[entries], profiler.owners_of(bounds)


def trial(study: str, authors: int, rate: float, model: str | None) -> np.ndarray:
    """For each cell: whether it has an interval, whether that holds the truth, and its width."""
    rows, owners = draw(authors)
    by_week = study.startswith("trend")
    numbers, kept = pd.factorize(weeks[rows] // (4 if study.endswith("month") else 1) * by_week)
    cells = Cells(numbers, owners, by_author=by_week)
    if rate:
        rise = 1 + (weeks[rows] >= 8) * by_week * (rate < 0.25)
        chances = random.beta(10 * rate, 10 * (1 - rate), authors)[owners] * rise
        values = 1.0 * (random.random(len(rows)) < chances)
        truth = cells.total(cells.weights * rate * rise)
    else:
        values, truth = measure[rows], weekly[kept].to_numpy() if by_week else measure.mean()
    if model:
        apart, threshold = MODELS[model]
        # The model's errors lean by author, and drift over time.
        noise = random.normal(size=len(rows)) + 0.5 * random.normal(size=authors)[owners] + weeks[rows] / 20
        coded = random.permutation(len(rows))[:200]
        found = cells.corrected(expit(apart * values - threshold + noise), coded, values[coded], share=True)
    else:
        found = cells.mean(values, share=bool(rate))
    return np.array([found.low <= found.high, (found.low <= truth) & (truth <= found.high), found.high - found.low])


def show(study: str, authors: int, rate: float, model: str | None = None, about: str = "") -> None:
    trials = arguments.trials if study == "prevalence" else -(-arguments.trials // 4)
    given, held, widths = np.hstack([trial(study, authors, rate, model) for _ in range(trials)])
    about = about or f"a label of {rate:.0%}, {f'200 coded, {model} model' if model else 'known'}"
    print(
        f"{study}, {authors} authors, {about}: {held.sum() / given.sum():.1%} of {given.sum():,.0f}, "
        f"median width {np.nanmedian(widths):.3f}",
        flush=True,
    )


for size in (10, 40, 200):
    for share in (0.05, 0.3):
        show("trend", size, share)
        show("prevalence", size, share)
        for quality in MODELS if size > 10 else ["poor"]:
            show("prevalence", size, share, quality)
        for period in ("trend", "trend by month"):
            show(period, size, share, "poor")
        show("trend by month", size, share, "good")
counts = corpus.posts["repost_count"].to_numpy(float, na_value=0)
for name, measure in {"log repost count": np.log1p(counts), "raw repost count": counts}.items():
    weekly = pd.Series(measure).groupby([weeks, corpus.post_authors]).mean().groupby(level=0).mean()
    for size in (10, 40, 200):
        show("trend", size, 0, about=name)
        show("prevalence", size, 0, about=name)
