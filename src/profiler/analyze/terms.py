"""How often authors use each word, phrase, hashtag, emoji or mention."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array

from profiler.corpus.corpus import Corpus
from profiler.corpus.describing import BATCH_POSTS
from profiler.support.arrays import Array, owners_of
from profiler.support.parallel import in_parallel
from profiler.text.scanner import Kind
from profiler.text.tokens import Tokens, tokenize

PHRASES = "phrases"
TERM_SETS = {
    "words": [Kind.WORD],
    PHRASES: [Kind.WORD],
    "hashtags": [Kind.HASHTAG],
    "emoji": [Kind.EMOJI, Kind.EMOTICON],
    "mentions": [Kind.MENTION],
}
MOST_TERMS = 10_000  # Of each set.
SAMPLED_POSTS = 150_000  # The terms are chosen from this many.
_MIX = np.uint64(0x9E3779B97F4A7C15)


def _uses(tokens: Tokens, name: str) -> tuple[Array, Array]:
    """Where each use of a set's terms starts among the tokens, and its hash. A phrase is two words in a row."""
    wanted = np.isin(np.arange(len(Kind)), TERM_SETS[name])[tokens.kinds]
    if name != PHRASES:
        return np.flatnonzero(wanted), tokens.hashes[wanted]
    follows = np.append(wanted & (tokens.gaps == 1), False)
    follows[tokens.offsets] = False
    starts = np.flatnonzero(wanted & follows[1:])
    return starts, tokens.hashes[starts] * _MIX + tokens.hashes[starts + 1]


@dataclass(frozen=True, eq=False)
class Terms:
    """The chosen terms of one set: their hashes, and how they are written."""

    name: str
    hashes: pd.Index
    spellings: list[str]

    def rates(self, part: Corpus) -> csr_array:
        """Each term's uses in 100 tokens of an author's own posts, with a row for each author."""
        tokens, own = part.tokens, ~part.posts["is_repost"].to_numpy()
        starts, hashes = _uses(tokens, self.name)
        columns, posts = self.hashes.get_indexer(hashes), owners_of(tokens.offsets)[starts]
        found = (columns >= 0) & own[posts]
        lengths = np.bincount(part.post_authors, np.diff(tokens.offsets) * own, len(part.authors))
        places = part.post_authors[posts[found]].astype(np.int32), columns[found].astype(np.int32)
        # Turning columns into rows sorts them, which spares a slower sort within each row.
        counts = coo_array((np.ones(found.sum(), np.float32), places), (len(lengths), len(self.hashes))).tocsc().tocsr()
        counts.data *= np.repeat(100 / lengths.clip(1), np.diff(counts.indptr)).astype(np.float32)
        return counts


def common_terms(corpus: Corpus, rows: Array, names: list[str], fewest_authors: int) -> list[Terms]:
    """For each set, the terms that most authors use in these posts. The choice is blind to their groups."""
    lots = pd.util.hash_array(corpus.posts["post_id"].take(rows).to_numpy(object), categorize=False)
    sample = rows[np.argsort(lots)[:SAMPLED_POSTS]]
    sample = sample[np.argsort(corpus.post_authors[sample], kind="stable")]
    texts = corpus.posts["text"]

    def tally(start: int) -> dict[str, pd.DataFrame]:
        posts = sample[start : start + BATCH_POSTS]
        tokens, tallies = tokenize(texts.take(posts)), {}
        for name in names:
            starts, hashes = _uses(tokens, name)
            used_in = posts[owners_of(tokens.offsets)[starts]]
            first = ~pd.Index(hashes + corpus.post_authors[used_in].astype(np.uint64)).duplicated()
            tallies[name] = pd.Series(used_in[first]).groupby(hashes[first], sort=False).agg(["size", "first"])
        return tallies

    tallies, chosen = list(in_parallel(tally, range(0, len(sample), BATCH_POSTS), "Choosing terms")), []
    for name in names:
        terms = pd.concat(each.pop(name) for each in tallies).groupby(level=0).agg({"size": "sum", "first": "first"})
        terms = terms[terms["size"] >= fewest_authors * len(sample) / len(rows)].nlargest(MOST_TERMS, "size")
        tokens = tokenize(texts.take(terms["first"].unique()))
        starts, hashes = _uses(tokens, name)
        starts = pd.Series(starts).groupby(hashes, sort=False).first()[terms.index].to_numpy()
        words = [tokens.strings(starts + place) for place in range(2 if name == PHRASES else 1)]
        spellings = [" ".join(each) for each in zip(*words, strict=True)]
        chosen.append(Terms(name, terms.index, spellings if name == "emoji" else list(map(str.lower, spellings))))
    return chosen
