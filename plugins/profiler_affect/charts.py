"""The paper's figures."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from profiler_affect.wordlists import MIDPOINT

LARGEST_MARK = 38
NAMED_MOODS = 14
FEWEST_POSTS = 10  # In an hour of the day, for its affect to be drawn.
_PIXELS, _LETTER = (38, 26), (7.5, 18)  # The width and height of a step on the smallest axes, and of a letter.
_AXIS = {"range": [0.6, 9.4], "zeroline": False, "showgrid": False, "showline": True, "linecolor": "#8c8c8c"}


def _named(moods: pd.DataFrame, marks: pd.Series, most: int) -> pd.Series:
    """The names of the first moods, but for those that would be written over an earlier one's above its mark."""
    across, up = moods["valence"] * _PIXELS[0], moods["activation"] * _PIXELS[1] + marks / 2
    reach = (moods["mood"].str.len() + 1) * _LETTER[0] / 2
    kept: list[Any] = []
    for row in moods.index[: 4 * most]:
        apart = (abs(across[kept] - across[row]) > reach[kept] + reach[row]) | (abs(up[kept] - up[row]) > _LETTER[1])
        if len(kept) < most and apart.all():
            kept.append(row)
    return moods["mood"].where(moods.index.isin(kept), "")


def _squares(
    moods: pd.DataFrame, size: str, largest: float, named: int = NAMED_MOODS, colour: str | None = None
) -> go.Scatter:
    moods = moods[moods[size] > 0].dropna(subset=[colour or size]).sort_values(size, ascending=False)
    marker = {
        "symbol": "square",
        "size": np.maximum(LARGEST_MARK * np.sqrt(moods[size] / largest), 3),
        "opacity": 0.55,
        "color": "#0072b2",
    }
    if colour:
        marker |= {"color": moods[colour], "colorscale": "Viridis", "showscale": True, "opacity": 0.8, "size": 9}
    return go.Scatter(
        x=moods["valence"],
        y=moods["activation"],
        mode="markers+text",
        text=_named(moods, pd.Series(marker["size"], moods.index), named),
        textposition="top center",
        cliponaxis=False,
        hovertext=[f"{mood}: {value:,.4g}" for mood, value in zip(moods["mood"], moods[colour or size], strict=True)],
        hoverinfo="text",
        marker=marker,
        showlegend=False,
    )


def _circumplex(panels: dict[str, go.Scatter]) -> go.Figure:
    columns = min(len(panels), 2)
    figure = make_subplots(
        -(-len(panels) // columns), columns, subplot_titles=list(panels), vertical_spacing=0.14, horizontal_spacing=0.07
    )
    for number, squares in enumerate(panels.values()):
        figure.add_trace(squares, number // columns + 1, number % columns + 1)
    figure.add_hline(MIDPOINT, line={"color": "#8c8c8c", "width": 1}, layer="below").add_vline(
        MIDPOINT, line={"color": "#8c8c8c", "width": 1}, layer="below"
    )
    figure.update_xaxes(title="valence", **_AXIS).update_yaxes(**_AXIS).update_yaxes(title="activation", col=1)
    return figure.update_layout(height=380 * -(-len(panels) // columns)) if len(panels) > 1 else figure


def circumplexes(moods: pd.DataFrame, periods: dict[str, list[str]], zone: str) -> dict[str, go.Figure]:
    """Figures 1 to 5, as far as the table of moods has their columns."""
    most = moods["posts"].max()
    charts = {"Usage: a square's area is its number of posts": _circumplex({"": _squares(moods, "posts", most)})}
    if moods["entropy"].notna().any():
        charts["Normalised entropy: lighter is higher"] = _circumplex(
            {"": _squares(moods, "posts", most, colour="normalised_entropy")}
        )
    if "activity_rate" in moods and moods["activity_rate"].notna().any():
        squares = _squares(moods, "activity_rate", moods["activity_rate"].max() * 4)
        charts["Activity: a square's area is its authors' posts a day"] = _circumplex({"": squares})
    for name, columns in periods.items():
        largest = moods[columns].max(axis=None)
        title = "Times of day" if name == "times_of_day" else "Monday to Thursday, and Friday to Sunday"
        charts[f"{title} ({zone})"] = _circumplex({column: _squares(moods, column, largest, 10) for column in columns})
    return charts


def by_hour(hours: pd.DataFrame, zone: str) -> dict[str, go.Figure]:
    """Figure 6: each measure over the day, before and after."""
    hours = hours.assign(
        **{name: hours[name].where(hours["posts"] >= FEWEST_POSTS) for name in ("positive_affect", "negative_affect")}
    )
    titles = {
        "volume": "posts a day by each author",
        "positive_affect": "share of words",
        "negative_affect": "share of words",
    }
    return {
        f"{measure.replace('_', ' ').capitalize()} by hour": go.Figure(
            [
                go.Scatter(x=each["hour"], y=each[measure], name=window, mode="lines+markers")
                for window, each in hours.groupby("window", sort=False)
            ],
            {"xaxis": {"title": f"hour ({zone})", "dtick": 3}, "yaxis": {"title": unit, "rangemode": "tozero"}},
        )
        for measure, unit in titles.items()
    }
