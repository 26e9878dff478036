"""Give posts and authors a language: the input's code where it means something, and otherwise py3langid's."""

import re
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.support.arrays import Array
from profiler.support.parallel import progress

# py3langid's confidence below which a post follows its author, and an author has no language.
SURE_OF_POST, SURE_OF_AUTHOR = 0.9, 0.5
SAMPLED_POSTS = 30
MOST_CHARACTERS = 400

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
_NOT_LANGUAGE = re.compile(r"\S+://\S+|www\.\S+|[@#]\w+|[^\w\s'’¿¡]+|[\d_]+")


def language_codes(codes: pd.Series) -> pd.Series:
    """ISO 639-1 codes. Twitter's `und`, `qme`, `zxx` and the like, and anything else that is not one, become null."""
    rows, distinct = pd.factorize(codes)
    found = distinct.str.lower().str.extract(r"^\s*([a-z]{2})(?:[-_]\w+)*\s*$")[0].replace(_RETIRED_CODES)
    return pd.Series(found.mask(found.isin(["un", "xx"])).array.take(rows, allow_fill=True), codes.index)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier


def _plainly_english(texts: pd.Series, words: int) -> pd.Series:
    # pandas would leave this pattern to Python's matcher, which takes 50 times as long.
    pattern = rf"(?is)(?:\b(?:{_ENGLISH_WORDS})\b.*){{{words}}}"
    found = pc.match_substring_regex(pa.array(texts, pa.large_string()), pattern)
    return pd.Series(found.to_numpy(zero_copy_only=False), texts.index)


def identify(text: str, sure: float) -> str | None:
    """The language of a text, if the identifier is at least this sure."""
    words = " ".join(_NOT_LANGUAGE.sub(" ", text).split())
    if not words:
        return None
    lang, confidence = _identifier().classify(words.lower())
    return lang if confidence >= sure else None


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
    doubtful = ~english[sample["author"]].to_numpy()
    joined = pa.table({"author": sample["author"][doubtful], "text": texts[doubtful]}).group_by(
        "author", use_threads=False
    )
    lists = joined.aggregate([("text", "list")])
    texts = pd.Series([" ".join(each) for each in lists["text_list"].to_pylist()], lists["author"].to_numpy(), object)
    found = [identify(text, SURE_OF_AUTHOR) for text in progress(texts, "Identifying languages")]
    return pd.Series(found, texts.index, "str").reindex(langs.index).fillna(langs).astype("str")


def lone_languages(texts: pd.Series) -> list[str | None]:
    """What `author_languages` gives where each text is by an author of its own, and has no code."""
    starts = texts.str[:MOST_CHARACTERS]
    english = _plainly_english(starts, 3).tolist()
    return ["en" if plain else identify(text, SURE_OF_AUTHOR) for text, plain in zip(starts, english, strict=True)]


def post_languages(posts: pd.DataFrame, author_langs: Array) -> pd.Series:
    """Each post's language: its code, or else what its text clearly is, or else its author's."""
    usual = pd.Series(author_langs, posts.index, "str")
    texts = posts["text"][posts["lang"].isna() & posts["author_id"].duplicated(keep=False)].str[:MOST_CHARACTERS]
    # The identifier is the slowest step of a run. It would only confirm these, and an author's only post.
    texts = texts[(usual[texts.index] != "en") | ~_plainly_english(texts, 2)]
    distinct = texts.unique()
    found = {text: identify(text, SURE_OF_POST) for text in progress(distinct, "Identifying languages")}
    return posts["lang"].fillna(texts.map(found).astype("str")).fillna(usual)
