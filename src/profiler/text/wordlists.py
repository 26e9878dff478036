"""Word lists that a plugin keeps in a TOML file."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def word_lists(path: Path) -> dict[str, Any]:
    """A plugin's TOML file of word lists, with each string cut at its commas into terms for `Lexicon`.

    >>> from pathlib import Path
    >>> _ = Path("words.toml").write_text('kin = "sister*, my mum"')
    >>> profiler.word_lists(Path("words.toml"))
    {'kin': ['sister*', 'my mum']}
    """
    return _cut(tomllib.loads(path.read_text(encoding="utf-8")))


def _cut(table: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _cut(value) if isinstance(value, dict) else [term.strip() for term in value.split(",")]
        for name, value in table.items()
    }
