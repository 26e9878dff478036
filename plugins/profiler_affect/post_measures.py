"""What `change` measures in each post."""

from functools import partial

import numpy as np
import pandas as pd

from profiler import Corpus, Documents, Kind, Lexicon, ProfilerError, read_lexicon
from profiler_affect.wordlists import vader

# LIWC 2007 to 2022, and NRC. The paper's negative affect takes in anger, anxiety and sadness.
_CATEGORIES = {
    "positive": ("posemo", "emo_pos", "positive", "positive emotions"),
    "negative": ("negemo", "emo_neg", "negative", "negative emotions", "anger", "anx", "anxiety", "sad", "sadness"),
}


def _polarity(path: str) -> Lexicon:
    if not path:
        return Lexicon(pd.DataFrame({"positive": vader() > 0, "negative": vader() < 0}))
    table = read_lexicon(path).rename(columns=str.lower)
    chosen = {side: table.loc[:, table.columns.isin(names)] for side, names in _CATEGORIES.items()}
    if any(each.empty for each in chosen.values()):
        raise ProfilerError(f"{path} needs the categories positive and negative, or posemo and negemo.")
    return Lexicon(pd.DataFrame({side: (each > 0).any(axis=1) for side, each in chosen.items()}))


def post_measures(corpus: Corpus, rows: pd.Index, polarity: str) -> pd.DataFrame:
    """For these rows of the posts table: shares of words, and flags as 0 and 1. NaN where one does not apply."""
    measure = partial(_measures, _polarity(polarity), bool(polarity))
    return corpus.describe(measure, rows.to_numpy())


def _measures(polarity: Lexicon, any_language: bool, documents: Documents) -> pd.DataFrame:
    tokens, own = documents.tokens, ~documents.column("is_repost").to_numpy()
    words = documents.count(np.isin(tokens.kinds, [Kind.WORD, Kind.EMOTICON]))
    rated = own & (words > 0) & ((documents.column("lang").fillna("en") == "en").to_numpy() | any_language)
    shares = polarity.count(documents, longest=True) / np.where(rated, words, np.nan)[:, None]
    asks = (tokens.kinds == Kind.PUNCTUATION) & np.isin(tokens.codes[tokens.starts], list(map(ord, "?¿？")))
    flags = {
        "replies": documents.replies(),
        "links": documents.count(tokens.kinds == Kind.LINK) > 0,
        "questions": documents.count(asks) > 0,
    }
    columns = {"positive_affect": shares[:, 0], "negative_affect": shares[:, 1], "reposts": (~own).astype(float)}
    return pd.DataFrame(columns | {name: np.where(own, flag, np.nan) for name, flag in flags.items()})
