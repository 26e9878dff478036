"""Train word2vec on posts, with gensim."""

import zlib
from collections.abc import Iterable

import pandas as pd

from profiler import Unsupported
from profiler_values import WORD2VEC

WORD = r"[#@]?[^\W\d_][\w']+"


def train_word2vec(texts: Iterable[str], dimensions: int = 100) -> pd.DataFrame:
    """A row for each word that is used a few times. One thread and a fixed hash give the same vectors every time."""
    WORD2VEC.require("Training word2vec")
    from gensim.models import Word2Vec

    plain = pd.Series(list(texts), dtype=object).str.lower().str.replace(r"\S+://\S+", " ", regex=True)
    posts = plain.str.findall(WORD).tolist()
    model = Word2Vec(vector_size=dimensions, min_count=3, workers=1, hashfxn=lambda word: zlib.crc32(word.encode()))
    model.build_vocab(posts)
    if not len(model.wv):
        raise Unsupported("word2vec needs posts that share some words, and these have none in common.")
    model.train(posts, total_examples=len(posts), epochs=model.epochs)
    return pd.DataFrame(model.wv.vectors, model.wv.index_to_key).rename(columns=str)
