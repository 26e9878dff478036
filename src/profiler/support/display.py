"""Show results as short text in a terminal, and as tables and charts in a notebook. Users' text stays text."""

from __future__ import annotations

import html
import json
import re
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

NOTEBOOK_ROWS, TERMINAL_ROWS, MOST_COLUMNS = 15, 8, 14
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
# Plotly's own toolbar has a button that uploads the chart's data.
_TOOLBAR = {"displaylogo": False, "modeBarButtons": [["toImage"], ["zoom2d", "pan2d", "resetScale2d"]]}


def in_notebook() -> bool:
    """Whether this process is a Jupyter kernel."""
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _as_text(value: Any) -> Any:
    """A figure whose strings Plotly shows as they are. It would take tags in them for links and styles."""
    if isinstance(value, dict):
        return {key: item if key.endswith("template") else _as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_text, value))
    return html.escape(value, quote=False).replace("$", "&#36;") if isinstance(value, str) else value


def plain_chart(figure: Any) -> dict[str, Any]:
    """A Plotly figure as JSON values in our style, with its text escaped."""
    import plotly.io

    described = _as_text(json.loads(plotly.io.to_json(figure)))
    described["layout"]["template"] = _TEMPLATE
    return described


class View(NamedTuple):
    """What to show of an object: tables by their captions, and sentences to go above and below them."""

    title: str
    tables: Mapping[str, pd.DataFrame]
    notes: Sequence[str] = ()
    ending: str = ""


class Shown:
    """A base for results. A subclass gives `_view`, and perhaps `_charts`, which only a notebook asks for."""

    def _view(self) -> View:
        raise NotImplementedError

    def _charts(self) -> Mapping[str, Any]:
        return {}

    def __repr__(self) -> str:
        view = self._view()
        lines = [view.title, *view.notes]
        for caption, table in [each for each in view.tables.items() if len(each[1])][:1]:
            lines += [
                _caption(caption, table, TERMINAL_ROWS),
                as_lines(table, TERMINAL_ROWS, 120 // min(table.shape[1], 4)),
            ]
        if len(view.tables) > 1:
            lines.append(f"Also: {', '.join(list(view.tables)[1:])}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        view = self._view()
        parts = [_tag("h4", view.title), *(_tag("p", note) for note in view.notes)]
        for caption, table in view.tables.items():
            if len(table):
                cells = _cells(table, NOTEBOOK_ROWS).to_html(index=False, max_cols=MOST_COLUMNS, border=0)
                parts += [_tag("h5", _caption(caption, table, NOTEBOOK_ROWS)), cells]
        return _as_written("".join(parts) + (_tag("p", view.ending) if view.ending else ""))

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)
        if in_notebook():
            import plotly.io

            for title, figure in self._charts().items():
                display({"text/plain": title, "text/html": _as_written(_tag("h5", title))}, raw=True)
                plotly.io.show(plain_chart(figure), validate=False, config=_TOOLBAR)


def as_lines(table: pd.DataFrame, rows: int, width: int) -> str:
    """A table's first rows and columns for a terminal, with no cell wider than `width`."""
    cells = [list(map(str, table)), *_cells(table, rows).to_numpy().tolist()]
    widths = [min(max(map(len, column)), width) for column in zip(*cells, strict=True)][:8]
    return "\n".join(
        "  ".join(
            (cell if len(cell) <= room else cell[: room - 1] + "…").ljust(room)
            for cell, room in zip(row, widths, strict=False)
        ).rstrip()
        for row in cells
    )


def _tag(name: str, text: str) -> str:
    return f"<{name}>{html.escape(text)}</{name}>"


def _as_written(markup: str) -> str:
    """Jupyter would take what is between two dollar signs for a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x: auto">{markup}</div>'


def _caption(name: str, table: pd.DataFrame, rows: int) -> str:
    caption = name.replace("_", " ").capitalize() if name.isidentifier() else name
    return caption + (f" (the first {rows} of {len(table):,} rows)" if len(table) > rows else "")


def _cells(table: pd.DataFrame, rows: int) -> pd.DataFrame:
    """The first rows as text, with numbers rounded and nulls empty."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
        return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", str(value))[:300]

    head = table.head(rows)
    return head.astype(object).map(cell).mask(head.isna(), "")
