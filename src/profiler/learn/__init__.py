"""Features and classifiers for plugins to build on. They keep plain numbers, so saved models outlive upgrades."""
