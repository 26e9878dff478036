"""What a post looks like: the paper's orthographic set (section 4.2), and the plugin's word lists."""

from pathlib import Path

import numpy as np
import pandas as pd

from profiler import Documents, Kind, Lexicon, word_lists

WORDS = Path(__file__).with_name("words.toml")
MOST_HASHTAGS = 4
_PHONE = r"(?:\+\d{1,3}[ .-]?)?(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b|\+\d[\d -]{8,14}\d\b"
_CUT_LINK = r"https?://\S*(?:…|\.\.\.)"


def marks_lexicon() -> Lexicon:
    """Question and exclamation marks, like signs, and emoticons."""
    return Lexicon(word_lists(WORDS)["orthographic"])


def modality_lexicon() -> Lexicon:
    """Swear words and weasel phrases."""
    return Lexicon({name: word_lists(WORDS)[name] for name in ("swear", "weasel")})


def orthography(posts: Documents, marks: Lexicon) -> pd.DataFrame:
    """A row of counts for each post."""
    kinds, text = posts.tokens.kinds, posts.column("text")
    table = pd.DataFrame(marks.count(posts), columns=marks.categories)
    hashtags = posts.count(kinds == Kind.HASHTAG).clip(0, MOST_HASHTAGS + 1)
    for number in range(MOST_HASHTAGS + 2):
        table[f"hashtags_{number}" + "_or_more" * (number > MOST_HASHTAGS)] = hashtags == number
    faces = posts.count((kinds == Kind.EMOJI) | (kinds == Kind.EMOTICON))
    cut = text.str.count(_CUT_LINK)
    return table.assign(
        other_emoticons=(faces - table[["likes", "positive_emoticons", "negative_emoticons"]].sum(axis=1)).clip(0),
        mentions=posts.count(kinds == Kind.MENTION),
        full_links=(posts.count(kinds == Kind.LINK) - cut).clip(0),
        cut_links=cut,
        numbers=posts.count(kinds == Kind.NUMBER),
        phone_numbers=text.str.count(_PHONE),
    ).astype(np.float32)
