"""The plugin's word lists, and users' own in their place."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from profiler import ProfilerError, package_file, read_lexicon, word_lists
from profiler_affect import AFFECTS

FOLDER = Path(__file__).with_name("words")
MIDPOINT = 5.0  # Of the scale from 1 to 9 that valence and activation are put on.
_SCALES = [(0, 1), (-1, 1), (1, 5), (1, 7), (1, 9), (1, 10), (0, 10), (-5, 5), (0, 100)]
_NORM_NAMES = {
    "valence": ("valence", "v.mean.sum", "valence mean", "valmn", "valence_mean", "v"),
    "activation": ("activation", "arousal", "a.mean.sum", "arousal mean", "aromn", "arousal_mean", "a"),
}


def terms(name: str) -> list[str]:
    """One of the lists, or an affect's cues."""
    lists = word_lists(FOLDER / "cues.toml")
    return (lists["affects"] if name in AFFECTS else lists)[name]


@cache
def vader() -> pd.Series:
    """VADER's words and their valence, from -4 to 4 (Hutto and Gilbert 2014)."""
    lines = package_file("vaderSentiment", "vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
    valences = pd.Series({line.split("\t")[0].lower(): float(line.split("\t")[1]) for line in lines if line})
    return valences[valences.index.str.fullmatch(r"[a-z][a-z'-]{2,}|[:;][-']?[()dp]|</?3")]


def _norms(table: pd.DataFrame, path: str | Path) -> pd.DataFrame:
    """Valence and activation from 1 to 9, whichever usual scale they were on."""
    named = {name.lower(): name for name in table}
    columns = {
        ours: next((named[each] for each in names if each in named), None) for ours, names in _NORM_NAMES.items()
    }
    if None in columns.values():
        raise ProfilerError(
            f"{path} needs the columns valence and activation (or arousal). It has: {', '.join(table.columns[:12])}."
        )
    norms = table[list(columns.values())].set_axis(list(columns), axis=1)
    norms = (
        norms[(norms != 0).all(axis=1)] if norms.max(axis=None) > 1 and norms.min(axis=None) == 0 else norms
    )  # Empty cells.
    least, most = norms.min(axis=None), norms.max(axis=None)
    # A few words say little about their scale, so 1 to 9, the usual one, gets the benefit of the doubt.
    scales = _SCALES if len(norms) >= 100 else [(1, 9), *_SCALES]
    low, high = next(((low, high) for low, high in scales if low <= least and most <= high), (least, most))
    return (1 + 8 * (norms - low) / (high - low)).round(3)


def mood_affects(lexicon: str = "") -> pd.Series:
    """Each mood word's affect, from our lexicon or the user's. Words without one are left out."""
    table = read_lexicon(lexicon or FOLDER / "moods.csv").rename(
        columns=lambda name: name.lower().replace("_", "-").replace(" ", "-")
    )
    flags = table.loc[:, table.columns.isin(AFFECTS)]
    flags = flags[flags.any(axis=1)]
    return flags.idxmax(axis=1).astype("str") if flags.size else pd.Series([], dtype="str")


def mood_lexicon(lexicon: str = "", norms: str = "") -> pd.DataFrame:
    """`valence`, `activation` and `affect` by mood word. With `norms`, only the moods that they rate."""
    path = lexicon or FOLDER / "moods.csv"
    words = read_lexicon(path)
    table = _norms(read_lexicon(norms), norms) if norms else _norms(words, path)
    table = table[np.isin(table.index, words.index)]
    if table.empty:
        raise ProfilerError(f"{norms or path} rates none of the mood words. Check that it is an English list.")
    return table.assign(affect=mood_affects(lexicon)).rename_axis("mood")
