"""Scoring. From predictions and truth to scores with intervals, and from systems and folds to ranked results."""
