"""A leaderboard as the sections of a page: who is best, whether the lead is real, and what it costs."""

import pandas as pd
import plotly.graph_objects as go

from profiler.errors import listed
from profiler.evaluate.board_text import ACROSS, HOW_RANKED, HOW_TESTED, about
from profiler.evaluate.board_words import duration, heading, plain_metric, plain_name, standings, why_apart
from profiler.evaluate.rankings import TRIVIAL, Leaderboard, Ranking
from profiler.evaluate.score_charts import CONFUSION_AXES, MOST_LABELS, heatmap
from profiler.evaluate.significance import SIGNIFICANT
from profiler.support.display import COLOURS
from profiler.write.sections import Card, Column, Section

_TICKS = [round(step * 10.0**power, 2) for power in range(-2, 6) for step in (1, 3)]
FASTEST = 0.01  # Seconds, as a logarithmic axis has no zero.
SUMMARY = "At a glance"
_SCORE = Column(decimals=4)
_COLUMNS = {
    "system": Column(role="prose"),
    "trained_on": Column("The data that it learned from.", role="prose"),
    "low": Column("The lower end of the score's 95% interval.", decimals=4),
    "high": Column("The upper end of the score's 95% interval.", decimals=4),
    "standing": Column("Whether it is behind the best of ours by more than chance.", role="prose"),
    "p": Column(HOW_TESTED, decimals=3),
    "seconds": Column("To train and predict. Where systems share features, the first pays for them.", decimals=1),
    "MB": Column("The process's peak memory.", decimals=0),
    "overlap": Column("The tested examples that were in its training data."),
}


def intervals_chart(ranking: Ranking) -> go.Figure:
    """Each system's score with its interval, and any published results, which have none."""
    table = pd.concat([ranking.table, ranking.published], ignore_index=True).dropna(subset="score")
    cited = "published" if ranking.published.empty else "published, not comparable"
    kinds = (
        pd.Series("ours", table.index).mask(table["source"].notna(), cited).mask(table["system"] == TRIVIAL, TRIVIAL)
    )
    markers = {
        "ours": {"color": COLOURS[0]},
        TRIVIAL: {"color": COLOURS[-1]},
        cited: {"color": COLOURS[5], "symbol": "diamond-open"},
    }
    names, dots = table["system"].map(plain_name), []
    for kind, rows in table.groupby(kinds, sort=False):
        errors = {"array": rows["high"] - rows["score"], "arrayminus": rows["score"] - rows["low"]}
        dot = go.Scatter(x=rows["score"], y=names[rows.index], name=kind, mode="markers", showlegend=kind != TRIVIAL)
        dots.append(dot.update(marker=markers[kind] | {"size": 9}, error_x=errors if kind == "ours" else None))
    order = {"categoryorder": "array", "categoryarray": names[::-1]}
    layout = {
        "xaxis_title": plain_metric(ranking.metric),
        "yaxis": {"type": "category", "dtick": 1, **order},
        "showlegend": bool((kinds == cited).any()),
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1.02, "yanchor": "bottom"},
    }
    return go.Figure(dots, layout | ({"height": 120 + 22 * len(table)} if len(table) > 14 else {}))


def _speed(ranking: Ranking) -> go.Figure:
    table = ranking.table.dropna(subset=["score", "seconds"])
    dots = [
        go.Scatter(
            x=[max(row.seconds, FASTEST)],
            y=[row.score],
            name=plain_name(row.system),
            mode="markers",
            marker={"size": 11, "symbol": place // 7 * 2},
        )
        for place, row in enumerate(table.itertuples())
    ]
    axis = {"type": "log", "title": "seconds to train and predict", "tickvals": _TICKS}
    return go.Figure(dots, {"xaxis": axis, "yaxis_title": plain_metric(ranking.metric), "showlegend": True})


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
        {"label": plain_name(name), "method": "restyle", "args": [{"visible": [name == each for each in names]}]}
        for name in names
    ]
    return go.Figure(maps, CONFUSION_AXES | {"updatemenus": [{"buttons": buttons}]})


def _best(ranking: Ranking, ours: pd.DataFrame) -> Card:
    best, table = ours.iloc[0], ranking.table
    interval = f", with a 95% interval of {best['low']:.4f} to {best['high']:.4f}" * pd.notna(best["low"])
    lines = [f"Its {plain_metric(ranking.metric)} is {best['score']:.4f}{interval}."]
    lines += [f"The trivial baseline has {each:.4f}." for each in table["score"][table["system"] == TRIVIAL].dropna()]
    ahead = table["system"][table["rank"] < best["rank"]]
    lines += [f"Published results that are ahead of it: {listed(ahead, 5)}."] * bool(len(ahead))
    return Card("Best of ours" if len(ahead) or len(ranking.published) else "Best", best["system"], lines)


