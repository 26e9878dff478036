"""The analysis `cascades`: their sizes and depths, who has influence, and how well size is predicted each day."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

import profiler
from profiler import Corpus, Findings, Unsupported
from profiler_cascade import SIZING
from profiler_cascade.graph import influence, rebuilt
from profiler_cascade.metrics import SIZES, size_auc
from profiler_cascade.sizes import NEEDS, Sizing, cuts_of, members, sizes_at, sources

SYSTEMS = ("standing", "author-mean")

_NO_CASCADES = f"There are no cascades to show: {NEEDS}."


def daily_auc(result: profiler.Result) -> pd.Series:
    """A system's weighted AUC on each day that has two sizes."""
    truth = result.truth.assign(author_id=0, size=pd.Categorical(result.truth["size"], SIZES))
    days = truth.groupby(truth["created_at"].dt.strftime("%Y-%m-%d").rename("day"))
    return days.apply(lambda day: size_auc(day, result.predictions.loc[day.index])).dropna().round(4)


def last_days(corpus: Corpus, days: int) -> str:
    """The date from which the last days of root posts start."""
    return f"{corpus.posts['created_at'][~corpus.posts['is_repost']].max() - pd.Timedelta(days=days - 1):%Y-%m-%d}"


def daily_chart(table: pd.DataFrame) -> go.Figure:
    """A line for each column, over days."""
    lines = [go.Scatter(x=table.index, y=table[name], name=name, mode="lines+markers") for name in table]
    return go.Figure(lines, {"yaxis_title": "AUC, weighted by size", "xaxis_type": "category"})


def _structure(stream: profiler.Stream, sizing: Sizing) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """Each root's depth and edges, and tables of the edges and of the accounts."""
    reposts, real = members(stream, sizing), stream.shared(rebuilt, sizing.graph)[1]
    real = real[real["repost"].isin(reposts.index)]
    virtual = reposts[reposts["virtual"]]
    roots = np.append(reposts["root"][real["repost"]], virtual["root"])
    edges = pd.DataFrame(
        {
            "post_id": stream.posts["post_id"].array[roots],
            "source_id": stream.accounts[np.append(real["source"], stream.authors[virtual["root"]])],
            "reposter_id": stream.accounts[np.append(reposts["account"][real["repost"]], virtual["account"])],
            "virtual": np.arange(len(roots)) >= len(real),
        }
    )
    shape = reposts.groupby("root").agg(depth=("depth", "max"), virtual_edges=("virtual", "sum"))
    tables = {"edges": edges.iloc[np.argsort(roots, kind="stable")].reset_index(drop=True)}
    if len(real):
        accounts = np.unique(stream.authors)
        measures = pd.DataFrame(influence(stream, sizing.graph, accounts, np.full(len(accounts), np.inf))).round(4)
        measures.insert(0, "author_id", stream.accounts[accounts])
        tables["influence"] = measures.sort_values("influence", ascending=False, kind="stable", ignore_index=True)
    return shape.assign(edges=pd.Series(roots).value_counts()), tables


def cascades(corpus: Corpus, predictions: object, settings: dict[str, Any], cuts: str, test_days: int) -> Findings:
    """A row for each root post, the distribution of sizes, and with events each cascade's edges."""
    if len(corpus.lacks(["is_repost", "repost_count"])) == 2:  # Said before the stream, a copy of the posts, is made.
        raise Unsupported(_NO_CASCADES)
    stream = corpus.stream
    sizing = Sizing.of(settings).on(stream)
    rows = np.sort(stream.places)
    table = (
        stream.posts[["post_id", "author_id", "created_at"]]
        .assign(reposts=sizes_at(stream, sizing))
        .take(rows)
        .dropna()
    )
    if table.empty or settings["sizes"] not in ("auto", sizing.sizes):
        raise Unsupported(_NO_CASCADES)
    table = table.astype({"reposts": int}).assign(
        size=np.array(SIZES)[np.searchsorted(cuts_of(cuts), table["reposts"])]
    )
    counts = table["reposts"].value_counts().sort_index()
    tables = {"sizes": counts.rename("posts").reset_index()}
    at_least = (counts[::-1].cumsum()[::-1] / len(table))[counts.index > 0]
    axis = {"type": "log", "dtick": 1, "exponentformat": "none"}
    layout = {"xaxis": axis | {"title": "reposts"}, "yaxis": axis | {"title": "share of posts"}}
    charts = {
        "Posts with at least this many reposts": go.Figure(
            go.Scatter(x=at_least.index, y=at_least, mode="lines"), layout
        )
    }
    shares = ", ".join(f"{(table['size'] == size).mean():.1%} {size}" for size in SIZES)
    notes = [
        f"{len(table):,} root posts: {shares}. The largest has {counts.index[-1]:,} reposts.",
        sources(stream, sizing),
    ]
    if sizing.sizes == "events":
        shape, more = _structure(stream, sizing)
        table = table.join(shape.reindex(table.index, fill_value=0))
        if sizing.graph and stream.follows is not None:
            tables["depths"] = table["depth"].value_counts().sort_index().rename("posts").reset_index()
            notes.append(
                f"{table['virtual_edges'].sum():,} of {table['reposts'].sum():,} reposts follow nobody before them, "
                "and have a virtual edge to the root."
            )
        else:
            table = table.drop(columns=shape.columns)
        tables |= more
        if unrooted := int((stream.is_repost & (stream.originals < 0)).sum()):
            notes.append(f"Left out {profiler.counted(unrooted, 'repost')}, as the originals are missing.")
    tables["posts"] = table.sort_values("reposts", ascending=False, kind="stable", ignore_index=True)
    if test_days > 0:
        try:
            results = profiler.compare(
                corpus,
                task="cascade",
                system=SYSTEMS,
                test_from=last_days(corpus, test_days),
                settings={option.name: settings[option.name] for option in SIZING},
                intervals=False,
            )
            daily = pd.DataFrame({result.system: daily_auc(result) for result in results})
        except Unsupported:
            daily = pd.DataFrame()
        if daily.empty:
            notes.append(
                "There is no daily AUC, which needs earlier days to train on, and a day with two sizes of post."
            )
        else:
            tables["daily_auc"], charts["Predicting size: AUC on each day (UTC)"] = (
                daily.reset_index(),
                daily_chart(daily),
            )
    return Findings(tables, charts, notes, aggregates=["sizes", "depths", "daily_auc", *charts, "notes"])
