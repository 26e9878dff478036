"""The analysis `value-profiles`: what the shipped models say about a corpus's authors and posts."""

import pandas as pd
import plotly.graph_objects as go

from profiler import Corpus, Findings, Unsupported
from profiler_values import CATEGORIES, SYSTEMS

SHOWN_AUTHORS = 12
OF_AUTHORS = "Value profiles of the most active authors"


def value_profiles(corpus: Corpus, predictions: dict[str, pd.DataFrame]) -> Findings:
    """How often each system is dominant, the most active authors' scores, and the share of posts in each category."""
    handles = corpus.posts["handle"].groupby(corpus.post_authors).first()
    authors = predictions["values"].rename(columns=lambda name: name.removeprefix("value_system:"))
    authors = authors.assign(posts=(~corpus.posts["is_repost"]).groupby(corpus.post_authors).sum(), handle=handles)
    authors = authors[authors["reason"].isna()].sort_values("posts", ascending=False, kind="stable")
    posts = predictions["valueeval"]["values"].dropna()
    if posts.empty:
        raise Unsupported("No post could be scored: the value models need the authors' own text, in English.")
    counts = authors["value_system"].value_counts().reindex(SYSTEMS, fill_value=0)
    systems = pd.DataFrame(
        {"value_system": SYSTEMS, "authors": counts.array, "share": counts.array / max(len(authors), 1)}
    )
    uses = posts.explode().value_counts().reindex(CATEGORIES, fill_value=0).sort_values(ascending=False, kind="stable")
    categories = pd.DataFrame({"category": uses.index, "posts": uses.array, "share": uses.array / len(posts)})
    shown = authors.head(SHOWN_AUTHORS)
    names = shown["handle"].fillna(shown["author_id"]).str[:20]
    charts = {
        "Authors by dominant value system": go.Figure(go.Bar(x=SYSTEMS, y=counts.array), {"yaxis_title": "authors"}),
        OF_AUTHORS: go.Figure(
            [go.Bar(x=names, y=shown[system], name=system) for system in SYSTEMS],
            {"barmode": "stack", "yaxis_title": "score", "xaxis_type": "category"},
        ),
        "Values that posts appeal to": go.Figure(
            go.Bar(x=categories["category"], y=categories["share"]),
            {"yaxis": {"title": "share of posts", "tickformat": ".0%"}},
        ),
    }
    if authors.empty:
        charts = {name: chart for name, chart in charts.items() if "posts" in name}
    notes = [
        f"{len(authors):,} of {len(corpus.authors):,} authors were scored. A score says which values their words "
        "stress more than other people's do. It is no measure of what they believe.",
        f"{(posts.str.len() == 0).mean():.0%} of the posts appeal to no value, and count for no author.",
        "Which value a post appeals to was learned from arguments and a dictionary, and is unchecked on tweets.",
    ]
    aggregates = ["systems", "categories", *(title for title in charts if title != OF_AUTHORS), "notes"]
    return Findings({"systems": systems, "categories": categories}, charts, notes, aggregates=aggregates)
