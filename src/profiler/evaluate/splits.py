"""Splitters: from examples to folds, by author or by time. Importing this loads no numerical library."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import TYPE_CHECKING

from profiler.errors import ProfilerError
from profiler.learn.folds import grouped_folds
from profiler.plugins.declarations import Factory, Fold, Splitter
from profiler.plugins.options import Settings, resolve

if TYPE_CHECKING:
    import pandas as pd

    from profiler.corpus.examples import Examples
    from profiler.support.arrays import Array

KNOWN_AT = "known_at"


@dataclass(frozen=True)
class ByAuthor:
    """Cross-validation that keeps an author's examples in one fold, and never trains on a copy of what it tests.

    `related` takes the examples and gives each a group, for corpora where several authors are really one.

    >>> profiler.Evaluator((profiler.accuracy("party"),), profiler.ByAuthor(folds=10)).splitter
    ByAuthor(folds=10, repeats=1)
    """

    folds: int = 5
    repeats: int = 1
    related: Factory | None = field(default=None, repr=False)

    def __call__(self, examples: Examples, truth: pd.DataFrame) -> list[tuple[Array, Array]]:
        import pandas as pd

        from profiler.corpus.copies import Copies

        if self.folds < 2:
            raise ProfilerError("Cross-validation needs two folds or more.")
        authors, copies = pd.factorize(examples.table["author_id"], sort=True)[0], examples.shared(Copies)
        groups = copies.joined(authors if self.related is None else resolve(self.related)(examples))
        if groups.max() < 1:
            raise ProfilerError("Cross-validation needs two authors or more. Give --test or --test-from instead.")
        columns = [truth[name] for name in truth if truth[name].dtype == "str"] + [examples.table["lang"].fillna("")]
        strata = truth.groupby(columns).ngroup().to_numpy()
        folds = [fold for seed in range(self.repeats) for fold in grouped_folds(groups, strata, self.folds, seed)]
        return [(copies.without(train, test), test) for train, test in folds]


@dataclass(frozen=True)
class ByTime:
    """One fold, which tests on the latest `share` of the examples, or on those from the date `start`.

    >>> profiler.ByTime(start="2022-04-18")
    ByTime(share=0.3, start='2022-04-18')
    """

    share: float = 0.3
    start: str | None = None

    def __call__(self, examples: Examples, truth: pd.DataFrame) -> Iterator[Fold]:
        times, known = _times(examples, truth)
        start = moment(self.start) if self.start else times.quantile(1 - self.share, interpolation="higher")
        yield _rows(known < start), _rows(times >= start), start


@dataclass(frozen=True)
class Daily:
    """A fold for each day (UTC), trained on what was known of the `window` days before it, or with 0 of them all.

    Testing starts at the date `start`. Without one it starts after a week, or half way if that is sooner. `end` is the
    last day tested.

    >>> profiler.Daily(window=0, end="2022-04-24")
    Daily(window=0, start=None, end='2022-04-24')
    """

    window: int = 7
    start: str | None = None
    end: str | None = None

    def __call__(self, examples: Examples, truth: pd.DataFrame) -> Iterator[Fold]:
        import pandas as pd

        times, known = _times(examples, truth)
        days = times.dt.floor("D")
        first = moment(self.start) if self.start else min(days.min() + pd.Timedelta(days=7), days.median().floor("D"))
        for day in sorted(days[days.between(first, moment(self.end) if self.end else days.max())].unique()):
            oldest = day - pd.Timedelta(days=self.window) if self.window else days.min()
            yield _rows((times >= oldest) & (known < day)), _rows(days == day), day


def configured(splitter: Splitter, settings: Settings, start: str | None) -> Splitter:
    """A splitter whose fields have the task's options of the same names, and that tests from the date `start`."""
    names: list[str] = [each.name for each in fields(splitter)] if is_dataclass(splitter) else []
    if start and "start" not in names:
        return ByTime(start=start)
    given = {name: value for name, value in {**settings, "start": start}.items() if name in names and value}
    return replace(splitter, **given) if given else splitter  # type: ignore[type-var]


def describe(splitter: Splitter) -> str:
    """A splitter and its settings in words that are the same in every process."""
    return repr(splitter) if is_dataclass(splitter) else getattr(splitter, "__name__", type(splitter).__name__)


def _times(examples: Examples, truth: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """When each example was posted, and when its truth became known."""
    times = examples.table.get("created_at")
    if times is None or times.isna().all():
        raise ProfilerError("A split by time needs a task on posts or pairs, and posts that have times.")
    return times, truth[KNOWN_AT].clip(lower=times) if KNOWN_AT in truth else times


def moment(text: str) -> pd.Timestamp:
    """A date that a user wrote, in UTC.

    >>> profiler.moment("2022-04-18")
    Timestamp('2022-04-18 00:00:00+0000', tz='UTC')
    """
    import pandas as pd

    try:
        return pd.to_datetime(text, utc=True, format="ISO8601")
    except ValueError:
        raise ProfilerError(f"'{text}' is not a date. Write it as 2022-04-18.") from None


def _rows(mask: pd.Series) -> Array:
    return mask.to_numpy().nonzero()[0]
