"""The studies' charts."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from profiler.support.display import COLOURS

MOST_LABELS = 12  # That get a chart over time.
MOST_POINTS = 2000  # Of each colour in a scatter.
MOST_NAMED = 400  # Features that are offered a name in it.
_LOG_TICKS = [step * 10**power for power in range(8) for step in (1, 2, 5)]
_LEGEND = {"traceorder": "normal", "orientation": "h", "y": 1.02, "yanchor": "bottom"}


def _colours(table: pd.DataFrame) -> dict[str, str]:
    """A colour for each group, in the order of their names. Of too many, only the largest are drawn."""
    largest = table.groupby("group")["authors"].sum().nlargest(len(COLOURS)).index
    return dict(zip(sorted(largest), COLOURS, strict=False))


def not_drawn(table: pd.DataFrame, most_labels: float = np.inf) -> list[str]:
    """Notes on the groups and labels of a table of estimates that its charts leave out."""
    limits = {"group": (len(COLOURS), "largest"), "label": (most_labels, "commonest")}
    return [
        f"Only the {most} {which} {name}s are drawn. The table has all {table[name].nunique()}."
        for name, (most, which) in limits.items()
        if table[name].nunique() > most
    ]


def _bars(table: pd.DataFrame, middle: str) -> dict[str, Any]:
    return {"array": table["high"] - table[middle], "arrayminus": table[middle] - table["low"], "width": 0}


def _series(rows: pd.DataFrame, group: str, colour: str, coded: bool) -> list[go.Scatter]:
    """One group's line, which is broken at empty and thin periods. Thin ones are hollow points with faint bars."""
    thin, common = rows[rows["thin"].eq(True)], {"legendgroup": group, "name": group, "showlegend": False}
    solid = rows.where(rows["thin"].eq(False))
    runs = [run for _, run in solid.dropna(subset="low").groupby(solid["low"].isna().cumsum())]
    band = {
        "x": [day for run in runs for day in (*run.index, *run.index[::-1], None)],
        "y": [end for run in runs for end in (*run["high"], *run["low"][::-1], None)],
    }
    faint = f"rgba({', '.join(map(str, bytes.fromhex(colour[1:])))}, 0.2)"
    hollow = {"color": colour, "symbol": "circle-open", "size": 6}
    traces = [
        go.Scatter(band | common, fill="toself", fillcolor=faint, mode="lines", line_color=faint, hoverinfo="skip"),
        go.Scatter(common, x=thin.index, y=thin["estimate"], mode="markers", marker=hollow),
        go.Scatter(
            common, x=solid.index, y=solid["estimate"], mode="lines+markers", marker={"color": colour, "size": 4}
        ),
    ]
    traces[1].error_y, traces[2].showlegend = _bars(thin, "estimate") | {"color": faint}, True
    dotted = {"color": colour, "dash": "dot", "width": 1}
    return traces + [go.Scatter(common, x=rows.index, y=rows["counted"], mode="lines", line=dotted)] * coded


def over_time(table: pd.DataFrame, step: str, marks: dict[str, str], coded: bool) -> dict[str, go.Figure]:
    """A chart for each of the commonest labels, with a line for each group, and one of the volume."""
    days = pd.period_range(table["period"].min(), table["period"].max(), freq=step).start_time
    colours, charts, measure = _colours(table), {}, table["measure"].iloc[0]
    labels = table.groupby(table["label"].fillna(""))
    for label in labels["estimate"].mean().nlargest(MOST_LABELS).index:
        lines = {
            group: rows.set_index("period").reindex(days) for group, rows in labels.get_group(label).groupby("group")
        }
        traces = [trace for group, colour in colours.items() for trace in _series(lines[group], group, colour, coded)]
        axis: dict[str, Any] = (
            {"title": "share, as a mean of authors", "tickformat": "~%"} if label else {"title": "mean"}
        )
        shown = pd.concat(lines[group] for group in colours)
        if (solid := shown[shown["thin"].eq(False)])["low"].count():  # Thin periods' intervals would flatten the rest.
            ends = pd.concat([solid["low"], solid["high"], shown["estimate"], shown["counted"]])
            axis["range"] = [ends.min() - (room := 0.06 * (ends.max() - ends.min())), ends.max() + room]
        title = f"{measure}{f': {label}' * bool(label)}{' (dotted: before the correction)' * coded}"
        charts[title] = go.Figure(traces, {"yaxis": axis})
    for volume in ("posts", "authors"):
        bars = [
            go.Bar(x=days, y=lines[group][volume], name=group, marker_color=each) for group, each in colours.items()
        ]
        charts[f"Volume of {volume}"] = go.Figure(bars, {"yaxis_title": volume, "barmode": "stack"})
    rule = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"dash": "dash", "width": 1, "color": "#47525f"}}
    caption = {"yref": "paper", "y": 1, "xanchor": "left", "xshift": 3, "yanchor": "top", "showarrow": False}
    for chart in charts.values():
        chart.update_layout(
            xaxis_type="date",
            showlegend=len(colours) > 1,
            legend=_LEGEND,
            shapes=[rule | {"x0": date, "x1": date} for date in marks],
            annotations=[caption | {"x": date, "text": text} for date, text in marks.items()],
        )
    return charts


