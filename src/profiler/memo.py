"""Work something out once, however many tasks, folds or threads ask for it."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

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
