"""Declare an input format as a mapping of fields. Importing this loads no numerical library."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from profiler.plugins.declarations import Reader

if TYPE_CHECKING:
    import pyarrow as pa

    from profiler.read.sources import Source

Columns = dict[str, "pa.Array"]

# Columns while reading, for posts that change. Of a post's rows, those with the highest `VERSION` count.
VERSION, DELETED = "(version)", "(deleted)"
FIRST_ID = "(first id)"  # Of an edited post, where each version has an id of its own.
LATEST_ID = "(latest id)"  # Holds that own id for as long as `post_id` holds the first.
EDIT_COLUMNS = (VERSION, DELETED, LATEST_ID)
FRAME_ROWS = "(rows)"  # A label that reading adds if asked: the numbers of a post's rows, from 1, separated by spaces.


@dataclass(frozen=True)
class Fields:
    """Where a format keeps each column. The one mapping reads JSON and tables.

    A path is `user.screen_name`, `langs[0]` or `referenced_tweets[type=retweeted].id` in JSON, and a column's name in a
    table. Names in a table match whatever their letter case, spaces and punctuation.

    >>> fields = profiler.Fields({"post_id": "key", "handle": "by.name", "text": "says"}, marks=["says by{"])
    >>> fields.reader("chirps").name
    'chirps'

    Attributes:
        paths: For each column of the posts table, paths separated by spaces, of which the first with a value counts.
            `url`, a link to the post, restores an id that was rounded. Other names are for `adjust`.
        marks: The format is recognised by any one of these sets of names, each separated by spaces. In JSON a name is a
            key at any depth, and `key{` or `key[` is one that holds an object or a list.
        envelopes: Keys under which a JSON record holds its posts, as a list or as one.
        includes: For look-up lists beside an envelope, the path in a post that their entries fill in, by `id`.
        notices: A JSON record with one of these keys and no post is passed over without a report.
        adjust: Changes a batch's columns in place, for what paths cannot say. It may set `skip`, a mask of rows that
            are not posts.
        unpack: Yields the posts of one JSON record as dicts, where no envelope leads to them.
        includes_file: Where the look-up lists are a file of their own: how the names of the posts' file and of that
            file begin.
        open_ended: The format's other fields are labels even in JSON. In a table they always are.
    """

    paths: Mapping[str, str]
    marks: Sequence[str]
    _: KW_ONLY
    envelopes: Sequence[str] = ()
    includes: Mapping[str, str] = field(default_factory=dict)
    notices: Sequence[str] = ()
    adjust: Callable[[Columns, Source], None] | str | None = None
    unpack: Callable[[Any], Iterable[dict[str, Any]]] | str | None = None
    includes_file: tuple[str, str] | None = None
    open_ended: bool = False

    def recognises(self, source: Source) -> bool:
        """Whether a file has one of the `marks`."""
        from profiler.read.mapped import has_marks

        return has_marks(self, source)

    def read(self, source: Source) -> Iterator[pa.Table]:
        """The file's posts in batches."""
        from profiler.read.mapped import read_mapped

        return read_mapped(self, source)

    def reader(self, name: str, **settings: Any) -> Reader:
        """The declaration for a plugin to hand over. `settings` are those of `Reader`."""
        return Reader(name, self.recognises, self.read, **settings)
