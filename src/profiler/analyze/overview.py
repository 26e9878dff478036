"""The core's own part of a report: the corpus at a glance, and a row for each author."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from profiler.corpus.corpus import Corpus
from profiler.plugins.declarations import Task
from profiler.plugins.findings import Findings
from profiler.run.summaries import per_author

MOST_AUTHORS = 20_000
SAMPLE_CHARACTERS = 160
MOST_LANGUAGES = 12


def overview(corpus: Corpus) -> Findings:
    """Counts, posts over time, and languages."""
    posts, times = corpus.posts, corpus.posts["created_at"].dropna()
    facts = {
        "posts": f"{len(posts):,}",
        "reposts": f"{posts['is_repost'].sum():,}",
        "authors": f"{len(corpus.authors):,}",
    }
    charts, notes = {}, []
    if len(times):
        facts |= {"first post (UTC)": f"{times.min():%Y-%m-%d}", "last post (UTC)": f"{times.max():%Y-%m-%d}"}
        days = (times.max() - times.min()).days
        unit, code = ("hour", "h") if days < 4 else ("day", "D") if days < 730 else ("month", "M")
        periods = times.dt.tz_convert(None).dt.to_period(code).dt.start_time
        kinds = posts["is_repost"].map({False: "own posts", True: "reposts"})
        counts = periods.groupby(kinds).value_counts().sort_index()
        bars = [go.Bar(x=each.index.get_level_values(1), y=each, name=kind) for kind, each in counts.groupby(level=0)]
        charts[f"Posts each {unit} (UTC)"] = go.Figure(bars, {"barmode": "stack", "yaxis_title": "posts"})
    else:
        notes.append("The posts have no times, so nothing is shown over time.")
    languages = posts["lang"].fillna("unknown").value_counts().head(MOST_LANGUAGES)
    charts["Posts by language"] = go.Figure(go.Bar(x=languages.index, y=languages), {"yaxis_title": "posts"})
    return Findings({"corpus": pd.DataFrame([facts])}, charts, notes)


def authors(corpus: Corpus, predictions: Mapping[Task, pd.DataFrame]) -> Findings:
    """The most active authors, with what each task says about them and the start of their latest own post."""
    posts = corpus.posts.groupby(corpus.post_authors)
    own = corpus.posts[~corpus.posts["is_repost"]].sort_values("created_at", na_position="first", kind="stable")
    table = corpus.authors[["author_id", "lang"]].assign(posts=posts.size(), reposts=posts["is_repost"].sum())
    table = table.fillna({"posts": 0, "reposts": 0}).astype({"posts": int, "reposts": int})
    handles = posts["handle"].first().reindex(table.index)
    if (handles.dropna() != table["author_id"][handles.notna()]).any():
        table.insert(1, "handle", handles)
    for task, predicted in predictions.items():
        names = [target.name for target in task.targets]
        if task.unit == "author":
            table[names] = predicted[names]
        elif task.unit == "post":
            summary = per_author(task, predicted).set_index("author_id")[names].reindex(table["author_id"])
            table[[f"{name} ({task.name})" if name in table else name for name in names]] = summary.set_axis(
                table.index
            )
    table["latest own post"] = own["text"].groupby(corpus.post_authors[own.index]).last().str[:SAMPLE_CHARACTERS]
    shown = table.sort_values("posts", ascending=False, kind="stable").head(MOST_AUTHORS)
    notes = (
        [f"These are the {MOST_AUTHORS:,} most active of {len(table):,} authors."] if len(shown) < len(table) else []
    )
    notes.append("Labels are models' guesses, and are empty where the language or the amount of text allows none.")
    return Findings({"authors": shown}, notes=notes)
