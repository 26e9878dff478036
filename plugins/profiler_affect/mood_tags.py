"""Find mood words in posts: as the paper does, in a hashtag at the end, or anywhere."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from profiler import Array, Corpus, Documents, Kind, Lexicon, Matches, Unsupported
from profiler_affect.negation import Negation
from profiler_affect.wordlists import mood_affects

FEWEST_TAGGED = 10


def _find(posts: Documents, moods: Sequence[str]) -> Matches:
    """Matches whose `terms` are places in `moods`."""
    return Lexicon(pd.DataFrame({"mood": 1.0}, index=moods)).find(posts, longest=True)


def _as_tag(mood: str) -> str:
    return f"#{mood.replace(' ', '').replace('-', '')}"


def posts_with_moods(corpus: Corpus, rows: Array, moods: Sequence[str]) -> Documents:
    """Those of these posts that have a mood in any form. The tokens of all of them might not fit in memory."""
    lexicon = Lexicon({"mood": [form for mood in moods for form in (mood, f"#{mood}", _as_tag(mood))]})
    found = corpus.describe(lambda posts: lexicon.count(posts)[:, 0] > 0, rows)
    return corpus.of_posts(rows[found]).own_posts()


def trailing_tags(posts: Documents, moods: Sequence[str]) -> Matches:
    """The mood hashtags that end a post, but for a link to its picture."""
    found = _find(posts, list(map(_as_tag, moods)))
    others = np.cumsum(np.append(0, posts.tokens.kinds != Kind.LINK))
    return Matches(*(each[others[posts.ends[found.entries]] == others[found.ends]] for each in found))


def mood_words(posts: Documents, moods: Sequence[str], only_tags: Sequence[str] = ()) -> Matches:
    """Moods anywhere, as hashtags or as words that are not negated. Those in `only_tags` do not count as words."""
    found = _find(posts, [*moods, *(f"#{mood}" for mood in moods)])
    kept = ~np.isin(found.starts, Negation()(posts)) & ~np.isin(found.terms, np.flatnonzero(np.isin(moods, only_tags)))
    return Matches(*(each[kept] for each in found._replace(terms=found.terms % len(moods))))


def tagged_posts(corpus: Corpus, lexicon: str = "") -> pd.DataFrame:
    """The paper's examples: own posts that end in a mood hashtag, with its affect, and their text without it."""
    moods = mood_affects(lexicon)
    posts = posts_with_moods(corpus, np.flatnonzero(~corpus.posts["is_repost"]), list(moods.index))
    found = trailing_tags(posts, list(moods.index))
    if len(found.entries) < FEWEST_TAGGED:
        raise Unsupported(
            f"Only {len(found.entries)} posts end in a mood hashtag such as #tired, "
            f"and training needs {FEWEST_TAGGED}. Give a larger dump, or a table with a column called affect."
        )
    tagged = posts.take(found.entries)
    cuts = posts.tokens.starts[found.starts] - posts.tokens.text_offsets[tagged.posts]
    texts = [text[:cut].rstrip() for text, cut in zip(tagged.column("text"), cuts, strict=True)]
    return pd.DataFrame({"post_id": tagged.column("post_id"), "affect": moods.to_numpy()[found.terms], "text": texts})
