"""The analysis `value-lexicon`: grow a lexicon from seed words by their neighbours, as valueDict was grown."""

from pathlib import Path

import numpy as np
import pandas as pd

import profiler
from profiler import Corpus, Findings, ProfilerError, counted
from profiler_values import WORD2VEC
from profiler_values.dictionary import value_words
from profiler_values.word2vec import train_word2vec


def _vectors(corpus: Corpus, source: str) -> pd.DataFrame:
    if source == "ours":
        return profiler.word_vectors().drop(columns=["weight", "polarity"])
    if source == "input":
        return train_word2vec(corpus.posts["text"][~corpus.posts["is_repost"]])
    WORD2VEC.require("Reading word vectors")
    from gensim.models import KeyedVectors

    with Path(source).open("rb") as file:
        counts_first = len(file.readline().split()) == 2  # word2vec's files have that header, and GloVe's do not.
        try:
            read = KeyedVectors.load_word2vec_format(
                file.name, binary=source.endswith(".bin"), no_header=not counts_first
            )
        except (ValueError, EOFError, TypeError) as error:
            raise ProfilerError(f"{source} is not a file of word2vec or GloVe vectors ({error}).") from None
    table = pd.DataFrame(read.vectors, pd.Index(read.index_to_key).str.lower())
    return table[~table.index.duplicated()]


def grown_lexicon(
    corpus: Corpus, predictions: object, lexicon: str, vectors: str, neighbours: int, similarity: float
) -> Findings:
    """A word near several seeds goes to the nearest. The table `words` can be given as `--set lexicon=`."""
    from sklearn.neighbors import NearestNeighbors

    listed = value_words(lexicon).stack()
    seeds = listed[listed > 0].index.to_frame(index=False, name=["term", "value"])
    table = _vectors(corpus, vectors)
    known, others = seeds[seeds["term"].isin(table.index)], table[~table.index.isin(seeds["term"])]
    if known.empty or others.empty or neighbours < 1:
        raise ProfilerError(
            "No seed word has a vector and a neighbour. Check the seeds' language, or give other vectors."
        )
    search = NearestNeighbors(n_neighbors=min(neighbours, len(others)), metric="cosine").fit(others.to_numpy())
    distances, rows = search.kneighbors(table.loc[known["term"]].to_numpy())
    added = known.iloc[np.repeat(np.arange(len(known)), rows.shape[1])].rename(columns={"term": "seed"})
    added = added.assign(term=others.index[rows.ravel()], similarity=(1 - distances.ravel()).round(3))
    added = added[added["similarity"] >= similarity].sort_values("similarity", ascending=False, kind="stable")
    added = added.drop_duplicates("term")[["term", "value", "seed", "similarity"]]
    notes = [
        f"{counted(len(known), 'seed')} of {len(seeds):,} had a vector, and added {counted(len(added), 'word')}.",
        "Neighbours include opposites and other senses, so read the added words before you use them.",
    ]
    words = pd.concat([seeds, added[["term", "value"]]], ignore_index=True)
    return Findings({"words": words, "added": added.reset_index(drop=True)}, notes=notes)
