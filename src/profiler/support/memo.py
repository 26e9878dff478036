"""Work something out once, however many tasks, folds or threads ask for it."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

Made = TypeVar("Made")


class Memo:
    """Results by key. Another process gets an empty one, and works out what it needs."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Any] = {}
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[type["Memo"], tuple[()]]:
        return Memo, ()

    def get(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """What `make` gave the first time that this key was asked for."""
        with self._lock:
            if key not in self._made:
                self._made[key] = make()
            return self._made[key]


class per_batch(Generic[Made]):
    """A cached property for what each batch works out for itself.

    In Python 3.11 `cached_property` has one lock for all of a class's objects, so batches would take turns.
    """

    def __init__(self, make: Callable[[Any], Made]) -> None:
        self._make, self.__doc__ = make, make.__doc__

    def __get__(self, holder: object, kind: type | None = None) -> Made:
        if holder is None:
            return self  # type: ignore[return-value]
        return vars(holder).setdefault(self._make.__name__, self._make(holder))
