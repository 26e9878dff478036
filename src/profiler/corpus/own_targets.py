"""Work out what a user's own label columns hold: a label, a set of labels or a number."""

import fnmatch
from collections.abc import Iterable, Sequence

import pandas as pd

from profiler.corpus.targets import FLAG_SET, Target
from profiler.corpus.truth import flags_of, label_column, numbers_of, without_missing
from profiler.errors import ProfilerError, unknown

# Whole numbers with no more values than this are class codes, as 0, 1 and 2 usually are.
MOST_CODES = 10

_INFERRED = {"integer": "int", "floating": "float", "mixed-integer-float": "float", "boolean": "bool"}
_WRITTEN = {"int": r"0|-?[1-9]\d{0,17}", "float": r"-?(0|[1-9]\d{0,14})(\.\d+)?", "bool": "(?i)true|false"}
_KINDS = ("label", "number")
_OUTPUT_COLUMNS = ("post_id", "author_id", "created_at", "lang", "reason", "scores", "explanation", "withheld")


def own_targets(labels: pd.DataFrame, wanted: Sequence[str], frame: pd.DataFrame | None = None) -> list[Target]:
    """Targets for these columns. A name may be a `*` pattern, and may end in `:label` or `:number` to say its kind.

    Two or more columns of yes and no become one set of labels. A `frame` that they came from has their types.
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
    targets = [
        _target(labels[name], kind, None if frame is None else frame.get(name))
        for name, kind in kinds.items()
        if name not in flags
    ]
    return targets + ([Target(FLAG_SET, tuple(flags), "labels")] if flags else [])


def _refuse_clash(name: str, targets: Iterable[str]) -> None:
    if name in _OUTPUT_COLUMNS or name.startswith(tuple(f"{target}:" for target in targets)):
        raise ProfilerError(
            f"The output has a '{name}' of its own, so a target cannot have that name. Rename the column."
        )


def _target(column: pd.Series, kind: str | None, given: pd.Series | None) -> Target:
    if kind is None:
        column = without_missing(column)
        numbers = numbers_of(column)
        numeric = numbers.count() > 0.9 * column.count()  # A stray word among numbers is then reported, not a class.
        kind = "number" if numeric and (numbers.nunique() > MOST_CODES or (numbers.dropna() % 1).any()) else "label"
    if kind == "number":
        return Target(str(column.name), kind="number")
    return Target(str(column.name), dtype=_dtype(without_missing(column), given))


def _dtype(column: pd.Series, given: pd.Series | None) -> str:
    """The type of a frame's labels, or that which pandas would give a file's."""
    if given is not None:
        return _INFERRED.get(pd.api.types.infer_dtype(given.dropna().drop_duplicates().tolist()), "str")
    values = column.dropna().drop_duplicates()
    return next((name for name, pattern in _WRITTEN.items() if values.str.fullmatch(pattern).all()), "str")


def in_own_type(labels: pd.Series, target: Target) -> pd.Series:
    """A target's labels in its `dtype`, or in the nullable form of that if some are missing."""
    if target.dtype == "str" or not labels.dropna().str.fullmatch(_WRITTEN[target.dtype]).all():
        return labels
    if target.dtype == "bool":
        return labels.str.lower().eq("true").astype("boolean" if labels.hasnans else bool).mask(labels.isna())
    return labels.astype("Int64" if labels.hasnans and target.dtype == "int" else target.dtype)


def with_own_types(table: pd.DataFrame, targets: Iterable[Target]) -> pd.DataFrame:
    """A table of truth or of predictions, with its labels as the user gave them."""
    return table.assign(**{each.name: in_own_type(table[each.name], each) for each in targets if each.dtype != "str"})
