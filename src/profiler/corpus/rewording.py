"""Examples with other words and all else the same, to see what a model makes of the difference."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.examples import Examples
from profiler.corpus.stream import Stream
from profiler.support.arrays import Array, owners_of


@dataclass(frozen=True, eq=False)
class _Drafts(Corpus):
    """Each post sees the history of its example in `originals`, and is in no other post's."""

    originals: Examples = field(kw_only=True)

    @cached_property
    def stream(self) -> Stream:
        """The originals' stream, with these posts as drafts at their originals' moments."""
        whole = self.originals._whole
        drafts = self.posts.assign(
            post_id="draft " + self.posts.index.astype("str"),
            created_at=self.posts["created_at"].shift(len(self.posts)),
            repost_count=self.posts["repost_count"].shift(len(self.posts)),
        )
        stream = Stream(drafts, pd.concat([whole.posts, whole.earlier], ignore_index=True), whole.follows)
        stream.moments[stream.places] = self.originals.history.moments
        return stream


def reworded(originals: Examples, posts: Array, offsets: Array, **columns: object) -> Examples:
    """Each of `originals` made anew from `posts[offsets[i]:offsets[i + 1]]`, with other `columns`, such as `text`.

    `posts` are rows from `originals.documents.posts`.
    """
    corpus, rows = originals._corpus, np.arange(len(originals))
    table = corpus.posts.take(posts).reset_index(drop=True).assign(**columns)
    if originals.unit == "author":
        made = Corpus(table, corpus.authors.take(originals._rows).reset_index(drop=True), owners_of(offsets))
    else:
        made = _Drafts(table, corpus.authors, corpus.post_authors[posts], originals=originals)
    return replace(originals, _corpus=made, _rows=rows, _whole=made, _whole_rows=rows)
