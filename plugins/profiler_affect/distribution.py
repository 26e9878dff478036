"""The analysis `affects`: what the shipped models say about a corpus as a whole."""

import pandas as pd
import plotly.graph_objects as go

from profiler import Corpus, Findings, Unsupported
from profiler_affect import AFFECTS, NEUTRAL

FEWEST_POSTS = 20  # In a period, for its mean to be drawn.


def _shares(counts: pd.Series, posts: int, name: str) -> tuple[pd.DataFrame, go.Figure]:
    table = pd.DataFrame({name: counts.index, "posts": counts.to_numpy(), "share": counts.to_numpy() / posts})
    felt = table[table[name] != NEUTRAL].head(14)
    return table, go.Figure(
        go.Bar(x=felt[name], y=felt["share"]), {"yaxis": {"title": "share of posts", "tickformat": ".0%"}}
    )


def affects(corpus: Corpus, predictions: dict[str, pd.DataFrame]) -> Findings:
    """Each sentiment's, affect's and emotion's share of the authors' own posts, and the circumplex over time."""
    scored = predictions["affect"]["reason"].isna()
    if not scored.any():
        raise Unsupported(
            "No post could be scored: the affect models need the authors' own text, in English or Spanish."
        )
    affect, circumplex, emotion = (predictions[task][scored] for task in ("affect", "circumplex", "emotion"))
    counts = affect["affect"].value_counts().reindex([*AFFECTS, NEUTRAL], fill_value=0).sort_values(ascending=False)
    tables, charts = {}, {}
    sentiments = predictions["sentiment"]["sentiment"][scored].value_counts().sort_index()
    tables["sentiment"], charts["Negative and positive posts"] = _shares(sentiments, len(affect), "sentiment")
    tables["shares"], charts["Affects other than neutral"] = _shares(counts, len(affect), "affect")
    emotions = emotion["emotions"].explode().value_counts()
    tables["emotions"], charts["The commonest emotions other than neutral"] = _shares(emotions, len(affect), "emotion")
    neutral = counts[NEUTRAL] / len(affect)
    notes = [
        f"{len(affect):,} of {len(scored):,} posts were scored, and {neutral:.0%} of those are neutral. "
        "Reposts, bare links and other languages than English and Spanish get no score.",
        "These are guesses at what a post expresses. They are no diagnosis of anyone.",
    ]
    times = circumplex["created_at"].dropna().dt.tz_convert(None)
    if len(times):
        unit, code = ("day", "D") if (times.max() - times.min()).days < 200 else ("week", "W")
        by = circumplex.groupby(times.dt.to_period(code).dt.start_time.rename(unit))
        means = by[["valence", "activation"]].mean().assign(posts=by.size()).query("posts >= @FEWEST_POSTS")
        if len(means) > 1:
            tables["over_time"] = means.reset_index()
            lines = [
                go.Scatter(x=means.index, y=means[name], name=name, mode="lines") for name in ("valence", "activation")
            ]
            charts[f"Mean valence and activation each {unit} (UTC)"] = go.Figure(lines, {"yaxis_title": "from 1 to 5"})
    if "over_time" not in tables:
        notes.append(f"Nothing is shown over time, which needs times, and two periods of {FEWEST_POSTS} posts or more.")
    return Findings(tables, charts, notes, aggregates=[*tables, *charts, "notes"])
