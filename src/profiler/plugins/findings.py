"""What an analysis returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from profiler.support.display import Shown, View

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Findings(Shown):
    """What an analysis gives: tables, charts and notes. All of their text is shown as text, never as markup.

    Attributes:
        tables: By name, which `profiler analyze` gives to each one's file.
        charts: Plotly figures, by title.
        notes: Sentences on what was used, and on what the data could not support.
        methods: A paragraph for a paper, which ends the page.
        sheets: The names of tables for the user to fill in. A file of one that was edited is never replaced.
        aggregates: The names of the tables and charts that can hold no id, handle, post, path or rare word, and
            `notes` if that is true of the notes. A report for sharing has only these.

    >>> findings = profiler.Findings({"sizes": pd.DataFrame({"posts": [62]})}, notes=["Reposts count too."])
    """

    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    charts: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()
    methods: str = ""
    sheets: Sequence[str] = ()
    aggregates: Sequence[str] = ()

    def _view(self) -> View:
        return View("Findings", self.tables, self.notes, self.methods)

    def _charts(self) -> Mapping[str, Any]:
        return self.charts
