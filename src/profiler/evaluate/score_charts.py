"""Charts of one run's scores."""

import pandas as pd
import plotly.graph_objects as go

MOST_LABELS = 20
CONFUSION_AXES = {
    "xaxis": {"title": "predicted", "type": "category"},
    "yaxis": {"title": "true", "type": "category", "autorange": "reversed"},
}


def heatmap(counts: pd.DataFrame, **how: object) -> go.Heatmap:
    """A confusion matrix, with a row for each true label."""
    cells = {"z": counts.to_numpy().tolist(), "x": list(counts.columns), "y": list(counts.index)}
    return go.Heatmap(**cells, texttemplate="%{z:,}", colorscale="Blues", zmin=0, showscale=False, **how)


def confusion_charts(confusion: dict[str, pd.DataFrame]) -> dict[str, go.Figure]:
    """A chart for each target that has few enough labels."""
    return {
        f"Confusion matrix of {target}": go.Figure(heatmap(counts), CONFUSION_AXES)
        for target, counts in confusion.items()
        if len(counts) <= MOST_LABELS
    }
