"""Profile the authors of social media posts.

The public API is listed in `__init__.pyi`. Each name is imported when it is first used, so that `profiler --help` and
the list of plugins load no numerical library.
"""

import sys
from importlib import import_module
from types import ModuleType

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


class _Package(ModuleType):
    """Importing the folder `run` must not put it in the place of the function `run`, and likewise for the others."""

    def __setattr__(self, name: str, value: object) -> None:
        if name not in __all__ or not isinstance(value, ModuleType):
            super().__setattr__(name, value)

    def __reduce__(self) -> tuple[object, ...]:
        return import_module, (self.__name__,)  # As for a plain module, when a plugin's file goes to Dask.


sys.modules[__name__].__class__ = _Package
