"""A leaderboard as text: for a terminal, as Markdown, as LaTeX, or as one long table."""

import re
from collections.abc import Callable, Iterator, Sequence

import pandas as pd

from profiler.evaluate.board_words import heading, plain_metric, plain_name, plain_split, why_apart
from profiler.evaluate.rankings import Leaderboard, Ranking
from profiler.evaluate.significance import SIGNIFICANT
from profiler.write.terminal import aligned

Rows = Sequence[Sequence[str]]
Block = tuple[str, str, Rows]  # A heading, a sentence, and a table with its header.

ACROSS = "Across tasks"
HOW_RANKED = (
    "Metrics are never averaged. A system gets a Borda point for each system that it beats on a task, so coverage "
    "counts too. Numbered columns give its rank in the table of that number."
)
HOW_TESTED = (
    f"Intervals are 95%. p is from a paired test against the best, resampling authors, with Holm's correction for "
    f"every pair. Under {SIGNIFICANT}, a system is behind by more than chance."
)
OVERLAPS = "These systems were trained on examples that they were tested on, so they are not ranked."
_FORMS = {"rank": ".0f", "system": "", "score": ".4f", "low": ".4f", "high": ".4f", "p": ".3f", "seconds": ".1f"}
_FORMS |= {"memory_mb": ",.0f", "source": "", "trained_on": "", "overlap": ",.0f"}
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}"}
_LATEX |= {">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"} | {
    mark: f"\\{mark}" for mark in "&%$#_{}"
}


def _cell(value: float | str, form: str) -> str:
    return "" if pd.isna(value) else format(value, form)


def about(ranking: Ranking) -> str:
    """A sentence on what was tested."""
    lower = not next(iter(ranking.results.values())).higher_is_better
    said = f"{ranking.examples:,} examples, in {plain_split(ranking.split)}.{' Lower is better.' * lower}"
    return f"{said} {OVERLAPS}" if ranking.overlapping else said


def _rows(ranking: Ranking) -> Rows:
    table = ranking.table.assign(system=ranking.table["system"].map(plain_name))
    cells = pd.DataFrame({name: [_cell(value, form) for value in table[name]] for name, form in _FORMS.items()})
    cells["low"] = (cells["low"] + " to " + cells.pop("high")).where(table["low"].notna(), "")
    cells["p"] = cells["p"].mask(table["p"] < 0.001, "<0.001")
    cells = cells.drop(columns=[name for name in ("source", "trained_on", "overlap") if table[name].isna().all()])
    headings = {"score": plain_metric(ranking.metric), "low": "interval", "memory_mb": "MB", "trained_on": "trained on"}
    return [[headings.get(name, name) for name in cells], *cells.to_numpy().tolist()]


def _blocks(board: Leaderboard) -> Iterator[Block]:
    several = len(board.rankings) > 1
    for number, ranking in enumerate(board.rankings, 1):
        yield f"{number}. " * several + heading(ranking), about(ranking), _rows(ranking)
        if len(ranking.published):
            cited = [[row.system, f"{row.score:.4f}", row.source] for row in ranking.published.itertuples()]
            yield "", why_apart(ranking), [["system", plain_metric(ranking.metric), "source"], *cited]
    if several and len(board.overall):
        ranked = len(board.overall.columns) - 4
        rows = [["system", "Borda", "mean rank", "coverage", *map(str, range(1, ranked + 1))]]
        for system, borda, mean, coverage, *ranks in board.overall.itertuples(index=False):
            summary = [plain_name(system), f"{borda:g}", f"{mean:.2f}", f"{coverage} of {ranked}"]
            rows.append(summary + [_cell(each, ".0f") for each in ranks])
        yield ACROSS, HOW_RANKED, rows


def _escaped(board: Leaderboard, escape: Callable[[str], str]) -> Iterator[Block]:
    def clean(text: str) -> str:
        return escape(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text))

    for title, sentence, rows in _blocks(board):
        yield clean(title), clean(sentence), [list(map(clean, row)) for row in rows]


def as_terminal(board: Leaderboard) -> str:
    """Aligned columns."""
    blocks = [
        "\n".join(filter(None, [title, sentence, *aligned(rows)])) for title, sentence, rows in _escaped(board, str)
    ]
    return "\n\n".join([*blocks, HOW_TESTED]) + "\n"


def as_markdown(board: Leaderboard) -> str:
    """A section for each ranking."""
    parts = [HOW_TESTED]
    for title, sentence, (header, *rows) in _escaped(
        board, lambda text: re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", text)
    ):
        lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
        parts += [f"## {title}"] * bool(title) + [sentence, "\n".join(lines)]
    return "\n\n".join(parts) + "\n"


def as_latex(board: Leaderboard) -> str:
    """A table for each ranking, to `\\input` with booktabs and graphicx. A wide one is scaled down to the page."""
    parts = [f"% Needs \\usepackage{{booktabs,graphicx}}. {HOW_TESTED}"]
    for title, sentence, (header, *rows) in _escaped(board, lambda text: "".join(_LATEX.get(c, c) for c in text)):
        lines = [" & ".join(row) + r" \\" for row in (header, *rows)]
        columns = "".join("l" if name in ("system", "source", "trained on") else "r" for name in header)
        caption = f"{title}. " * bool(title) + sentence
        start = [
            r"\begin{table}[!ht]",
            r"\centering\small",
            f"\\caption{{{caption}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            f"\\begin{{tabular}}{{{columns}}}",
        ]
        body = [r"\toprule", lines[0], r"\midrule", *lines[1:], r"\bottomrule"]
        parts.append("\n".join([*start, *body, r"\end{tabular}}", r"\end{table}"]))
    return "\n\n".join(parts) + "\n"


def as_table(board: Leaderboard) -> pd.DataFrame:
    """Every row of every ranking. Rows that are apart from the ranking have no rank."""
    tables = []
    for each in board.rankings:
        rows = pd.concat([each.table, each.published], ignore_index=True)
        about = pd.DataFrame(
            {"task": each.task, "dataset": each.dataset, "split": each.split, "metric": each.metric}, rows.index
        )
        overall = board.overall.iloc[: 0 if each.overlapping else None, :4].astype({"system": "str"})
        rows = about.join(rows).merge(overall, "left").assign(overlapping=each.overlapping)
        training = ["trained_on", "overlap"]  # Last, so that no other column's place depends on them.
        tables.append(rows.drop(columns=training).join(rows[training]))
    return pd.concat(tables, ignore_index=True).astype({"rank": "Int64", "overlap": "Int64"})
