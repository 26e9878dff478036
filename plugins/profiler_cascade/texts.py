"""What the default system reads from posts' texts: their form, words and meaning, and whom they mention."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack, vstack

from profiler import Array, Case, Documents, Kind, Lexicon, Stream, meanings, offsets_of, tokenize, view

WORD_BITS, TERM_BITS = 18, 20
OWN_WEIGHT = 0.8  # Of the words paired with their author, beside the words alone.
TERMS = {"stems": TERM_BITS, "hashtags": 18, "mentions": 18}  # Each view, and the bits of its hashes.
AXES = 32  # The main axes of the word vectors.
BLOCK_POSTS = 25_000
# Saved models count these. Other marks need a new portable name.
_MARKS = {"question": ["?", "??"], "exclamation": ["!", "!!", "!!!"], "colon": [":"], "thread": ["🧵", "thread", "1/"]}


@dataclass(frozen=True, eq=False)
class Texts:
    """A row for each root post: counts of its `form`, its `meaning`, the accounts `mentioned`, and hashed `terms`."""

    form: Array
    meaning: Array
    mentioned: csr_array
    terms: dict[str, csr_array]


def texts(stream: Stream) -> Texts:
    """Read every root post of a stream once."""
    handles = stream.posts["handle"].fillna(stream.posts["author_id"]).dropna().drop_duplicates()
    tokens = tokenize("@" + handles)
    whole = np.diff(tokens.offsets) == 1
    accounts = pd.Series(stream.authors[handles.index[whole]], tokens.hashes[tokens.offsets[:-1][whole]])
    accounts = accounts[~accounts.index.duplicated()]

    def read(posts: Documents) -> tuple[Array | csr_array, ...]:
        mentions = posts.hashes(Kind.MENTION)
        named = accounts.reindex(mentions.symbols, fill_value=-1).to_numpy()
        offsets = offsets_of(named >= 0)[np.append(0, mentions.ends)]
        mentioned = csr_array(
            (np.ones(offsets[-1], bool), named[named >= 0], offsets), (len(posts), len(stream.accounts))
        )
        terms = (_unit_rows(view(posts, name).count(bits=bits).matrix(), 1, 4) for name, bits in TERMS.items())
        return _form(posts), meanings(posts)[:, :AXES].astype(np.float32), mentioned, *terms

    form, meaning, mentioned, *terms = stream.describe(read, np.flatnonzero(~stream.is_repost))
    return Texts(form, meaning, mentioned, dict(zip(TERMS, terms, strict=True)))


def _form(posts: Documents) -> Array:
    tokens, length = posts.tokens, posts.ends - posts.starts
    kinds, cases, widths = tokens.kinds, tokens.cases, tokens.ends - tokens.starts
    first, second, before_last, last = (posts.at(kinds, place) for place in (0, 1, -2, -1))
    counts = [posts.count(kinds == kind) for kind in (Kind.MENTION, Kind.HASHTAG, Kind.LINK, Kind.EMOJI, Kind.NUMBER)]
    columns = [
        posts.replies(),
        (last == Kind.LINK) * (1 + (before_last == Kind.LINK)),
        posts.count(widths * (kinds != Kind.LINK)),
        *counts,
        length,
        (first == Kind.PUNCTUATION) * (1 + (second == Kind.MENTION)),
        posts.at(cases, 0) == Case.LOWER,
        posts.count(tokens.gaps == 2),
        posts.count((cases == Case.UPPER) & (widths > 2)),
        10 * posts.count(cases == Case.TITLE) / length.clip(1),
        posts.column("quote_of_id").notna(),
    ]
    return np.column_stack([*columns, Lexicon(_MARKS).count(posts)]).astype(np.float32)


def _unit_rows(counts: csr_array, length: float, padding: int = 8) -> csr_array:
    sizes = np.diff(counts.indptr)
    counts.data = np.repeat(length / np.sqrt(sizes + padding), sizes).astype(np.float32)
    return counts


def with_authors(stems: csr_array, ids: pd.Series) -> csr_array:
    """Each row's hashed stems paired with its author, in columns that are the same in every stream."""
    authors = pd.util.hash_array(ids.str.lower().to_numpy(object)) >> np.uint64(64 - TERM_BITS)
    columns = stems.indices ^ np.repeat(authors.astype(np.int32), np.diff(stems.indptr))
    return csr_array((stems.data, columns, stems.indptr), stems.shape)


def words(posts: Documents) -> csr_array:
    """Words and their pairs, and stems paired with their author, so that each author has topics that do well."""
    own = with_authors(view(posts, "stems").count(bits=TERM_BITS).matrix(), posts.column("author_id"))
    shared = view(posts, "words").count(1, 2, WORD_BITS).matrix()
    return hstack([_unit_rows(shared, 1), _unit_rows(own, OWN_WEIGHT)], format="csr")


def _block(stream: Stream, number: int) -> csr_array:
    return stream.describe(words, np.arange(number * BLOCK_POSTS, min((number + 1) * BLOCK_POSTS, len(stream))))


def training_words(stream: Stream, rows: Array) -> csr_array:
    """`words` for these rising rows of the stream. Each day's training asks for nearly the same, so they are kept."""
    blocks = rows // BLOCK_POSTS
    parts = [stream.shared(_block, int(each))[rows[blocks == each] % BLOCK_POSTS] for each in np.unique(blocks)]
    return vstack(parts, format="csr")
