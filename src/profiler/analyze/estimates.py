"""Means and shares for many cells at once, with intervals that take authors, not posts, as independent.

An interval holds every value that a t-test would not reject, with the variance that the estimate would have at that
value. For a share of independent posts that is Wilson's interval. It stays honest for rare labels and skewed numbers.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from profiler.evaluate.significance import SIGNIFICANT
from profiler.support.arrays import Array

_MOST_LEVERAGE = 0.9
_SKEW_ALLOWANCE = 1.5  # A sample that lacks the rare, extreme authors shows too little skew. Chosen by simulation.


class Estimates(NamedTuple):
    """A value and the ends of its 95% interval, for each cell."""

    estimate: Array
    low: Array
    high: Array


def _ratio(above: Array, below: Array) -> Array:
    """The quotient, and zero where `below` is."""
    return np.divide(above, below, out=np.zeros(np.broadcast(above, below).shape), where=below > 0)


def _reach(t: Array, variance: Array, slope: Array, curve: Array) -> Array:
    """The distance d at which d² = t² (variance + slope d - curve d²)."""
    half, square = t**2 * slope / 2, 1 + t**2 * curve
    return (half + np.sqrt(half**2 + square * t**2 * variance)) / square


class Cells:
    """Units, each in one cell and by one author, both numbered from 0. A cell is a group, or a group in a period.

    With `by_author` each author of a cell has the same weight, and otherwise each unit.
    """

    def __init__(self, cells: Array, authors: Array, by_author: bool) -> None:
        self.cells, self.count = cells, int(cells.max()) + 1
        # A member is an author within a cell.
        self._members, pairs = pd.factorize(authors.astype(np.int64) * self.count + cells)
        self._member_cells = pairs % self.count
        self.units, self.authors = np.bincount(cells), np.bincount(self._member_cells)
        sizes = np.bincount(self._members)[self._members] * self.authors[cells] if by_author else self.units[cells]
        self.weights = 1 / sizes
        self._shares = np.bincount(self._members, self.weights)
        self._effective_units = 1 / self.total(self.weights**2)
        self._effective_authors = 1 / self._of_members(self._shares**2)

    def total(self, values: Array, units: Array | slice = slice(None)) -> Array:
        """Each cell's sum of a value that these units have."""
        return np.bincount(self.cells[units], values, self.count)

    def _of_members(self, values: Array) -> Array:
        return np.bincount(self._member_cells, values, self.count)

    def _influence(self, deviations: Array, weights: Array, units: Array | slice = slice(None)) -> Array:
        """How far each member moves their cell's mean. The squares add up to the jackknife's variance."""
        members, size = self._members[units], len(self._shares)
        leverage = np.bincount(members, weights, size).clip(max=1 - 1e-9)
        equal = _ratio(np.ones(self.count), self._of_members(leverage > 0))[self._member_cells].clip(max=0.5)
        return np.bincount(members, weights * deviations, size) * np.sqrt(1 - equal) / (1 - leverage)

    def _interval(
        self, mean: Array, influence: Array, authors: Array, units: Array | None = None, tilts: tuple[Array, ...] = ()
    ) -> Estimates:
        """For a share, `units` is the effective size, and `tilts` how its variance grows downwards and upwards."""
        t = stdtrit(np.maximum(authors - 1, 1), 1 - SIGNIFICANT / 2)
        variance = self._of_members(influence**2)
        skew = _ratio(self._of_members(influence**3), variance)
        if units is None:
            down, up = (_reach(t, variance, _SKEW_ALLOWANCE * slope.clip(0), np.zeros(1)) for slope in (-skew, skew))
            return Estimates(mean, mean - down, mean + up)
        step = _ratio(np.ones(self.count), units)
        down, up = (
            _reach(t, variance, np.maximum(tilt * step, slope), step)
            for tilt, slope in zip(tilts, (-skew, skew), strict=True)
        )
        mean = mean.clip(0, 1)
        return Estimates(mean, (mean - down).clip(0, 1), (mean + up).clip(0, 1))

    def mean(self, values: Array, share: bool) -> Estimates:
        """The mean of the units' values, which for a `share` are from 0 to 1. One author gives no interval."""
        mean = self.total(self.weights * values)
        influence = self._influence(values - mean[self.cells], self.weights)
        if share:
            spread, variance = (mean * (1 - mean)).clip(0), self._of_members(influence**2)
            units = np.minimum(self._effective_units, spread / variance.clip(1e-300))
            units = np.where(spread > 1e-12, units, self._effective_authors)
            # Authors who happen to agree are no surer than independent posts would be.
            influence *= np.sqrt(_ratio(spread / units, variance).clip(1))[self._member_cells]
            influence += np.sqrt(spread / units / self.authors * (variance == 0))[self._member_cells]
            # Variance between authors may grow twice as fast as that between posts, and need not shrink at all.
            between = np.where(spread > 1e-12, 1 - units / self._effective_units, 0)
            tilts = tuple(tilt + between * np.abs(tilt) for tilt in (2 * mean - 1, 1 - 2 * mean))
            found = self._interval(mean, influence, self._effective_authors, units, tilts)
        else:
            found = self._interval(mean, influence, self._effective_authors)
        return Estimates(found.estimate, *(np.where(self.authors > 1, end, np.nan) for end in found[1:]))

    def corrected(self, predicted: Array, coded: Array, truth: Array, share: bool) -> Estimates:
        """The regression estimator, from the `truth` of a random sample of the units, whose numbers are `coded`.

        One line from prediction to truth is fitted to the whole sample. Each cell's mean of that line is corrected by
        the mean error of its own coded units, so a model that errs more in one cell misleads nobody.
        """
        centred = predicted[coded] - predicted[coded].mean()
        squares = (centred**2).sum()
        slope = max((centred * truth).sum() / squares, 0) if squares > 1e-12 else 0
        fitted = truth.mean() + slope * (predicted - predicted[coded].mean())
        fitted = fitted.clip(0, 1) if share else fitted
        errors, cells = truth - fitted[coded], self.cells[coded]
        weights = self.weights[coded] / self.total(self.weights[coded], coded)[cells]
        base, bias = self.total(self.weights * fitted), self.total(weights * errors, coded)
        leverage = (centred**2 / squares).clip(max=_MOST_LEVERAGE) if slope else 0
        influence = self._influence(fitted - base[self.cells], self.weights)
        influence += self._influence((errors - bias[cells]) / (1 - leverage), weights, coded)
        coders = np.bincount(self._members[coded], weights, len(self._shares))
        authors = np.minimum(self._effective_authors, _ratio(np.ones(self.count), self._of_members(coders**2)))
        units = None
        tilts: tuple[Array, ...] = ()
        if share:
            # Errors that the sample missed: false alarms among likely units, and misses among unlikely ones.
            likely = self.total(self.weights * fitted**2)
            tilts = 2 * _ratio(likely, base) - 1, 1 - 2 * _ratio(base - likely, 1 - base)
            units = np.minimum(
                _ratio(np.ones(self.count), self.total(weights**2, coded)),
                self.total(np.ones(len(coded)), coded) * self._effective_units / self.units,
            )
        found = self._interval(base + bias, influence, authors, units, tilts)
        enough = self._of_members(coders > 0) > 1
        widest = (0, 1) if share else (np.nan, np.nan)
        return Estimates(
            found.estimate, np.where(enough, found.low, widest[0]), np.where(enough, found.high, widest[1])
        )
