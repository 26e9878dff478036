"""The opening of a report: what was read, what was found, and how far to trust it."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from profiler.analyze.study import EVERYONE, Study
from profiler.corpus.targets import Target
from profiler.errors import counted, listed
from profiler.models.model import Model
from profiler.plugins.declarations import Task
from profiler.run.batches import Tables
from profiler.run.summaries import NEUTRAL
from profiler.write.sections import Card, Column, Section, Share

MOST_LANGUAGES, MOST_SHARES = 12, 3
FEW_POSTS, FEW_AUTHORS = 10, 30
Estimated = Mapping[tuple[str, Target], pd.DataFrame]  # By task and target, the rows that `prevalence` would give.
_ESTIMATES = ["measure", "label", "group", "estimate", "low", "high", "units", "open", "authors"]
_COLUMNS = {
    "group": Column("The posts that the row is about."),
    "estimate": Column("A label's share, or a number's mean. Where a label was left open, its score counts."),
    "low": Column("The lower end of the 95% interval."),
    "high": Column("The upper end of the 95% interval."),
    "units": Column("The posts or authors that had a score."),
    "open": Column("Those of them whose label the model left open."),
}


def _left_out(predicted: pd.DataFrame, target: Target, unit: str) -> str:
    """How many examples have no score for a target, and why. It is empty if they all have one."""
    missing = predicted.filter([target.name, *(f"{target.name}:{label}" for label in target.labels[:1])]).isna()
    reasons = predicted["reason"][missing.all(axis=1)].fillna("no answer").str.replace(": .*", "", regex=True)
    causes = "; ".join(f"{reason}: {count:,}" for reason, count in reasons.value_counts().items())
    return f"left out {len(reasons):,} of {counted(len(predicted), unit)} ({causes})." if len(reasons) else ""


def left_out(tasks: Iterable[Task], predictions: Tables) -> list[str]:
    """Sentences on what these tasks gave no score for. Targets with the same causes share one."""
    causes: dict[str, list[str]] = {}
    for task in tasks:
        for target in task.targets:
            if cause := _left_out(predictions[task.name], target, task.unit):
                causes.setdefault(cause, []).append(target.name.replace("_", " "))
    return [f"For {listed(names, 20)}: {cause}" for cause, names in causes.items()]


def _languages(posts: pd.DataFrame) -> pd.Series:
    """The posts in each language. A column of languages may hold anything, so only their codes are named."""
    counts = posts["lang"].fillna("unknown").value_counts()
    names = counts.index.where(counts.index.str.fullmatch("[a-z]{2,3}|unknown"), "other")
    return counts.groupby(names).sum().sort_values(ascending=False, kind="stable").head(MOST_LANGUAGES)


def _read(posts: pd.DataFrame, sizes: pd.Series, skipped: int) -> list[Card]:
    reposts, times, languages = int(posts["is_repost"].sum()), posts["created_at"].dropna(), _languages(posts)
    kinds = [f"{len(posts) - reposts:,} of the authors' own, and {counted(reposts, 'repost')}."]
    kinds += [f"Skipped: {counted(skipped, 'bad record')}."] * bool(skipped)
    span, dates = "No dates", []
    if len(times):
        span = counted((times.max().normalize() - times.min().normalize()).days + 1, "day")
        dates.append(f"From {times.min():%Y-%m-%d} to {times.max():%Y-%m-%d} (UTC).")
    if undated := len(posts) - len(times):
        dates.append(f"Without a time, and so in no chart over time: {counted(undated, 'post')}.")
    shares = [
        f"{name} {count / len(posts):.0%}" for name, count in languages.head(4).items() if count > len(posts) / 200
    ]
    return [
        Card("Posts", f"{len(posts):,}", kinds),
        Card("Authors", f"{len(sizes):,}", [f"The median author has {counted(int(sizes.median()), 'post')}."]),
        Card("Period", span, dates),
        Card("Languages", "".join(shares[:1]), [", ".join(shares[1:])]),
    ]


def _found(study: Study, model: Model, target: Target, rows: pd.DataFrame, predicted: pd.DataFrame) -> Card:
    """One target's leading shares or its mean, what they rest on, and the model's record."""
    unit, rows = model.task.unit, rows[rows["group"] == EVERYONE]
    title, first = f"{target.name.replace('_', ' ').capitalize()} of {unit}s", rows.iloc[0]
    lines = [f"From {first['units']:,} of {counted(len(predicted), unit)}."]
    if first["open"] and target.kind == "label":
        given = "".join(f"{count:,} {label}, " for label, count in predicted[target.name].value_counts().items())
        lines.append(f"Labels: {given}{first['open']:,} left open for too little text or evidence.")
        mostly = bool(2 * first["open"] > first["units"])
        lines.append("Open ones count by their scores" + ", so this is mostly what the model assumes" * mostly + ".")
    unknown = "It comes with no record of its accuracy. To measure it, give 'profiler inspect' labelled data like this."
    trust = ("" if model is study.variables.model else model.system.record) or unknown
    if not target.labels:
        bounded = pd.notna(first["low"])
        interval = f"The mean, with an interval of {first['low']:.2f} to {first['high']:.2f}." * bounded
        return Card(title, f"{first['estimate']:.2f}", [interval or "The mean.", *lines], trust=trust)
    earlier = {label for each in model.task.targets[: model.task.targets.index(target)] for label in each.labels}
    if len(set(target.labels) - earlier) > 1:  # As with bots, which are a type and a gender, and need one share.
        rows = rows[~rows["label"].isin(earlier)]
    if len(rows) > MOST_SHARES:
        rows = rows[(rows["label"] != NEUTRAL) & (rows["estimate"] > 0)].nlargest(MOST_SHARES, "estimate")
        others = ", without neutral" * (NEUTRAL in target.labels)
        lines[0] = f"The top {len(rows)} of {len(target.labels)} labels{others}. {lines[0]}"
    shares = [Share(*row) for row in rows[list(Share._fields)].itertuples(index=False)]
    return Card(title, lines=lines, shares=shares, trust=trust)


def _trust(sizes: pd.Series) -> list[str]:
    """What limits the estimates on this input."""
    notes = [
        "These are models' guesses. The 95% intervals allow for which authors were sampled, but not for the models' "
        "errors, which bias rare labels most. Each card says how its model did on other data.",
        "To correct a share for those errors, code the sample that 'profiler analyze prevalence' draws.",
    ]
    if few := int((sizes < FEW_POSTS).sum()):
        notes.append(
            f"Authors with fewer than {FEW_POSTS} posts: {few:,} of {len(sizes):,}. So little text says little about "
            "an author, and their scores stay near what the model assumes of anyone."
        )
    if len(sizes) < FEW_AUTHORS:
        notes.append(f"With only {counted(len(sizes), 'author')}, the figures say little about anyone else.")
    elif (busiest := sizes.nlargest(len(sizes) // 20).sum() / sizes.sum()) > 1 / 3:
        notes.append(f"The busiest 5% of authors have {busiest:.0%} of the posts, and weigh so in shares of posts.")
    return notes


def _charts(posts: pd.DataFrame) -> dict[str, go.Figure]:
    charts, times, languages = {}, posts["created_at"].dropna(), _languages(posts)
    if len(times):
        days = (times.max() - times.min()).days
        unit, code = ("hour", "h") if days < 4 else ("day", "D") if days < 730 else ("month", "M")
        periods = times.dt.tz_convert(None).dt.to_period(code).dt.start_time
        kinds = posts["is_repost"].map({False: "own posts", True: "reposts"})
        counts = periods.groupby(kinds).value_counts().sort_index()
        bars = [go.Bar(x=each.index.get_level_values(1), y=each, name=kind) for kind, each in counts.groupby(level=0)]
        charts[f"Posts each {unit} (UTC)"] = go.Figure(bars, {"barmode": "stack", "yaxis_title": "posts"})
    if len(languages) > 1:
        charts["Posts by language"] = go.Figure(go.Bar(x=languages.index, y=languages), {"yaxis_title": "posts"})
    return charts


def overview(
    study: Study, posts: pd.DataFrame, models: Sequence[Model], estimated: Estimated, predictions: Tables
) -> Section:
    """Cards and charts on the study's kept `posts`, which have their languages and their `predictions`."""
    sizes = pd.Series(np.bincount(study.corpus.post_authors[study.kept])).loc[lambda each: each > 0]
    by_task = {model.task.name: model for model in models}
    found = [
        _found(study, by_task[task], target, rows, predictions[task]) for (task, target), rows in estimated.items()
    ]
    facts = {"posts": len(posts), "reposts": int(posts["is_repost"].sum()), "authors": len(sizes)}
    tables = {"estimates": pd.concat(estimated.values(), ignore_index=True)[_ESTIMATES]} if estimated else {}
    return Section(
        tables | {"corpus": pd.DataFrame([facts])},
        _charts(posts),
        [*study.notes, *study.cautions(), *_trust(sizes), *left_out((each.task for each in models), predictions)],
        cards={"What was read": _read(posts, sizes, len(study.opened.skips.records)), "What was found": found},
        notes_heading="How far to trust it",
        columns=_COLUMNS,
    )
