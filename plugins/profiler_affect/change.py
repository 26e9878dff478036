"""The analysis `change`: compare a group's posts before and after each one's event."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from profiler import SIGNIFICANT, Array, Corpus, Findings, ProfilerError, holm, local_times
from profiler_affect.charts import by_hour
from profiler_affect.events import find_events
from profiler_affect.post_measures import post_measures

WINDOWS = ("before", "after")
AFFECT = ["positive_affect", "negative_affect"]
PLACEBOS = 30
FEWEST_AUTHORS = 5
_EPOCH, _DAY = pd.Timestamp(0, tz="UTC"), pd.Timedelta(days=1)


@dataclass(frozen=True, eq=False)
class Timelines:
    """The posts of the authors who have an event. Times are in days, and `first` and `last` are by author."""

    authors: Array
    times: Array
    measures: pd.DataFrame
    first: Array
    last: Array
    days: int
    gap: int
    min_posts: int

    def windows(self, dates: Array) -> tuple[Array, Array]:
        """Each post's window (0 before, 1 after, -1 neither), and each author's window length, NaN if they have none.

        An author's two windows are equally long, and within the span of their posts.
        """
        length = np.minimum(np.minimum(dates - self.first, self.last - dates) - self.gap, self.days)
        since = self.times - dates[self.authors]
        inside = (np.abs(since) > self.gap) & (np.abs(since) < (self.gap + length)[self.authors])
        side = (since > 0).astype(int)
        counts = np.bincount(2 * self.authors[inside] + side[inside], minlength=2 * len(dates)).reshape(-1, 2)
        enough = counts.min(axis=1) >= self.min_posts
        return np.where(inside & enough[self.authors], side, -1), np.where(enough, length, np.nan)

    def summarise(self, dates: Array) -> pd.DataFrame:
        """Every measure, with a row for each window and author that has enough posts around these dates."""
        side, length = self.windows(dates)
        by = self.measures[side >= 0].groupby([side[side >= 0], self.authors[side >= 0]])
        means, sizes = by.mean(), by.size()
        volume = (sizes / length[sizes.index.get_level_values(1).to_numpy(int)]).rename("volume")
        return pd.concat(
            [volume, means[AFFECT], by[AFFECT].var().add_suffix("_variance"), means.drop(columns=AFFECT)], axis=1
        )

    def drift(self) -> pd.DataFrame:
        """Each author's mean change around random dates: what trends and seasons would give without any event."""
        random = np.random.default_rng(0)
        strata = [(number + random.random(len(self.first))) / PLACEBOS for number in range(PLACEBOS)]
        changes = [_change(self.summarise(self.first + share * (self.last - self.first))) for share in strata]
        return pd.concat(changes).groupby(level=0).mean()


def _change(summary: pd.DataFrame) -> pd.DataFrame:
    return summary.droplevel(0) if summary.empty else summary.loc[1] - summary.loc[0]


def _tests(summary: pd.DataFrame, drift: pd.DataFrame) -> pd.DataFrame:
    """For each measure, the paper's paired t-test, and the same test of the change beyond each author's drift."""
    changes, rows = _change(summary), []
    for measure, column in changes.items():
        change = column.dropna()
        beyond = change - drift[measure].reindex(change.index).fillna(0)
        before, after = (summary[measure][side][change.index].mean() for side in (0, 1))
        row = {"measure": measure, "authors": len(change), "before": before, "after": after, "change": after - before}
        row["drift"] = change.mean() - beyond.mean()
        if len(change) >= FEWEST_AUTHORS and beyond.std() > 1e-12:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", RuntimeWarning)  # Changes that do not vary give NaN.
                test, plain = stats.ttest_1samp(beyond, 0), stats.ttest_1samp(change, 0)
            row |= {
                "effect_size": beyond.mean() / beyond.std(),
                "t": test.statistic,
                "p": test.pvalue,
                "p_plain": plain.pvalue,
            }
        rows.append(row)
    tests = pd.DataFrame(rows).reindex(columns=[*list(rows[0])[:6], "effect_size", "t", "p_plain", "p"])
    corrected = holm(tests["p"])
    return tests.assign(p_corrected=corrected, significant=corrected < SIGNIFICANT)


