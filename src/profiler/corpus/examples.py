"""Examples: what a task draws from a corpus, and all that features get to see."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.describing import BATCH_POSTS
from profiler.corpus.history import History
from profiler.corpus.targets import Unit
from profiler.errors import ProfilerError
from profiler.support.arrays import Array, batches_of, offsets_of, owners_of, take_rows
from profiler.support.memo import Memo, once
from profiler.support.parallel import in_parallel
from profiler.text.documents import Documents

if TYPE_CHECKING:
    from profiler.plugins.declarations import System, Task

REPOST = "a repost, so not the author's own words"
TOO_LITTLE_TEXT = "too little of the author's own text"


@dataclass(frozen=True, eq=False)
class Examples(Memo):
    """Authors, posts or pairs, without their truth. Iterating gives each one's own text, a post to a line.

    Attributes:
        table: A row for each example: `author_id` and `lang`, and for posts and pairs `post_id` and `created_at`.
            A pair's `author_id` is the account that it is about, and `post_author_id` wrote its post.

    >>> list(profiler.shipped_model("affect").examples(profiler.read("examples/tweets.csv")).table)
    ['post_id', 'author_id', 'created_at', 'lang']
    """

    table: pd.DataFrame
    unit: Unit
    _corpus: Corpus
    _rows: Array  # In the corpus's authors, or in its posts.
    _whole: Corpus  # `_corpus` may be only a part of this.
    _whole_rows: Array

    def __len__(self) -> int:
        return len(self.table)

    def __iter__(self) -> Iterator[str]:
        own = self.documents.own()
        texts = own.column("text").tolist()
        return ("\n".join(texts[start:end]) for start, end in zip(own.offsets[:-1], own.offsets[1:], strict=True))

    @once
    def documents(self) -> Documents:
        """Each example's posts with their tokens: an author's timeline, or the one post."""
        return self._corpus.documents(self._posts, offsets_of(self.sizes))

    @property
    def _posts(self) -> Array:
        if self.unit != "author":
            return self._rows
        order, offsets = self._corpus.timelines
        return order[take_rows(offsets, self._rows)[0]]

    @property
    def history(self) -> History:
        """What was known before each example's post was written."""
        if self.unit == "author":
            raise ProfilerError("A feature asked for history, which only posts and pairs have. Use `documents`.")
        stream = self._whole.stream
        rows = stream.places[self._whole_rows]
        accounts = stream.numbers(self.table["author_id"]) if self.unit == "pair" else stream.authors[rows]
        return History(stream, rows, accounts)

    @property
    def sizes(self) -> Array:
        """The number of posts in each example."""
        return np.diff(self._corpus.timelines[1])[self._rows] if self.unit == "author" else np.ones(len(self), int)

    def text_hashes(self) -> pd.Series:
        """A number for each example that changes with its text, but not with the order of its posts."""
        hashes = pd.util.hash_pandas_object(self._corpus.posts["text"].take(self._posts), index=False, categorize=False)
        return pd.Series(np.bincount(owners_of(offsets_of(self.sizes)), hashes.to_numpy() >> 40, len(self)))

    def take(self, rows: Array) -> "Examples":
        """The examples with these row numbers."""
        table = self.table.take(rows).reset_index(drop=True)
        return replace(self, table=table, _rows=self._rows[rows], _whole_rows=self._whole_rows[rows])

    def batch(self, rows: Array) -> "Examples":
        """As `take`, but with a corpus of their own, so that only their posts are tokenised and held as tokens."""
        taken, corpus = self.take(rows), self._corpus
        part = corpus.of_authors(taken._rows) if self.unit == "author" else corpus.of_posts(taken._rows)
        return replace(taken, _corpus=part, _rows=np.arange(len(rows)))

    def beside(self, authors: "Examples") -> tuple["Examples", Array]:
        """Of every post, those in a `batch` of whole timelines, with that batch's tokens, and their row numbers."""
        order, offsets = self._corpus.timelines
        rows = order[take_rows(offsets, authors._whole_rows)[0]]
        return replace(self.take(rows), _corpus=authors._corpus, _rows=np.arange(len(rows))), rows

    def batches(self) -> list[Array]:
        """Row numbers for `batch`, in runs of about `BATCH_POSTS` posts."""
        return batches_of(self.sizes, BATCH_POSTS)

    def of_posts(self, rows: Array) -> "Examples":
        """Each of these posts as an example, where `rows` are from `documents.posts`."""
        return every("post", self._corpus).take(rows)

    def described(self, describe: Callable[["Examples"], pd.DataFrame], identity: Hashable) -> pd.DataFrame:
        """Features that need no fitting, worked out in batches. Folds and systems on one corpus share them."""
        if self._corpus is not self._whole:
            return describe(self)
        whole = every("author" if self.unit == "author" else "post", self._whole)

        def table(corpus: Corpus) -> pd.DataFrame:
            tables = in_parallel(lambda rows: describe(whole.batch(rows)), whole.batches(), "Features")
            return pd.concat(tables, ignore_index=True)

        return self.rows_of(self._whole.shared(table, key=(identity, whole.unit)))

    def rows_of(self, table: pd.DataFrame) -> pd.DataFrame:
        """These examples' rows of a table that has one for each of the corpus's authors, or each of its posts."""
        return table.take(self._rows).reset_index(drop=True)

    def paired_with(self, accounts: Iterable[str]) -> "Examples":
        """Pairs of each of these posts with an account."""
        table = self.table.assign(post_author_id=self.table["author_id"], author_id=pd.array(accounts, "str"))
        return replace(self, table=table, unit="pair")

    def require(self, system: "System") -> None:
        """Raise an error unless the corpus has the columns that a system needs."""
        self._whole.require(system.needs, f"The system '{system.name}'")

    def reasons(self, task: "Task") -> Array:
        """For each example, why nothing sure can be said about it, or None."""
        reasons = np.full(len(self), None, object)
        if task.min_tokens:
            own = self.documents.own()
            short = own.total(own.ends - own.starts) < task.min_tokens
            reasons[short & (self.documents.sizes < (task.enough_posts or np.inf))] = TOO_LITTLE_TEXT
            if self.unit != "author":
                reasons[own.sizes == 0] = REPOST
        if self.unit == "author":
            unread = self._corpus.authors["reason"].take(self._rows)
            reasons[unread.notna().to_numpy()] = unread.dropna().to_numpy()
        return reasons


def every(unit: Unit, corpus: Corpus) -> Examples:
    """Every author, or every post, of a corpus."""
    if unit == "author":
        table = corpus.authors[["author_id", "lang"]]
    else:
        table = corpus.posts[["post_id", "author_id", "created_at", "lang"]]
    rows = np.arange(len(table))
    return Examples(table, unit, corpus, rows, corpus, rows)
