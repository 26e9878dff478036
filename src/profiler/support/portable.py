"""The base class of features and classifiers that are saved as plain numbers."""

from typing import Any, ClassVar


class Portable:
    """An object whose attributes are all arrays, JSON values, other portable objects, or lists and dicts of those.

    A model file refers to it by `name`, so the class can move. Without one, that is where the class is now.
    Give it a new name, and keep the old one loading, when
    the meaning of its attributes changes.

    >>> class Lengths(Portable, name="my-plugin.lengths/1"): ...
    """

    classes: ClassVar[dict[str, type["Portable"]]] = {}
    portable_name: ClassVar[str]

    def __init_subclass__(cls, name: str = "", **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls.portable_name = name or f"{cls.__module__}.{cls.__qualname__}"
        Portable.classes[cls.portable_name] = cls

    def check(self) -> None:
        """Called after loading. Raise `ValueError` if the attributes are not safe to use."""
