"""The posts table, and the examples and truth that tasks draw from it."""
