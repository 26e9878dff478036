"""A leaderboard as the sections of a page."""

import pandas as pd
import plotly.graph_objects as go

from profiler.evaluate.board_text import ACROSS, APART, HOW_RANKED, HOW_TESTED, about
from profiler.evaluate.rankings import Leaderboard, Ranking
from profiler.evaluate.score_charts import CONFUSION_AXES, MOST_LABELS, heatmap
from profiler.plugins.findings import Findings

_TICKS = [round(step * 10.0**power, 2) for power in range(-2, 6) for step in (1, 3)]
FASTEST = 0.01  # Seconds, as a logarithmic axis has no zero.


def intervals_chart(ranking: Ranking) -> go.Figure:
    """Each system's score with its interval."""
    table = ranking.table.dropna(subset="score")[::-1]
    errors = {"array": table["high"] - table["score"], "arrayminus": table["score"] - table["low"], "symmetric": False}
    colours = ["#8c8c8c" if pd.isna(low) else "#0072b2" for low in table["low"]]
    dots = go.Scatter(
        x=table["score"], y=table["system"], mode="markers", error_x=errors, marker={"size": 9, "color": colours}
    )
    return go.Figure(dots, {"xaxis_title": ranking.metric, "yaxis": {"type": "category", "dtick": 1}})


def _speed(ranking: Ranking) -> go.Figure:
    table = ranking.table.dropna(subset=["score", "seconds"])
    dots = [
        go.Scatter(
            x=[max(row.seconds, FASTEST)],
            y=[row.score],
            name=row.system,
            mode="markers",
            marker={"size": 11, "symbol": place // 7 * 2},
        )
        for place, row in enumerate(table.itertuples())
    ]
    axis = {"type": "log", "title": "seconds to train and predict", "tickvals": _TICKS}
    return go.Figure(dots, {"xaxis": axis, "yaxis_title": ranking.metric, "showlegend": True})


def _confusion(ranking: Ranking, target: str) -> go.Figure | None:
    """The best system's, with a menu for the others'."""
    names = [
        name
        for name in ranking.table["system"]
        if name in ranking.results and target in ranking.results[name].confusion
    ]
    maps: list[go.Heatmap] = []
    for name in names:
        counts = pd.DataFrame.from_dict(ranking.results[name].confusion[target], "index")
        counts = counts.loc[
            counts.any(axis=1), counts.any() | counts.any(axis=1).reindex(counts.columns, fill_value=False)
        ]
        if len(counts) > MOST_LABELS:
            return None
        maps.append(heatmap(counts, name=name, visible=not maps))
    buttons = [
        {"label": name, "method": "restyle", "args": [{"visible": [name == each for each in names]}]} for name in names
    ]
    menu = {"buttons": buttons, "x": 0, "xanchor": "left", "y": 1.02, "yanchor": "bottom"}
    return go.Figure(maps, CONFUSION_AXES | {"updatemenus": [menu]})


def _section(ranking: Ranking) -> Findings:
    charts = {"Scores with their intervals": intervals_chart(ranking)}
    if ranking.table["seconds"].notna().any():
        charts["Score against time"] = _speed(ranking)
    for target in dict.fromkeys(target for saved in ranking.results.values() for target in saved.confusion):
        if (figure := _confusion(ranking, target)) is not None:
            charts[f"Confusion matrix of {target}"] = figure
    table = ranking.table.rename(columns={"score": ranking.metric, "memory_mb": "MB"}).dropna(axis=1, how="all")
    others = {name: {each.metric: each.value for each in saved.metrics} for name, saved in ranking.results.items()}
    tables = {
        "ranking": table,
        "every_metric": pd.DataFrame.from_dict(others, "index", float).reset_index(names="system"),
    }
    if len(ranking.published):
        tables["published_results"] = ranking.published.rename(columns={"score": ranking.metric})
    return Findings(tables, charts, [about(ranking), *[APART] * bool(len(ranking.published))])


def board_sections(board: Leaderboard) -> dict[str, Findings]:
    """The matrix across tasks, and then each ranking."""
    titles = {each.title: f"{number}. {each.title}" for number, each in enumerate(board.rankings, 1)}
    matrix = board.overall.rename(columns={title: str(number) for number, title in enumerate(titles, 1)})
    across = {ACROSS: Findings({"ranks": matrix}, notes=[HOW_RANKED, HOW_TESTED])} if len(matrix) else {}
    return across | {titles[each.title]: _section(each) for each in board.rankings}
