"""Load the plugin's word lists."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from profiler import Array, Documents, Lexicon

LANGUAGES = ("en", "es")


@cache
def _sections(lang: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("words").joinpath(f"{lang}.toml").read_text(encoding="utf-8"))


def terms(lang: str, section: str) -> dict[str, list[str]]:
    """A section's lists. A language that has none of its own gets the English ones, for their emoji and loan words."""
    lists = _sections(lang if lang in LANGUAGES else LANGUAGES[0]).get(section, {})
    return {name: [term.strip() for term in text.split(",")] for name, text in lists.items()}


@cache
def lexicon(lang: str, *sections: str) -> Lexicon:
    """These sections' lists, as the categories `section_list`."""
    return Lexicon({f"{section}_{name}": each for section in sections for name, each in terms(lang, section).items()})


def posts_with(documents: Documents, lang: str, *sections: str) -> pd.DataFrame:
    """For each document, how many of its posts use each list of these sections."""
    lists = lexicon(lang, *sections)
    return pd.DataFrame(documents.total(lists.count(documents) > 0), columns=lists.categories)


def by_language(langs: pd.Series) -> dict[str, Array]:
    """The row numbers of each language. An unknown language is taken for English."""
    filled = langs.fillna(LANGUAGES[0]).to_numpy()
    return {lang: np.flatnonzero(filled == lang) for lang in sorted(set(filled))}