def shares_chart(table: pd.DataFrame, coded: bool) -> go.Figure:
    """Each label's estimate and interval for each group. With `coded`, the plain count is beside it."""
    names, colours, traces = table["label"].fillna(table["measure"]), _colours(table), []
    order = table["estimate"].groupby(names).mean().sort_values().index
    for number, (group, colour) in enumerate(colours.items()):
        rows = table[table["group"] == group]
        places = order.get_indexer(names[rows.index]) + 0.7 * (0.5 - (number + 0.5) / len(colours))
        common = {"y": places, "mode": "markers", "name": group, "legendgroup": group, "hoverinfo": "x+name"}
        traces.append(go.Scatter(common, x=rows["estimate"], error_x=_bars(rows, "estimate"), marker_color=colour))
        cross = {"color": colour, "symbol": "x-thin-open", "size": 8}
        traces += [go.Scatter(common, x=rows["counted"], marker=cross, showlegend=False)] * coded
    shares = {"tickformat": "~%", "rangemode": "tozero"} if table["label"].notna().any() else {}
    layout = {
        "xaxis": shares | {"title": "estimate, with its 95% interval"},
        "yaxis": _rows_axis(order),
        "height": 160 + len(order) * (14 + 12 * len(colours)),
    }
    return go.Figure(traces, layout).update_layout(showlegend=len(colours) > 1, legend=_LEGEND)


def _rows_axis(names: pd.Index | pd.Series) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names), "range": [-0.6, len(names) - 0.4]}
    return ticks | {"zeroline": False, "showgrid": False, "ticksuffix": " "}


def _ranked(strongest: pd.DataFrame, colours: dict[str, str], axis: str) -> go.Figure:
    """The strongest features of each group, with their intervals."""
    rows = strongest.sort_values(["group", "effect"], ascending=[False, True], ignore_index=True)
    traces = [
        go.Scatter(
            x=each["effect"],
            y=each.index,
            error_x=_bars(each, "effect"),
            name=group,
            mode="markers",
            marker_color=colours[group],
            hovertext=each["set"] + ": " + each["feature"],
            hoverinfo="x+text",
        )
        for group, each in rows.groupby("group")
    ]
    layout = {"xaxis": {"title": axis, "rangemode": "tozero"}, "yaxis": _rows_axis(rows["feature"])}
    return go.Figure(traces, layout).update_layout(height=130 + 20 * len(rows), showlegend=True, legend=_LEGEND)


def _scatter(table: pd.DataFrame, strongest: pd.DataFrame, colours: dict[str, str], axis: str) -> go.Figure:
    """Each feature's effect against how many authors have it. The strongest are named where there is room."""
    places = pd.DataFrame({"x": table["effect"], "y": np.log10(table["authors"])})
    scaled = (places / (places.max() - places.min()).clip(lower=0.1)).to_numpy()
    named: list[int] = []
    for row in [*strongest.index, *table["effect"][table["significant"]].abs().nlargest(MOST_NAMED).index]:
        if all((abs(scaled[row] - scaled[other]) > (0.1, 0.05)).any() for other in named):
            named.append(row)
    traces = []
    for (significant, group), rows in table.groupby(["significant", table["group"].where(table["significant"], "")]):
        rows = rows.iloc[:: len(rows) // MOST_POINTS + 1].combine_first(rows.filter(named, axis=0))
        marker = {"color": colours[group] if significant else "#b8bec6", "size": 5, "opacity": 0.55}
        name = group if significant else "not significant"
        traces.append(
            go.Scatter(x=rows["effect"], y=rows["authors"], hovertext=rows["feature"], name=name, marker=marker)
        )
        traces[-1].update(mode="markers", hoverinfo="text+x+y")
    shown = table.loc[named]
    words = go.Scatter(x=shown["effect"], y=shown["authors"], text=shown["feature"], mode="text", showlegend=False)
    words.update(textposition="top center", hoverinfo="skip", cliponaxis=False)
    layout = {
        "xaxis_title": axis,
        "yaxis": {"title": "authors who have it", "type": "log", "tickvals": _LOG_TICKS},
        "height": 560,
    }
    return go.Figure([*traces, words], layout).update_layout(legend=_LEGEND)


def contrast_charts(table: pd.DataFrame, strongest: pd.DataFrame, by: str, groups: list[str]) -> dict[str, go.Figure]:
    """The ranked chart, if anything is significant, and the scatter. Without `groups`, `by` is a number."""
    colours = dict(zip(groups or [by], cycle(COLOURS)))
    axis = across = "difference from the rest, in standard deviations" if groups else f"standardised slope on {by}"
    charts = {"The strongest features, with 95% intervals": _ranked(strongest, colours, axis)} if len(strongest) else {}
    if len(groups) == 2:
        table = table.assign(effect=table["effect"].where(table["group"] == groups[1], -table["effect"]))
        across = f"more in {groups[0]} ← difference in standard deviations → more in {groups[1]}"
    return charts | {f"Features by {by}, and how widely they are used": _scatter(table, strongest, colours, across)}
