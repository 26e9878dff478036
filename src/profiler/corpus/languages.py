"""Give posts and authors a language: the input's code where it means something, and otherwise py3langid's."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import rows_with, whole_array
from profiler.support.arrays import Array, batches_of, offsets_of
from profiler.support.parallel import in_parallel

# py3langid's confidence below which a post follows its author, and an author has no language.
SURE_OF_POST, SURE_OF_AUTHOR = 0.9, 0.5
SAMPLED_POSTS = 30
MOST_CHARACTERS = 400
BATCH_TEXTS = 5000

ISO_CODES = frozenset(
    """aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el en
    eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is it iu ja jv ka
    kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl
    nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw
    ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu""".split()  # noqa: SIM905
)
_RETIRED_CODES = {"in": "id", "iw": "he", "ji": "yi"}
_ENGLISH_WORDS = (
    "the|and|with|that|this|you|your|our|from|have|they|what|for|to|of|is|it|my|just|are|not|be|at|will|but|about|how"
    "|when|been|would"
)


def language_codes(codes: pd.Series) -> pd.Series:
    """ISO 639-1 codes. Twitter's `und`, `qme`, `zxx` and the like, and anything else that is not one, become null."""
    rows, distinct = pd.factorize(codes)
    found = distinct.str.lower().str.extract(r"^\s*([a-z]{2})(?:[-_]\w+)*\s*$")[0].replace(_RETIRED_CODES)
    return pd.Series(found.mask(found.isin(["un", "xx"])).array.take(rows, allow_fill=True), codes.index)


def _plainly_english(texts: pd.Series, words: int) -> pd.Series:
    # pandas would leave this pattern to Python's matcher, which takes 50 times as long.
    pattern = rf"(?is)(?:\b(?:{_ENGLISH_WORDS})\b.*){{{words}}}"
    found = pc.match_substring_regex(pa.array(texts, pa.large_string()), pattern)
    return pd.Series(found.to_numpy(zero_copy_only=False), texts.index)


def identify(texts: pd.Series, sure: float, sizes: Array | None = None) -> Array:
    """The language of each text, or of each run of `sizes` texts, or None unless the identifier is this sure."""
    if texts.empty:
        return np.empty(0, object)
    from profiler.text import identifier, tokens  # Posts that have their languages are spared these.

    sizes = np.ones(len(texts), int) if sizes is None else sizes
    offsets = offsets_of(sizes)

    def batch(rows: Array) -> Array:
        spans = offsets[rows[0] : rows[-1] + 2]
        return identifier.identify(tokens.tokenize(_composed(texts.iloc[spans[0] : spans[-1]])), spans - spans[0], sure)

    return np.concatenate(list(in_parallel(batch, batches_of(sizes, BATCH_TEXTS), "Identifying languages")))


def _combining(data: Array) -> Array:
    return np.flatnonzero(data | 1 == 0xCD)  # The first byte of U+0300 to U+037F.


def _composed(texts: pd.Series) -> pd.Series:
    """With any accent that is a character of its own joined to its letter."""
    loose = rows_with(whole_array(texts), _combining).to_numpy(zero_copy_only=False)
    return texts.mask(loose, texts[loose].str.normalize("NFC")) if loose.any() else texts


def author_languages(posts: pd.DataFrame, post_authors: Array, authors: int, identified: bool = True) -> pd.Series:
    """Each author's language: the commonest among their own posts, or among their reposts if they have none.

    An author whose posts mostly have no code is `identified` from a sample of them, chosen by their text alone.
    """
    own = ~posts["is_repost"].to_numpy()
    counted = own | (np.bincount(post_authors, own, authors) == 0)[post_authors]
    table = pd.DataFrame({"author": post_authors, "lang": posts["lang"].astype("category")})[counted]
    votes = table.groupby(["author", "lang"]).size().sort_values(ascending=False, kind="stable").reset_index()
    langs = votes.drop_duplicates("author").set_index("author")["lang"].astype("str").reindex(range(authors))
    if not identified:
        return langs
    coded = table.groupby("author")["lang"].transform("count") / table.groupby("author")["lang"].transform("size")
    unsure = table[coded < 0.25]
    unsure = unsure.assign(text=posts["text"].take(unsure.index))
    sample = unsure.iloc[
        np.argsort(pd.util.hash_pandas_object(unsure["text"], index=False, categorize=False).to_numpy())
    ]
    sample = sample.groupby("author").head(SAMPLED_POSTS)
    texts = sample["text"].str[:MOST_CHARACTERS]
    # The identifier is the slowest step of reading, and would only confirm these.
    english = _plainly_english(texts, 3).groupby(sample["author"]).mean() > 0.5
    langs[english.index[english]] = "en"
    doubtful = np.flatnonzero(~english[sample["author"]].to_numpy())
    owners = sample["author"].to_numpy()[doubtful]
    asked, sizes = np.unique(owners, return_counts=True)
    found = identify(texts.take(doubtful[np.argsort(owners, kind="stable")]), SURE_OF_AUTHOR, sizes)
    return pd.Series(found, asked, "str").reindex(langs.index).fillna(langs).astype("str")


def lone_languages(texts: pd.Series) -> Array:
    """What `author_languages` gives where each text is by an author of its own, and has no code."""
    starts, langs = texts.str[:MOST_CHARACTERS], np.full(len(texts), "en", object)
    doubtful = ~_plainly_english(starts, 3).to_numpy()
    langs[doubtful] = identify(starts[doubtful], SURE_OF_AUTHOR)
    return langs


def post_languages(posts: pd.DataFrame, author_langs: Array) -> pd.Series:
    """Each post's language: its code, or else what its text clearly is, or else its author's."""
    usual = pd.Series(author_langs, posts.index, "str")
    texts = posts["text"][posts["lang"].isna() & posts["author_id"].duplicated(keep=False)].str[:MOST_CHARACTERS]
    # The identifier is the slowest step of a run. It would only confirm these, and an author's only post.
    texts = texts[(usual[texts.index] != "en") | ~_plainly_english(texts, 2)]
    return posts["lang"].fillna(pd.Series(identify(texts, SURE_OF_POST), texts.index, "str")).fillna(usual)
