"""What part each training author plays, when they come from several corpora."""

from dataclasses import dataclass

import numpy as np

from profiler import Array

USUAL_GROUP = 10  # A larger group of related authors counts as this many.


@dataclass(frozen=True, eq=False)
class Mix:
    """Each array has an entry for each author.

    Attributes:
        groups: Authors that are one account or one farm share a number.
        weights: How much the author counts.
        draws: How many excerpts to draw of them, where 1 is the usual number.
        benchmark: They are of the corpus whose own test set PAN output and `compare` are to get right.
        generated: They are bots that write with a language model.
        peers: They are of a small corpus of such bots, or of people who might be taken for them.
        wordless: Their language has too few authors to learn its words from.
        spares: Not an array: how many times the usual number of spare excerpts to draw. More give finer thresholds.
    """

    groups: Array
    weights: Array
    draws: Array
    benchmark: Array
    generated: Array
    peers: Array
    wordless: Array
    spares: float = 1.0

    @classmethod
    def of_one_corpus(cls, groups: Array) -> "Mix":
        """Everyone is of the benchmark, and only large groups count for less."""
        weights, nobody = np.minimum(1, USUAL_GROUP / np.bincount(groups)[groups]), np.zeros(len(groups), bool)
        return cls(groups, weights, weights, ~nobody, nobody, nobody, nobody)
