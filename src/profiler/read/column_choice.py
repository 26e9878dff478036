"""Decide which column of anyone's table is which, and say what was a guess or was left unused."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from profiler.errors import listed
from profiler.read.authors import AUTHOR_WORDS
from profiler.read.fields import Columns
from profiler.read.ids import ID_COLUMNS, exact_ids, mark_rounded
from profiler.read.sources import Reading
from profiler.read.tables import plain_name
from profiler.read.values import among, matching_names, stated

SAMPLED_ROWS = 2000
_HANDLE = r"^@?[\w.@-]+$"
_LOOK_ALIKES = {
    "author_id": ("author", AUTHOR_WORDS),
    "created_at": (
        "time",
        re.compile(r"date(?!d)|time(?!_?zone|line|s$)|created|posted|publish|fecha|^when$|^day$", re.I),
    ),
    "is_repost": ("repost flag", re.compile(r"^(?!.*(count|num|total|s$)).*(retweet(?!ed$)|repost|reblog)|^rt$", re.I)),
}
_SUFFICIENT = {"author_id": ["handle"], "created_at": [], "is_repost": ["repost_of_id"]}


class ColumnChoice:
    """The choices for one file. Each is made on the first batch that has a candidate, and then stands."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self._made: dict[str, str | None] = {}

    def narrow(self, candidates: dict[str, list[str]], found: Columns) -> dict[str, list[str]]:
        """From the columns that have one of each field's usual names, the ones to use."""
        # Among anyone's names a second match is another thing, but for a text that has a longer form in some rows.
        own = [path for path in candidates["text"] if not plain_name(path).startswith("retweeted")]
        chosen = {"text": [path for path in candidates["text"] if path in own[:1] or plain_name(path).endswith("text")]}
        chosen["text"] = chosen["text"] or candidates["text"][:1]
        for name, paths in candidates.items():
            if name != "text":
                if paths and self._made.get(name) not in paths:
                    self._made[name] = self._best(name, {path: found[path] for path in paths})
                chosen[name] = [path for path in paths if path == self._made.get(name)]
        return chosen

    def _best(self, name: str, columns: Columns) -> str:
        if len(columns) > 1 and name == "handle":  # Not a display name, whatever the columns are called.
            return max(columns, key=lambda path: [_share(columns[path], each) > 0.9 for each in ("^@", _HANDLE)])
        if len(columns) > 1 and name in ID_COLUMNS and _is_rounded(next(iter(columns.values()))):
            exact = (path for path in columns if _share(columns[path], r"\d{16}") and not _is_rounded(columns[path]))
            return next(exact, next(iter(columns)))
        return next(iter(columns))

    def guess(self, chosen: dict[str, list[str]], found: Columns) -> dict[str, str]:
        """Columns whose names could mean something else, but whose values fit a field that has none."""
        guesses = {}
        for name, candidate, fits in (("handle", "maybe_handle", _are_handles), ("is_repost", "retweet", _are_flags)):
            has_one = chosen.get(name) or (name == "handle" and chosen.get("author_id"))
            for path in () if has_one else chosen.get(candidate, ()):
                if f"guessed {name}" not in self._made:
                    usable = fits(found[path]) and not matching_names([path], self.reading.labels)
                    self._made[f"guessed {name}"] = path if usable else None
                if self._made[f"guessed {name}"] == path:
                    self.reading.say(
                        f"Guessed that the column '{path}' holds {name}. Name another with --column {name}=NAME."
                    )
                    guesses[name] = path
        return guesses

    def report_unused(self, unused: list[str], columns: Columns) -> None:
        """Name the columns that look like the author, the time or the repost flag, where the posts have none."""
        unused = [name for name in unused if not matching_names([name], self.reading.labels)]
        for name, (meaning, pattern) in _LOOK_ALIKES.items():
            likely = [each for each in unused if pattern.search(each)]
            if likely and columns.keys().isdisjoint([name, *_SUFFICIENT[name]]):
                self.reading.say(
                    f"No column was read as the {meaning}. "
                    f"If {listed(likely)} holds it, add --column {name}={likely[0]}."
                )


def _sample(column: pa.Array) -> pa.Array:
    return stated(column[:SAMPLED_ROWS]).drop_null()


def _share(column: pa.Array, pattern: str) -> float:
    return pc.mean(pc.match_substring_regex(_sample(column), pattern)).as_py() or 0.0


def _is_rounded(column: pa.Array) -> bool:
    return bool(exact_ids(mark_rounded(column[:SAMPLED_ROWS]))[1].true_count)


def _are_handles(column: pa.Array) -> bool:
    return _share(column, _HANDLE) > 0.95


def _are_flags(column: pa.Array) -> bool:
    """A column called `retweet` may also hold a count."""
    return bool(pc.all(among(pc.ascii_lower(_sample(column)), "0", "1", "true", "false", "yes", "no")).as_py())
