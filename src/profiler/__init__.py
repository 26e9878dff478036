"""Profile the authors of social media posts.

The public API is listed in `__init__.pyi`. Each name is imported when it is first used, so that `profiler --help` and
the list of plugins load no numerical library.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
