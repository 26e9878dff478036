"""The analysis `bots`: what the shipped model says about a corpus as a whole."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from profiler import Corpus, Findings, Unsupported
from profiler_bot_gender import BOT_SHARE, GENDER, TASK, TYPE


def bots(corpus: Corpus, predictions: dict[str, pd.DataFrame]) -> Findings:
    """How many authors get each label, how many the scores add up to, and how sure the model is of the bots."""
    authors = predictions[TASK.name]
    chances = authors["type:bot"].dropna()
    if chances.empty:
        raise Unsupported(
            "No author could be profiled: that needs posts in English, Spanish, French, Italian or Dutch."
        )
    labels = authors[GENDER.name].fillna(authors[TYPE.name].map({"human": "human, gender open"})).fillna("no answer")
    names = [*GENDER.labels, "human, gender open", "no answer"]
    table = pd.DataFrame({"label": names, "authors": labels.value_counts().reindex(names, fill_value=0).to_numpy()})
    scores = authors[[f"{GENDER.name}:{label}" for label in GENDER.labels]].dropna()
    table["share_by_scores"] = pd.Series(scores.mean().to_numpy()).round(4)
    heights, edges = np.histogram(chances, 20, (0, 1))
    axes = {"yaxis_title": "authors", "bargap": 0.05}
    shares = go.Bar(x=GENDER.labels, y=scores.mean())
    charts = {
        "Shares of authors, from their scores": go.Figure(shares, {"yaxis_tickformat": ".0%", "bargap": 0.05}),
        "Authors by predicted label": go.Figure(go.Bar(x=names, y=table["authors"]), axes),
        "Authors by their probability of being a bot": go.Figure(go.Bar(x=edges[1:] - 0.025, y=heights), axes),
    }
    notes = [
        "A label is left open where there is too little evidence, so read shares from the scores.",
        f"With only a post or two, scores stay near what is assumed: {BOT_SHARE:.0%} bots, and as many women as men.",
        "Gender is a guess at a training corpus's binary label. It is not anyone's identity.",
    ]
    return Findings({"labels": table}, charts, notes, aggregates=["labels", *charts, "notes"])
