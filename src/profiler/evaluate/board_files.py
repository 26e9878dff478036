"""`profiler leaderboard`."""

from collections.abc import Iterable
from pathlib import Path

from profiler.errors import ProfilerError, unknown
from profiler.evaluate.board_text import as_latex, as_markdown, as_table
from profiler.evaluate.rankings import Leaderboard, rank
from profiler.support.files import write_text
from profiler.support.protection import protects_inputs
from profiler.write.tables import save_table

_SUFFIXES = (".html", ".md", ".csv", ".tex")


@protects_inputs
def leaderboard(results: str | Path | Iterable[str | Path], output: str | Path | None = None) -> Leaderboard:
    """Rank the results in one or more folders, and write the board to `output` as .html, .md, .csv or .tex.

    >>> _ = profiler.compare("examples/pan", "out/ranked", system="baseline")
    >>> profiler.leaderboard("out/ranked", "out/board.md").rankings[0].metric
    'accuracy'
    """
    places = [Path(results)] if isinstance(results, str | Path) else list(map(Path, results))
    if not places:
        raise ProfilerError("Give a folder of results from `profiler compare -o`.")
    board = rank(places)
    if output is not None:
        write_board(board, Path(output))
    return board


def write_board(board: Leaderboard, path: Path) -> None:
    """Write a leaderboard in the format that the file's suffix names."""
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise unknown("leaderboard format", path.suffix, _SUFFIXES)
    if suffix == ".html":
        from profiler.evaluate.board_page import board_sections
        from profiler.write.page import write_page

        write_page(path, "Leaderboard", board_sections(board), tables_first=True)
    elif suffix == ".csv":
        save_table(as_table(board), path)
    else:
        write_text(path, as_markdown(board) if suffix == ".md" else as_latex(board))
