"""A corpus: posts, their authors, and whatever labels and follow edges came with them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from profiler.corpus.languages import post_languages
from profiler.errors import Unsupported, counted, listed
from profiler.support.arrays import Array, offsets_of, owners_of, take_rows
from profiler.support.display import Shown, View
from profiler.support.memo import Memo, once

if TYPE_CHECKING:  # Reading alone needs no compiler.
    from profiler.corpus.stream import Stream
    from profiler.text.documents import Documents
    from profiler.text.tokens import Tokens


MOST_TIMELINE_POSTS = 50_000


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Memo, Shown):
    """An input in memory: its posts, their authors, and any label columns and follow edges. `read` makes one.

    Attributes:
        posts: The posts table.
        authors: `author_id`, `lang` and `reason`, which says why an author's posts could not be read. In PAN input an
            id that is in two languages has two rows, and `genre` is for the output to repeat.
        post_authors: Each post's row in `authors`.
        labels: The input's other columns, with a row for each post. Features never see them.
        follows: `follower_id` and `followee_id`, if a graph was given.
        earlier: A posts table of further history. Its posts are not examples.
        identified: Posts without a language have been through the identifier.

    >>> corpus = profiler.read("examples/tweets.csv")
    >>> len(corpus.posts), len(corpus.authors)
    (62, 7)
    """

    posts: pd.DataFrame
    authors: pd.DataFrame
    post_authors: Array
    labels: pd.DataFrame = field(default_factory=pd.DataFrame)
    follows: pd.DataFrame | None = None
    earlier: pd.DataFrame | None = None
    identified: bool = False

    def __getstate__(self) -> dict[str, object]:
        """What goes to another process. It works the rest out again."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def _view(self) -> View:
        times, languages = self.posts["created_at"].dropna(), self.posts["lang"].value_counts()
        notes = [f"From {times.min():%Y-%m-%d} to {times.max():%Y-%m-%d} (UTC)."] if len(times) else []
        notes += [f"Languages: {listed(languages.index, 6)}."] * bool(len(languages))
        notes += [f"Labels: {listed(self.labels, 6)}."] * bool(len(self.labels.columns))
        posts = self.posts[["post_id", "author_id", "created_at", "lang", "is_repost", "text"]]
        return View(f"{counted(len(posts), 'post')} by {counted(len(self.authors), 'author')}", {"posts": posts}, notes)

    @once
    def tokens(self) -> "Tokens":
        """The tokens of every post, found once and shared by all tasks and systems."""
        from profiler.text.tokens import tokenize

        return tokenize(self.posts["text"])

    @cached_property
    def stream(self) -> "Stream":
        """These posts and the earlier ones in order of time, with reposts linked to their originals."""
        from profiler.corpus.stream import Stream

        return Stream(self.posts, self.earlier, self.follows)

    @cached_property
    def timelines(self) -> tuple[Array, Array]:
        """The rows of `posts` in order of author, and the offset at which each author's start."""
        sizes = np.bincount(self.post_authors, minlength=len(self.authors))
        return np.argsort(self.post_authors, kind="stable"), offsets_of(sizes)

    def documents(self, posts: Array, offsets: Array) -> "Documents":
        """These rows of `posts`, grouped by `offsets`."""
        from profiler.text.documents import Documents

        return Documents.of(self.tokens, self.posts, posts, offsets)

    def with_post_languages(self) -> "Corpus":
        """The corpus with a language for each post that has enough text. It is slow, and tasks on authors skip it."""
        return self if self.identified or not self.posts["lang"].hasnans else self._with_post_languages

    @cached_property
    def _with_post_languages(self) -> "Corpus":
        langs = post_languages(self.posts, self.authors["lang"].to_numpy()[self.post_authors])
        return replace(self, posts=self.posts.assign(lang=langs), identified=True)

    def author_ids(self, accounts: pd.Series) -> pd.Series:
        """Ids for accounts that are named by id or by handle. An unknown one stays as it is."""
        named = self.posts.dropna(subset="handle").drop_duplicates("handle")
        ids = dict(zip(named["handle"].str.lower(), named["author_id"], strict=True))
        found = accounts.str.lstrip("@").str.lower().map(ids).astype("str").fillna(accounts)
        return accounts.where(accounts.isin(self.authors["author_id"]), found)

    def own_posts(self) -> "Documents":
        """A document for each post that is not a repost."""
        rows = np.flatnonzero(~self.posts["is_repost"].to_numpy())
        return self.documents(rows, np.arange(len(rows) + 1))

    def describe(self, describe: Callable[["Documents"], Any], rows: Array) -> Any:
        """An array, sparse matrix or table with a row for each of these rows of `posts`. It keeps no tokens."""
        from profiler.corpus.describing import describe_posts

        return describe_posts(self.posts, rows, describe)

    def lacks(self, columns: Iterable[str]) -> list[str]:
        """Those of these columns that have no value anywhere, in the posts or in their history."""
        tables = [self.posts] if self.earlier is None else [self.posts, self.earlier]
        return [column for column in columns if not any(_has_values(table[column]) for table in tables)]

    def require(self, columns: Iterable[str], who: str) -> None:
        """Raise an error that names `who`, unless each of these columns has a value somewhere."""
        if missing := self.lacks(columns):
            raise Unsupported(f"{who} needs {' and '.join(missing)}, which this input does not have.")

    def of_posts(self, rows: Array) -> "Corpus":
        """These rows of `posts`, without their labels."""
        return Corpus(self.posts.take(rows).reset_index(drop=True), self.authors, self.post_authors[rows])

    def of_authors(self, rows: Array) -> "Corpus":
        """These rows of `authors` and their posts, without their labels. Of a huge timeline, a sample."""
        order, offsets = self.timelines
        entries, offsets = take_rows(offsets, rows)
        authors = self.authors.take(rows).reset_index(drop=True)
        posts, owners = order[entries], owners_of(offsets)
        if np.diff(offsets).max(initial=0) > MOST_TIMELINE_POSTS:
            kept = _sampled(self.posts["text"].take(posts), owners)
            posts, owners = posts[kept], owners[kept]
        return Corpus(self.of_posts(posts).posts, authors, owners)


def _sampled(texts: pd.Series, owners: Array) -> Array:
    """A mask of at most `MOST_TIMELINE_POSTS` of each author's posts, which their order does not affect."""
    table = pd.DataFrame({"owner": owners, "text": pd.util.hash_array(texts.to_numpy(object), categorize=False)})
    lots = pd.util.hash_pandas_object(
        table.assign(copy=table.groupby(["owner", "text"]).cumcount())[["text", "copy"]], index=False
    )
    return (lots.groupby(owners).rank(method="first") <= MOST_TIMELINE_POSTS).to_numpy()


def _has_values(column: pd.Series) -> bool:
    return bool((column if column.dtype == bool else column.notna()).any())
