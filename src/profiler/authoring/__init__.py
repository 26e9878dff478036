"""For plugin authors: start a plugin, and check it."""