def _lead(ours: pd.DataFrame) -> Card:
    title = "Is the lead real?"
    if ours["p"].isna().all():
        return Card(title, "Not tested", ["That takes a second system, and results with intervals."])
    best, second, close = ours.iloc[0], ours.iloc[1], ours[~(ours["p"] < SIGNIFICANT)].iloc[1:]
    test = "p < 0.001" if second["p"] < 0.001 else f"p = {second['p']:.3f}"
    gap = f"It leads {second['system']} by {abs(best['score'] - second['score']):.4f} ({test})."
    gap = f"It is level with {second['system']}." if second["rank"] == best["rank"] else gap
    if close.empty:
        return Card(title, "Yes", [gap, "Every other system is behind by more than chance."])
    return Card(title, "Not clearly", [gap, f"Not clearly behind it: {listed(close['system'], 5)}."])


def _cost(ours: pd.DataFrame) -> Card:
    title, best = "Time to train and predict", ours.iloc[0]
    if pd.isna(best["seconds"]):
        return Card(title, "Unknown", ["Its predictions were made elsewhere."])
    close, timed = ours[~(ours["p"] < SIGNIFICANT)].dropna(subset="seconds"), ours.dropna(subset="seconds")
    quick, fastest = (each.loc[each["seconds"].idxmin()] for each in (close, timed))
    if quick.name != best.name:
        line = f"{quick['system']} is not clearly behind, and takes {duration(quick['seconds'])}."
    elif fastest.name != best.name:
        line = f"The fastest, {fastest['system']}, takes {duration(fastest['seconds'])} and is clearly behind."
    else:
        line = "No other system is faster."
    return Card(title, duration(best["seconds"]), [line])


def _verdict(ranking: Ranking) -> list[Card]:
    """The best system, its lead and its time. Results that have no rank have none."""
    ours = ranking.table[ranking.table["rank"].notna() & ranking.table["source"].isna()]
    ours = ours.assign(system=ours["system"].map(plain_name))
    return [_best(ranking, ours), _lead(ours), _cost(ours)] if len(ours) else []


def _ranking_table(ranking: Ranking) -> pd.DataFrame:
    """Ours, and below them the published results that have no rank."""
    standing = standings(ranking.table).mask(ranking.table["source"].notna(), "published")
    if ranking.overlapping:
        standing[ranking.table["system"] != TRIVIAL] = "not ranked: tested on its training data"
    cited = ranking.published.assign(standing="published, not comparable")
    table = pd.concat([ranking.table.assign(standing=standing), cited], ignore_index=True)
    table.insert(5, "standing", table.pop("standing"))
    names = table["system"].map(plain_name)
    table["system"] = names.mask(table.pop("source").notna(), names + " (published)")
    return table.rename(columns={"score": plain_metric(ranking.metric), "memory_mb": "MB"}).dropna(axis=1, how="all")


def _section(ranking: Ranking) -> Section:
    charts = {"Scores with their intervals": intervals_chart(ranking)}
    if ranking.table["seconds"].notna().any():
        charts["Score against time"] = _speed(ranking)
    for target in dict.fromkeys(target for saved in ranking.results.values() for target in saved.confusion):
        if (figure := _confusion(ranking, target)) is not None:
            charts[f"Confusion matrix of {target}"] = figure
    scores = {
        plain_name(name): {plain_metric(each.metric): each.value for each in saved.metrics}
        for name, saved in ranking.results.items()
    }
    metrics = pd.DataFrame.from_dict(scores, "index", float)
    sources = pd.concat([ranking.table["source"], ranking.published["source"]]).dropna().unique()
    notes = [about(ranking), *([why_apart(ranking)] if len(ranking.published) else [])]
    return Section(
        {"ranking": _ranking_table(ranking), "every_metric": metrics.reset_index(names="system")},
        charts,
        notes + [f"Published at {source}" for source in sources],
        cards={"": _verdict(ranking)},
        columns=dict.fromkeys(metrics, _SCORE) | _COLUMNS,
    )


def _summary(board: Leaderboard, sections: dict[str, Section]) -> Section:
    """Each ranking's verdict, and the ranks across tasks."""
    cards = {title.partition(": ")[0]: each.cards[""] for title, each in sections.items()}
    rows = [[title, *(card.value for card in each)] for title, each in cards.items() if each]
    verdicts = pd.DataFrame(rows, columns=["ranking", "best of ours", "is the lead real?", "time"])
    numbers = {each.title: str(number) for number, each in enumerate(board.rankings, 1)}
    matrix = board.overall.assign(system=board.overall["system"].map(plain_name))
    return Section(
        {"verdicts": verdicts, ACROSS: matrix.rename(columns=numbers | {"borda": "Borda"})},
        methods=f"{HOW_TESTED} {HOW_RANKED}",
        columns=dict.fromkeys(["ranking", "best of ours", "system"], Column(role="prose"))
        | {"Borda": Column(decimals=1), "mean_rank": Column(decimals=2)},
    )


def board_sections(board: Leaderboard) -> dict[str, Section]:
    """Each ranking, and before them a summary if there are several."""
    if len(board.rankings) == 1:
        return {heading(each): _section(each) for each in board.rankings}
    sections = {f"{number}. {heading(each)}": _section(each) for number, each in enumerate(board.rankings, 1)}
    return ({SUMMARY: _summary(board, sections)} if len(board.overall) else {}) | sections
