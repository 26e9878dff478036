"""Choose the reader for a file."""

from profiler.plugins import registry
from profiler.plugins.declarations import Reader
from profiler.read.sources import Source


def reader_for(source: Source, ours: bool = True) -> Reader | None:
    """The first reader that recognises a file. Without `ours`, only those of plugins are asked."""
    # Strangers' readers come first, so that theirs can be a special case of one of ours.
    plugins = sorted(registry.plugins(), key=lambda plugin: plugin.name == "core")
    asked = [plugin for plugin in plugins if ours or plugin.name != "core"]
    readers = [each for plugin in asked for each in plugin.declarations if isinstance(each, Reader)]
    return next((each for each in sorted(readers, key=lambda each: each.last_resort) if each.recognises(source)), None)