def _hours(timelines: Timelines, dates: Array, hours: Array) -> pd.DataFrame:
    side, length = timelines.windows(dates)
    posts = timelines.measures[AFFECT].assign(window=side, hour=hours, volume=1 / length[timelines.authors])[side >= 0]
    by, every = (
        posts.groupby(["window", "hour"]),
        pd.MultiIndex.from_product([[0, 1], range(24)], names=["window", "hour"]),
    )
    volume = by["volume"].sum().reindex(every, fill_value=0) / np.isfinite(length).sum()
    table = pd.concat(
        [
            by.size().reindex(every, fill_value=0).rename("posts"),
            volume,
            by[AFFECT].mean(),
            by[AFFECT].var().add_suffix("_variance"),
        ],
        axis=1,
    ).reset_index()
    return table.assign(window=np.array(WINDOWS)[table["window"]])


def change(
    corpus: Corpus,
    predictions: object,
    *,
    events: str,
    phrases: str,
    gender: str,
    days: int,
    gap: int,
    min_posts: int,
    polarity: str,
    zone: str,
    date_order: str | None,
) -> Findings:
    """Compare volume, affect and its variance, reposts, replies, links and questions around each author's event."""
    if days < 1 or gap < 0 or min_posts < 1:
        raise ProfilerError("The options days and min_posts must be 1 or more, and gap 0 or more.")
    found = find_events(corpus, events, phrases, gender, date_order)
    used = found[found["status"].isna()]
    posts = corpus.posts[corpus.posts["author_id"].isin(used["author_id"]) & corpus.posts["created_at"].notna()]
    posts = posts[~posts["post_id"].isin(found.get("post_id", ()))]  # An announcement would be a change of its own.
    authors, times = (
        pd.Index(used["author_id"]).get_indexer(posts["author_id"]),
        ((posts["created_at"] - _EPOCH) / _DAY),
    )
    first, last = times.groupby(authors).agg(["min", "max"]).reindex(range(len(used))).to_numpy(float).T
    timelines = Timelines(
        authors, times.to_numpy(), post_measures(corpus, posts.index, polarity), first, last, days, gap, min_posts
    )
    dates = ((used["date"] - _EPOCH) / _DAY).to_numpy()
    length = timelines.windows(dates)[1]
    found.loc[used.index, "status"] = np.where(np.isfinite(length), "compared", f"under {min_posts} posts in a window")
    compared = int(np.isfinite(length).sum())
    notes = [
        f"{compared:,} of the {found['author_id'].nunique():,} authors with an event are compared. "
        "The events table gives the status of each."
    ]
    if phrases:
        notes.append("Review the matches in that table, delete the wrong ones, and give it back as --set events=FILE.")
    if compared < FEWEST_AUTHORS:
        return Findings(
            {"events": found}, notes=[*notes, f"Nothing is tested, which takes {FEWEST_AUTHORS} authors or more."]
        )
    hours = _hours(timelines, dates, local_times(posts["created_at"], zone).dt.hour.to_numpy())
    rated = Path(polarity).name or "VADER"
    notes += [
        f"Each author's two windows are equally long: {np.nanmedian(length):.0f} days at the median.",
        f"Affect is the share of an own post's words that are positive or negative in {rated}.",
        f"Hours are in {zone}.",
        "Tests are paired and two-sided. Drift is the change seen around random dates. The effect size (Cohen's dz), "
        "t and p are of the change beyond it, and p plain is of the change itself.",
        f"Significant means p under {SIGNIFICANT} after Holm's correction for the number of measures.",
        "The results describe the group. They do not show that the event caused a change, and they diagnose nobody.",
    ]
    tests = _tests(timelines.summarise(dates), timelines.drift())
    charts = by_hour(hours, zone)
    aggregates = ["tests", "hours", *charts, *["notes"] * (not polarity)]
    return Findings({"tests": tests, "hours": hours, "events": found}, charts, notes, aggregates=aggregates)
