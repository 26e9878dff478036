"""The base class of features and classifiers that are saved as plain numbers."""

from typing import Any, ClassVar

from profiler.errors import ProfilerError
from profiler.support.memo import Memo


class Portable(Memo):
    """An object that a model file holds as its `fields`: arrays, JSON values, portable objects, and lists and dicts.

    Its plugin names it in a `SavedClasses`, so the class can move. Loading sets the fields, and runs no constructor.
    `fields` are separated by spaces, and add to the base class's. Raise `version` when they change, and `upgrade` the
    earlier ones. A class that states none is saved as all of its attributes, and one that no plugin declares is
    saved under `name`, or else under its module's and its own.

    >>> class Lengths(profiler.Portable, version=1, fields="mean_"): ...
    >>> Lengths.portable_fields
    ('mean_',)
    """

    classes: ClassVar[dict[str, type["Portable"]]] = {}
    portable_name: ClassVar[str]
    portable_version: ClassVar[int]
    portable_fields: ClassVar[tuple[str, ...] | None] = ()

    def __init_subclass__(cls, name: str = "", version: int = 1, fields: str | None = None, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls.portable_name, cls.portable_version = name or f"{cls.__module__}.{cls.__qualname__}", version
        cls.portable_fields = None if fields is None else (*(cls.portable_fields or ()), *fields.split())
        Portable.classes[cls.portable_name] = cls

    @classmethod
    def upgrade(cls, version: int, fields: dict[str, Any]) -> dict[str, Any]:
        """From the fields that an earlier `version` saved to those of the next one."""
        raise ProfilerError(f"it holds version {version} of {cls.__name__}, which its plugin can no longer open")

    def check(self) -> None:
        """Called after loading. Raise `ValueError` if the fields are not safe to use."""
