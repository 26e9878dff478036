"""Work out what a user's own label columns hold: a label, a set of labels or a number."""

import fnmatch
from collections.abc import Iterable, Sequence

import pandas as pd

from profiler.corpus.targets import FLAG_SET, Target
from profiler.corpus.truth import flags_of, label_column, numbers_of, without_missing
from profiler.errors import ProfilerError, unknown

# Whole numbers with no more values than this are class codes, as 0, 1 and 2 usually are.
MOST_CODES = 10

_KINDS = ("label", "number")
_OUTPUT_COLUMNS = ("post_id", "author_id", "created_at", "lang", "reason", "scores", "explanation", "withheld")


def own_targets(labels: pd.DataFrame, wanted: Sequence[str]) -> list[Target]:
    """Targets for these columns. A name may be a `*` pattern, and may end in `:label` or `:number` to say its kind.

    Two or more columns of yes and no become one set of labels.
    """
    kinds: dict[str, str | None] = {}
    for text in wanted:
        stem, _, ending = text.rpartition(":")
        name, kind = (stem, ending) if ending in _KINDS and text not in labels else (text, None)
        exact = label_column(labels, name)
        matches = [exact] if exact else [column for column in labels if fnmatch.fnmatch(column.lower(), name.lower())]
        if not matches:
            _refuse_clash(name.lower(), ())
            raise unknown("label column", name, labels.columns)
        kinds |= dict.fromkeys(matches, kind)
    for name in kinds:
        _refuse_clash(name, kinds)
    flags = [name for name, kind in kinds.items() if kind is None and flags_of(labels[name]) is not None]
    flags = flags if len(flags) > 1 else []
    targets = [_target(labels[name], kind) for name, kind in kinds.items() if name not in flags]
    return targets + ([Target(FLAG_SET, tuple(flags), "labels")] if flags else [])


def _refuse_clash(name: str, targets: Iterable[str]) -> None:
    if name in _OUTPUT_COLUMNS or name.startswith(tuple(f"{target}:" for target in targets)):
        raise ProfilerError(
            f"The output has a '{name}' of its own, so a target cannot have that name. Rename the column."
        )


def _target(column: pd.Series, kind: str | None) -> Target:
    if kind is None:
        column = without_missing(column)
        numbers = numbers_of(column)
        numeric = numbers.count() > 0.9 * column.count()  # A stray word among numbers is then reported, not a class.
        kind = "number" if numeric and (numbers.nunique() > MOST_CODES or (numbers.dropna() % 1).any()) else "label"
    return Target(str(column.name), kind="number" if kind == "number" else "label")
