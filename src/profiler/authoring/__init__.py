"""For plugin authors. From a name to a new plugin's folder, and from a plugin to the checks that it passes."""
