"""Splits, metrics and scores."""
