"""The plugin contract. From installed plugins to their checked declarations, and from `--set` to their arguments."""
