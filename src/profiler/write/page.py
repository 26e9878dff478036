"""Write findings as one HTML file that loads nothing from anywhere."""

import html
import json
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import plotly.io
import plotly.offline

from profiler.plugins.findings import Findings
from profiler.support.files import write_text

MOST_ROWS = 20_000
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c8c8c"]  # Okabe and Ito's
_AXIS = {"automargin": True, "title": {"standoff": 8}}
_TEMPLATE = {
    "layout": {
        "colorway": COLOURS,
        "font": {"family": "system-ui, sans-serif"},
        "margin": {"t": 30, "r": 20, "b": 50},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}


def _as_text(value: Any) -> Any:
    """A figure whose strings Plotly shows as they are. It would take tags in them for links and styles."""
    if isinstance(value, dict):
        return {key: item if key.endswith("template") else _as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_text, value))
    return html.escape(value, quote=False) if isinstance(value, str) else value


def _chart(figure: Any) -> dict[str, Any]:
    described = _as_text(json.loads(plotly.io.to_json(figure)))
    described["layout"]["template"] = _TEMPLATE
    return described


def _table(table: pd.DataFrame) -> dict[str, Any]:
    shown = table.head(MOST_ROWS)
    times = {
        name: column.dt.strftime("%Y-%m-%d %H:%M")
        for name, column in shown.select_dtypes(["datetime", "datetimetz"]).items()
    }
    rows = json.loads(shown.assign(**times).to_json(orient="values", double_precision=15))
    return {"columns": [str(name).replace("_", " ") for name in table], "rows": rows, "total": len(table)}


def write_page(path: Path, title: str, sections: Mapping[str, Findings], tables_first: bool = False) -> None:
    """A section for each title. With `tables_first`, its first table stands open above its charts."""
    data = [
        {
            "charts": [_chart(figure) for figure in findings.charts.values()],
            "tables": [_table(table) for table in findings.tables.values()],
        }
        for findings in sections.values()
    ]
    folder = files(__package__)
    environment = jinja2.Environment(autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    page = environment.from_string(folder.joinpath("page.html").read_text(encoding="utf-8")).render(
        title=title,
        sections=sections,
        data=data,
        tables_first=tables_first,
        plotly=plotly.offline.get_plotlyjs() if any(each["charts"] for each in data) else "",
        script=folder.joinpath("page.js").read_text(encoding="utf-8"),
    )
    write_text(path, page)
