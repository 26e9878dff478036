"""An input and how to read it: PAN XML or a dump, from a file, a folder, a zip or a DataFrame."""

import os
from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.posts import COLUMNS, LABEL_PREFIX
from profiler.errors import ProfilerError, Unsupported, listed, unknown
from profiler.plugins.declarations import Task
from profiler.read.authors import likely_author_columns, names_authors
from profiler.read.pan import AuthorFile, author_files, confirmed_language, language_code, read_authors
from profiler.read.shared_task import JSON_SUFFIXES, TaskInput
from profiler.read.skips import Skips
from profiler.read.sources import Reading, Source, find_sources, printable
from profiler.read.texts import frame_of
from profiler.support.given_tables import as_path
from profiler.support.ledger import is_own_output
from profiler.support.protection import protect

if TYPE_CHECKING:
    from profiler.read.dump import Tables

PAN, FOLLOWS = "pan-xml", "follows"
_DUMP_SUFFIXES = (".json", ".jsonl", ".ndjson", ".js", ".csv", ".tsv", ".xlsx", ".parquet")


@dataclass(frozen=True, eq=False)
class Input:
    """Posts to read. Wherever the API takes one, a path, a DataFrame, a `Corpus` or a sequence of texts will do.

    >>> table = pd.DataFrame({"said": ["Herons again"]})
    >>> profiler.read(profiler.Input(table, columns={"text": "said"})).posts["text"].tolist()
    ['Herons again']

    Attributes:
        columns: The input's own name for a column of the posts table, such as `{"text": "body"}`.
        follows: A table of `follower_id` and `followee_id`. By default, a `follows.csv` beside the posts.
        history: A dump of earlier posts, for features that look back.
        date_order: `dmy` or `mdy`, for dates such as 01/02/2023.
        strict: A bad record is an error, not a counted skip.
    """

    source: str | Path | pd.DataFrame | Corpus | Iterable[Any]
    _: KW_ONLY
    columns: Mapping[str, str] = field(default_factory=dict)
    follows: str | Path | pd.DataFrame | None = None
    history: str | Path | pd.DataFrame | Corpus | None = None
    date_order: str | None = None
    strict: bool = False


InputLike: TypeAlias = Input | str | Path | pd.DataFrame | Corpus | Iterable[Any]


