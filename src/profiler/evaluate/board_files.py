"""Write a leaderboard to a file."""

from pathlib import Path

from profiler.errors import unknown
from profiler.evaluate.board_text import as_latex, as_markdown, as_table
from profiler.evaluate.rankings import Leaderboard
from profiler.support.files import write_text
from profiler.write.tables import save_table

_SUFFIXES = (".html", ".md", ".csv", ".tex")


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
