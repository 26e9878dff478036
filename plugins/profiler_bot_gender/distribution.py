"""The analysis `bots`: what the shipped model says about a corpus as a whole."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from profiler import Corpus, Findings, Unsupported
from profiler_bot_gender import GENDER, TASK


def bots(corpus: Corpus, predictions: dict[str, pd.DataFrame]) -> Findings:
    """How many authors get each label, and how sure the model is of the bots."""
    authors = predictions[TASK.name]
    chances = authors["type:bot"].dropna()
    if chances.empty:
        raise Unsupported("No author could be profiled: that needs some text of their own, in English or Spanish.")
    counts = (
        authors[GENDER.name].fillna("no answer").value_counts().reindex([*GENDER.labels, "no answer"], fill_value=0)
    )
    heights, edges = np.histogram(chances, 20, (0, 1))
    axes = {"yaxis_title": "authors", "bargap": 0.05}
    charts = {
        "Authors by predicted label": go.Figure(go.Bar(x=counts.index, y=counts), axes),
        "Authors by their probability of being a bot": go.Figure(go.Bar(x=edges[1:] - 0.025, y=heights), axes),
    }
    notes = [
        "Probabilities assume that half of all accounts are bots. Where bots are rare, many called so are not.",
        "Gender is a guess at a training corpus's binary label. It is not anyone's identity.",
    ]
    return Findings({"labels": counts.rename_axis("label").rename("authors").reset_index()}, charts, notes)
