"""Lexicons of values: the Personal Values Dictionary (Ponizovskiy et al. 2020), or the user's own."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd

from profiler import Array, ProfilerError, read_lexicon
from profiler_values import BASIC_VALUES, SYSTEMS

LANGUAGES = ("bg", "de", "el", "en", "fr", "it", "nl")
# Schwartz puts these two between two systems. They go where the refined theory's usual scoring puts them.
_BETWEEN = {"face": "self-enhancement", "humility": "conservation"}


def _plain(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower().partition(":")[0])


def system_of(name: str) -> str | None:
    """The system that a value belongs to, whether it is named as a system, a basic value or a ValueEval category."""
    names = {value: system for system, values in BASIC_VALUES.items() for value in (system, *values)} | _BETWEEN
    return {_plain(value): system for value, system in names.items()}.get(_plain(name))


def membership(names: list[str]) -> Array:
    """A row for each of these values, with 1 in its system's column."""
    return np.array([[system_of(name) == system for system in SYSTEMS] for name in names], float)


def value_words(lexicon: str = "", lang: str = "en") -> pd.DataFrame:
    """A row for each term, with 1 in the column of each of its systems."""
    if lexicon:
        table = read_lexicon(lexicon)
    else:
        path = Path(__file__).with_name("words") / f"{lang}.json"
        words = pd.Series(json.loads(path.read_text(encoding="utf-8"))).explode()
        table = pd.crosstab(words.to_numpy(), words.index)
    flags = (table.to_numpy() != 0) @ membership(list(table.columns)) > 0
    if not flags.any():
        raise ProfilerError(
            f"{lexicon} names no value system. Its categories must be {', '.join(SYSTEMS)}, or Schwartz's ten values."
        )
    return pd.DataFrame(flags, table.index, SYSTEMS, float)[flags.any(axis=1)]
