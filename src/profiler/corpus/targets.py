"""What is predicted, and about what. Importing this loads no numerical library."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Unit: TypeAlias = Literal["author", "post", "pair"]

TargetKind: TypeAlias = Literal["label", "labels", "number"]

KEYS: dict[Unit, tuple[str, ...]] = {"author": ("author_id",), "post": ("post_id",), "pair": ("author_id", "post_id")}


@dataclass(frozen=True)
class Target:
    """One thing to predict: a `label`, a set of `labels`, or a `number`. Undeclared labels are taken from the truth.

    Labels are text, and the Python API gives a user's own back in their `dtype`: `str`, `int`, `float` or `bool`.

    >>> stars = profiler.Target("stars", kind="number")
    """

    name: str
    labels: tuple[str, ...] = ()
    kind: TargetKind = "label"
    dtype: str = "str"


FLAG_SET = "labels"
NO_ANSWER = 0.5  # As a probability in a shared task's output.
