"""Load the plugin's word lists."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from profiler import Array, Documents, Lexicon, word_lists

FOLDER = Path(__file__).with_name("words")
LANGUAGES = ("en", "es")


def terms(lang: str, section: str) -> dict[str, list[str]]:
    """A section's lists. A language that has none of its own gets the English ones, for their emoji and loan words."""
    return word_lists(FOLDER / f"{lang if lang in LANGUAGES else LANGUAGES[0]}.toml").get(section, {})


@cache
def lexicon(lang: str, *sections: str) -> Lexicon:
    """These sections' lists, as the categories `section_list`."""
    return Lexicon({f"{section}_{name}": each for section in sections for name, each in terms(lang, section).items()})


def posts_with(documents: Documents, lang: str, *sections: str) -> pd.DataFrame:
    """For each document, how many of its posts use each list of these sections."""
    lists = lexicon(lang, *sections)
    return pd.DataFrame(lists.posts_with(documents), columns=lists.categories)


def by_language(langs: pd.Series) -> dict[str, Array]:
    """The row numbers of each language. An unknown language is taken for English."""
    filled = langs.fillna(LANGUAGES[0]).to_numpy()
    return {lang: np.flatnonzero(filled == lang) for lang in sorted(set(filled))}
