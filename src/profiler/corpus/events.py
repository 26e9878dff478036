"""Events that became known at some time, and what they add up to before any moment. Times are seconds since 1970."""

from dataclasses import dataclass

import numpy as np

from profiler.support.arrays import Array
from profiler.support.kernels import kernel

HOUR, DAY = 3600.0, 86400.0


class Events:
    """Things that happened to keys, such as accounts. Each has a time, and perhaps a value or a row of values.

    An event whose time is NaN never happened.

    >>> events = profiler.Events(keys=np.array([7, 7]), times=np.array([1.0, 5.0]), values=np.array([10, 20]))
    >>> events.before(np.array([7]), np.array([5.0])).total()
    array([10.])
    """

    def __init__(self, keys: Array, times: Array, values: Array | None = None) -> None:
        timed = np.flatnonzero(~np.isnan(times))
        self._order = timed[np.lexsort((times[timed], keys[timed]))]
        keys, self._times = keys[self._order], times[self._order].astype(float)
        starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]][: len(keys)])
        self._keys, self._offsets = keys[starts], np.append(starts, len(keys))
        self._values = np.ones(len(keys)) if values is None else values[self._order]
        self._running: dict[float | None, Array] = {}

    def before(self, keys: Array, moments: Array) -> "Past":
        """For each key, its events strictly before the moment beside it."""
        groups = np.searchsorted(self._keys, keys)
        found = groups < len(self._keys)
        found[found] = self._keys[groups[found]] == keys[found]
        starts, moments = self._offsets[groups], np.array(moments, float)
        return Past(self, moments, starts, self._search(starts, self._offsets[groups + found], moments))

    def _search(self, starts: Array, ends: Array, moments: Array) -> Array:
        places = np.empty(len(starts), np.int64)
        _search(self._times, starts, ends, moments, places)
        return places

    def _accumulated(self, half_life: float | None) -> Array:
        """Running totals within each key, or with None running maxima. A last row of zeros stands for no event."""
        if half_life not in self._running:
            kind = np.float32 if self._values.dtype == np.float32 else np.float64
            running = np.zeros((len(self._values) + 1, *self._values.shape[1:]), kind)
            running[:-1] = self._values
            rate = np.log(2) / half_life if half_life else -1.0
            _accumulate(self._offsets, self._times, rate, running.reshape(len(running), -1))
            self._running[half_life] = running
        return self._running[half_life]


@dataclass(frozen=True, eq=False)
class Past:
    """The events that `Events.before` found for each key and moment. Every method gives a value, or a row, for each.

    >>> past = profiler.Events(np.array([7, 7]), np.array([1.0, 5.0])).before(np.array([7]), np.array([9.0]))
    >>> past.count(), past.age()
    (array([2]), array([4.]))
    """

    _events: Events
    _moments: Array
    _starts: Array
    _ends: Array

    def count(self, window: float | None = None) -> Array:
        """How many there were, in all or in the last `window` seconds."""
        if window is None:
            return self._ends - self._starts
        return self._ends - self._events._search(self._starts, self._ends, self._moments - window)

    def total(self, half_life: float = np.inf) -> Array:
        """The sum of their values, each halved for every `half_life` of its age."""
        totals = self._events._accumulated(half_life)[self._place()]
        return totals if half_life == np.inf else (totals.T * 0.5 ** (self.age(0.0) / half_life)).T

    def maximum(self) -> Array:
        """The greatest of their values, or 0 with none."""
        return self._events._accumulated(None)[self._place()]

    def age(self, otherwise: float = np.nan, back: int = 0) -> Array:
        """The seconds since the latest, or since the one `back` before that."""
        places, ages = self._place(back), np.full(len(self._ends), otherwise)
        ages[places >= 0] = self._moments[places >= 0] - self._events._times[places[places >= 0]]
        return ages

    def latest(self, back: int = 0) -> Array:
        """Where the latest, or the one `back` before that, stood in what `Events` was given. -1 with none."""
        places = self._place(back)
        places[places >= 0] = self._events._order[places[places >= 0]]
        return places

    def _place(self, back: int = 0) -> Array:
        return np.where(self._ends - back > self._starts, self._ends - back - 1, -1)


@kernel
def _search(times: Array, starts: Array, ends: Array, moments: Array, places: Array) -> None:
    for i in range(len(starts)):
        low, high = starts[i], ends[i]
        while low < high:
            middle = (low + high) >> 1
            if times[middle] < moments[i]:
                low = middle + 1
            else:
                high = middle
        places[i] = low


@kernel
def _accumulate(offsets: Array, times: Array, rate: float, running: Array) -> None:
    # Key by key: differences of one long sum would be rounded by other keys' later events.
    for group in range(len(offsets) - 1):
        for i in range(offsets[group] + 1, offsets[group + 1]):
            kept = np.exp(rate * (times[i - 1] - times[i])) if rate > 0 else 1.0
            for j in range(running.shape[1]):
                earlier = running[i - 1, j]
                running[i, j] = max(running[i, j], earlier) if rate < 0 else running[i, j] + kept * earlier
