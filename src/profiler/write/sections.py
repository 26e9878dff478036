"""What the core's own pages add to `Findings`: cards above a section, and how to show its tables' columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from profiler.plugins.findings import Findings


class Share(NamedTuple):
    """A label's share and its interval, each from 0 to 1. The ends are NaN if there is no interval."""

    label: str
    estimate: float
    low: float
    high: float


class Card(NamedTuple):
    """One answer: a `value` or some `shares`, then small print. The reader can unfold the text on `trust`."""

    title: str
    value: str = ""
    lines: Sequence[str] = ()
    shares: Sequence[Share] = ()
    trust: str = ""


class Column(NamedTuple):
    """How to show a column.

    Attributes:
        meaning: A sentence that explains it.
        under: It is not in the table, but under this other column when a row is opened. It is saved with the rest.
        role: A `score` is drawn as a bar, a `reason` stands in for a blank cell, and `prose` is never cut short.
            A `summary` repeats a score, so an opened row leaves it out.
    """

    meaning: str = ""
    under: str = ""
    role: Literal["", "score", "reason", "prose", "summary"] = ""
    decimals: int | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Section(Findings):
    """Findings with rows of `cards` by their headings, a heading over the notes, and `columns` by name."""

    cards: Mapping[str, Sequence[Card]] = field(default_factory=dict)
    notes_heading: str = ""
    columns: Mapping[str, Column] = field(default_factory=dict)
