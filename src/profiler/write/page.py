"""Write findings as one HTML file that loads nothing from anywhere. Its template, style and scripts are in `assets`."""

import json
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import plotly.offline
from jinja2.utils import htmlsafe_json_dumps

from profiler.plugins.findings import Findings
from profiler.support.display import plain_chart
from profiler.support.files import write_text
from profiler.support.shielding import NEEDS_SHIELD
from profiler.write.sections import Column, Section

MOST_ROWS = 20_000
MOST_BYTES = 9_500_000  # Of tables and charts. Plotly adds 5 MB.
_FEWEST_ROWS = 100  # Tables are cut no shorter than this to save room.
_LARGEST_EXACT = 2**53  # Of JavaScript's whole numbers.


def _cells(column: pd.Series) -> dict[str, Any]:
    """A column's `values`. Where text repeats, each value is there once, and `codes` has each row's place in them."""
    if column.dtype.kind == "M":
        column = column.dt.strftime("%Y-%m-%d %H:%M")
    elif column.dtype.kind in "iu" and (column.abs() > _LARGEST_EXACT).any():
        column = column.astype("str")
    values = json.loads(column.to_json(orient="values", double_precision=15))
    if column.dtype.kind in "iuf":
        return {"values": [int(each) if each is not None and each == int(each) else each for each in values]}
    distinct = {repr(each): each for each in values}
    if 2 * len(distinct) > len(values):
        return {"values": values}
    places = {key: place for place, key in enumerate(distinct)}
    return {"values": list(distinct.values()), "codes": [places[repr(each)] for each in values]}


def _table(table: pd.DataFrame, described: Mapping[str, Column], most_rows: int) -> dict[str, Any]:
    columns = [
        {"name": str(name), **described.get(name, Column())._asdict(), **_cells(column)}
        for name, column in table.head(most_rows).items()
    ]
    return {"columns": columns, "size": min(len(table), most_rows), "total": len(table)}


def _data(sections: list[Section]) -> str:
    """The charts and tables as JSON for a script element. The longest tables are cut until it fits."""
    charts, rows = [list(map(plain_chart, each.charts.values())) for each in sections], MOST_ROWS
    while True:
        tables = [[_table(table, each.columns, rows) for table in each.tables.values()] for each in sections]
        data = {"charts": charts, "tables": tables, "needsShield": NEEDS_SHIELD}
        text = htmlsafe_json_dumps(data, ensure_ascii=False, separators=(",", ":"))
        size = len(text.encode(errors="replace"))
        if size <= MOST_BYTES or rows == _FEWEST_ROWS:
            return text
        rows = max(int(rows * min(MOST_BYTES / size, 0.9)) // 100 * 100, _FEWEST_ROWS)


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def write_page(path: Path, title: str, sections: Mapping[str, Findings], tables_first: bool = False) -> None:
    """A section for each title. With `tables_first`, its first table stands open above its charts."""
    shown = {
        name: each if isinstance(each, Section) else Section(each.tables, each.charts, each.notes, each.methods)
        for name, each in sections.items()
    }
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, loader=jinja2.FunctionLoader(_asset))
    page = environment.get_template("page.html").render(
        title=title,
        sections=shown,
        data=_data(list(shown.values())),
        tables_first=tables_first,
        plotly=plotly.offline.get_plotlyjs() if any(each.charts for each in shown.values()) else "",
        asset=_asset,
    )
    write_text(path, page)
