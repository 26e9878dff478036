"""Timeline statistics: the mean and spread of the posts' forms, and how much they repeat themselves."""

import numpy as np
import pandas as pd

from profiler import Array, Documents, Examples, Kind, Sequences, view
from profiler_bot_gender.post_forms import KEYS, MEASURES, post_forms
from profiler_bot_gender.wordlists import by_language, posts_with

_SPREAD = [
    "tokens",
    "characters",
    "numbers",
    "hashtags",
    "mentions",
    "links",
    "word_length",
    "short_word_share",
    "title_case_share",
    "punctuation_share",
]
# The share of distinct words falls as a text grows, which would make anyone who writes long posts look repetitive.
_DISTINCT = ("text", "template", "word_triple", "mention")


def reposted_accounts(reposts: Documents) -> Sequences:
    """Whom each repost is of. Where the format does not say, each counts as another account."""
    codes, accounts = pd.factorize(reposts.column("repost_of_author"))
    # Numbered within each document, so that the numbers, and how they hash, do not depend on the batch or the format.
    pairs = pd.factorize(
        reposts.owners * (len(accounts) + len(codes))
        + np.where(codes < 0, len(accounts) + np.arange(len(codes)), codes)
    )[0]
    return Sequences.of_keys(pairs - pairs[reposts.offsets[reposts.owners]], reposts.offsets)


def statistics(documents: Documents, lang: str) -> pd.DataFrame:
    """A row of named numbers for each document. NaN where there is too little to measure one.

    `_agreement` is the chance that two of a thing are the same, and `_distinct` the share that are different.
    """
    own, reposts = documents.own(), documents.reposts()
    measures, keys = post_forms(own)
    columns: dict[str, Array] = dict(zip(MEASURES, own.mean(measures).T, strict=True))
    varying = measures.take([MEASURES.index(name) for name in _SPREAD], axis=1)
    squares = own.mean(np.square(varying, out=varying)).T
    for name, square in zip(_SPREAD, squares, strict=True):
        columns[f"{name}_spread"] = np.sqrt(np.maximum(square - columns[name] ** 2, 0).round(9))
    columns["characters_variation"] = columns["characters_spread"] / (columns["characters"] + 1)
    columns["repost_share"] = reposts.sizes / np.maximum(documents.sizes, 1)
    for name, posts in posts_with(own, lang, "talk").items():
        columns[name] = posts.to_numpy() / np.maximum(own.sizes, 1)

    words = view(own, "words")
    repeated = {name: Sequences.of_keys(key, own.offsets).count() for name, key in zip(KEYS, keys, strict=True)}
    repeated |= {"word": words.count(), "word_triple": words.count(3, 3), "shape": view(own, "shapes").count(4, 4)}
    repeated |= {kind.name.lower(): own.hashes(kind).count() for kind in (Kind.HASHTAG, Kind.MENTION, Kind.EMOJI)}
    repeated |= {"reposted_account": reposted_accounts(reposts).count()}
    repeated |= {
        "reposted_hashtag": reposts.hashes(Kind.HASHTAG).count(),
        "reposted_pair": view(reposts, "words").count(2, 2),
    }
    for name, counts in repeated.items():
        total, distinct, agreement = counts.repetition().T
        if name in _DISTINCT:
            columns[f"{name}_distinct"] = distinct
        columns[f"{name}_agreement"] = agreement
        if name == "reposted_hashtag":
            columns["reposted_hashtags"] = total / np.maximum(reposts.sizes, 1)
    return pd.DataFrame(np.array(list(columns.values()), np.float32).T, columns=list(columns))


def named_statistics(examples: Examples) -> pd.DataFrame:
    """The statistics of authors in any languages."""
    languages = by_language(examples.table["lang"]).items()
    return pd.concat(
        statistics(examples.documents.take(rows), lang).set_axis(rows) for lang, rows in languages
    ).sort_index()
