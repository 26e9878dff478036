"""Write findings as one HTML file that loads nothing from anywhere."""

import json
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import plotly.offline

from profiler.plugins.findings import Findings
from profiler.support.display import plain_chart
from profiler.support.files import write_text

MOST_ROWS = 20_000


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
            "charts": [plain_chart(figure) for figure in findings.charts.values()],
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
