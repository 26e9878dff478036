"""Work something out once, however many tasks, folds or threads ask for it."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

Made = TypeVar("Made")


class Memo:
    """A base for objects that keep what was worked out from them. Another process works it out again."""

    def shared(self, make: Callable[..., Made], *arguments: Hashable, key: Hashable = None) -> Made:
        """`make(self, *arguments)`, worked out once for all models, batches and folds that ask this object.

        Calls are the same if they have the same `key`, or without one the same function and arguments.
        """
        memo = vars(self).setdefault("_memo", {})
        lock, made = memo.setdefault(key or (make, arguments), (threading.Lock(), []))
        with lock:
            if not made:
                made.append(make(self, *arguments))
        return made[0]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_memo"}


class once(Generic[Made]):
    """A property of a `Memo` that is worked out at its first use.

    Python 3.11's `cached_property` has one lock for all of a class's objects, so batches would take turns.
    """

    def __init__(self, make: Callable[[Any], Made]) -> None:
        self.make, self.__doc__ = make, make.__doc__

    def __get__(self, holder: Memo | None, kind: type | None = None) -> Made:
        return self if holder is None else holder.shared(self.make)  # type: ignore[return-value]