class Opened:
    """One reading of an input. It finds the files at once, and reads them when asked.

    `labels` names fields to keep from a platform's JSON. Our own earlier output under `apart_from` is not input.
    Without `languages`, a dump's authors have only those that it declares, which is faster.
    """

    def __init__(
        self,
        given: InputLike,
        *,
        labels: Sequence[str] = (),
        apart_from: str | Path | None = None,
        languages: bool = True,
    ) -> None:
        self.languages = languages
        self.input = given if isinstance(given, Input) else Input(given)
        if not isinstance(source := self.input.source, str | os.PathLike | pd.DataFrame | Corpus):
            self.input = replace(self.input, source=(source := frame_of(source)))
        self.input = replace(self.input, follows=as_path(self.input.follows))
        for name in self.input.columns:
            if name not in COLUMNS:
                raise unknown("column", name, COLUMNS)
        if self.input.date_order not in (None, "dmy", "mdy"):
            raise unknown("date order", str(self.input.date_order), ["dmy", "mdy"])
        self.skips = Skips(self.input.strict)
        self.formats, self.rows_read = Counter[str](), 0  # Files by format, and a dump's posts with their copies.
        self.reading = Reading(self.skips, self.input.columns, tuple(labels), self.input.date_order)
        self.path = Path(source) if isinstance(source, str | os.PathLike) else None
        self.frame = source if isinstance(source, pd.DataFrame) else None
        protect(self.input.follows, self.input.history if isinstance(self.input.history, str | Path) else None)
        self.name = printable(str(self.path or "The table"))
        self._first_labels: pd.DataFrame | None = None  # Of the first chunk that was read.
        self._names_authors = False
        self.records: TaskInput | None = None  # If it is in a shared task's JSON layout.
        self._wanted = ""  # That layout in words, for an input that turns out not to have it.
        self.sources = [] if self.path is None else _apart(find_sources(self.path, self.reading), self.path, apart_from)

    def read_as(self, task: Task) -> bool:
        """Take the input for a shared task's own files from now on, if it is in that task's layout. Says whether."""
        found = None if self.input.columns else TaskInput.among(self.sources, task)
        if (found and found.layout) != (self.records and self.records.layout):
            self.records = found
            vars(self).pop("corpus", None)
        if not (task.pan and task.pan.in_json):
            self._wanted = ""
            return task.pan is not None and self.pan_files is not None
        named = "" if task.pan.input == "*" else f" called {task.pan.input}"
        self._wanted = f"{task.name} takes JSON files{named} with '{task.pan.id}' and '{task.pan.text}'."
        return found is not None

    @cached_property
    def pan_files(self) -> list[AuthorFile] | None:
        """The authors' files, if this is PAN input."""
        suffixes = [source.suffix for source in self.sources]
        if self.path is None or suffixes.count(".xml") < max(1, sum(map(suffixes.count, _DUMP_SUFFIXES))):
            return None
        return author_files(self.sources, self.language)

    @property
    def language(self) -> str | None:
        """The language that the input's own folder is named after, unless its first XML files say otherwise."""
        if self.path is None:
            return None
        folder = self.path if self.path.is_dir() else self.path.parent
        return confirmed_language(language_code(folder.resolve().name), self.sources)

    def read_pan(self, files: Sequence[AuthorFile]) -> Corpus:
        """The corpus of some of `pan_files`."""
        corpus = read_authors(files)
        if corpus.posts.empty:
            raise self.skips.nothing_readable(self.name)
        self.skips.report()
        return corpus

    @cached_property
    def corpus(self) -> Corpus:
        """Everything in the input."""
        if isinstance(self.input.source, Corpus):
            return self.input.source
        if self.records is not None:
            corpus = self.records.whole()
            self.skips.records[:] = dict.fromkeys(self.skips.records)  # One file may be both the input and the truth.
            self.skips.report()
            return corpus
        if self.pan_files is not None:
            self.formats[PAN] = len(self.pan_files)
            return self.read_pan(self.pan_files)
        return self.read_whole(self._tables())

    @property
    def is_dump(self) -> bool:
        """Whether it is posts that are still to be read, and not PAN input."""
        return self.pan_files is None and self.records is None and not isinstance(self.input.source, Corpus)

    def _tables(self) -> "Tables":
        from profiler.read import dump

        sources = [source for source in self.sources if source.stem.lower() != FOLLOWS]
        if isinstance(self.input.source, pd.DataFrame):
            sources = [dump.frame_source(self.input.source, self.reading)]
        if self._wanted and any(source.suffix in JSON_SUFFIXES for source in sources):
            self.reading.say(f"{self._wanted} {self.name} has none, so it is read as a dump.")
        for table in dump.read_tables(sources, self.reading, self.name, self.formats):
            self.rows_read += len(table)
            self._note_authors(table, table.filter(like=LABEL_PREFIX))
            yield table

    def _note_authors(self, posts: pd.DataFrame, labels: pd.DataFrame) -> None:
        self._names_authors = self._names_authors or names_authors(posts)
        if self._first_labels is None:
            self._first_labels = labels.head(10_000)

    @property
    def has_authors(self) -> bool:
        """False if every author is a stand-in. After `tables_past`, this is about the chunks read so far."""
        if self.records is not None:
            return True
        if self.pan_files is None and self._first_labels is None:
            self._note_authors(self.corpus.posts, self.corpus.labels)
        return self.pan_files is not None or self._names_authors

    def require_authors(self, who: str) -> None:
        """Raise `Unsupported` unless the input names its authors. The error names `who` and the likely columns."""
        if not self.has_authors:
            likely = likely_author_columns(self._first_labels)
            hint = f" (perhaps {listed(likely, 5)})" if likely else ""
            raise Unsupported(
                f"{self.name} has no column that is known to hold the author, which {who} needs. "
                f"Name it{hint} with --column author_id={likely[0] if likely else 'NAME'}."
            )

    def check_authors(self, who: str) -> None:
        """As `require_authors`, but only if a column looks like the author. Texts alone have an author each."""
        if not self.has_authors and likely_author_columns(self._first_labels):
            self.require_authors(who)

    def tables_past(self, posts: int) -> "Tables | None":
        """A dump in chunks, if it has more than this many posts. Otherwise None, and it has been read whole."""
        tables, first = self._tables(), deque[pd.DataFrame]()
        for table in tables:
            first.append(table)
            if (posts := posts - len(table)) < 0:
                return chain((first.popleft() for _ in range(len(first))), tables)
        self.read_whole(iter(first))
        return None

    def read_whole(self, tables: "Tables") -> Corpus:
        """Join all of a dump's chunks, and keep that as `corpus`."""
        from profiler.read.dump import with_follows
        from profiler.read.merge import merge

        corpus = merge(tables, self.reading.labels, self.languages)
        if corpus.posts.empty:  # All were deleted.
            raise self.skips.nothing_readable(self.name)
        corpus = with_follows(corpus, self.follows)
        if self.input.history is not None:
            earlier = Opened(replace(self.input, source=self.input.history, history=None, follows=None)).corpus
            follows = earlier.follows if corpus.follows is None else corpus.follows
            corpus = replace(corpus, earlier=earlier.posts, follows=follows)
        self.skips.report()
        self.corpus = corpus
        return corpus

    def follow(self, before: "Opened") -> None:
        """Take another dump's posts as further history, and its follow graph if this one has none."""
        if all(each.pan_files is None and each.records is None for each in (self, before)):
            mine, theirs = self.corpus, before.corpus
            earlier = pd.concat([mine.earlier, theirs.posts, theirs.earlier], ignore_index=True)
            self.corpus = replace(
                mine, earlier=earlier, follows=theirs.follows if mine.follows is None else mine.follows
            )

    @property
    def follows(self) -> list[Source]:
        """The files of a dump's follow graph."""
        if self.input.follows is not None:
            return find_sources(Path(self.input.follows), self.reading)
        inside = [source for source in self.sources if source.stem.lower() == FOLLOWS]
        beside = self.path.with_name(f"{FOLLOWS}.csv") if self.path and self.path.is_file() else None
        return find_sources(beside, self.reading) if not inside and beside and beside.is_file() else inside


def _apart(sources: list[Source], path: Path, output: str | Path | None) -> list[Source]:
    if output is None or not Path(output).resolve().is_relative_to(path.resolve()):
        return sources
    inside = Path(output).resolve().relative_to(path.resolve()).parts
    if not inside:
        raise ProfilerError(f"The output would overwrite the input, {path}. Give another place for it.")
    inside = tuple(map(printable, inside))
    return [each for each in sources if each.parts[: len(inside)] != inside or not is_own_output(Path(each.path))]


def read(input: InputLike) -> Corpus:
    """Read PAN XML or a dump into a `Corpus`, whose `posts` is the posts table.

    >>> corpus = profiler.read("examples/tweets.csv")
    >>> len(corpus.posts), len(corpus.authors)
    (62, 7)
    """
    return Opened(input).corpus.with_post_languages()
