"""Tables of named features."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.examples import Examples, every
from profiler.corpus.targets import Unit
from profiler.errors import ProfilerError, counted
from profiler.models.probes import looks_back
from profiler.plugins import registry
from profiler.plugins.declarations import FeatureSet, Option
from profiler.plugins.options import Settings, among, call, settle
from profiler.run.carried import carried
from profiler.run.frames import Request
from profiler.run.tabulation import tabulated
from profiler.support.parallel import in_parallel

logger = logging.getLogger(__name__)

_WHICH = Option("features", "all", "The feature sets to give, separated by commas.")


def chosen_sets(unit: Unit, settings: Settings | None) -> tuple[list[FeatureSet], Settings]:
    """The feature sets that the settings name, by default the unit's usual ones, and a value for each option."""
    sets = [each for each in registry.declared(FeatureSet) if each.unit in (unit, None)]
    settled = settle([_WHICH, *(option for each in sets for option in each.options)], settings)
    if settled[_WHICH.name] != _WHICH.default:
        sets = [registry.find(FeatureSet, name.strip()) for name in settled[_WHICH.name].split(",")]
    else:
        sets = [each for each in sets if each.usual or among(each.options, settings)]
    if not sets or any(each.unit not in (unit, None) for each in sets):
        raise ProfilerError(f"Those features are not installed for each {unit}. `profiler plugins` lists the sets.")
    return sets, settled


@contextmanager
def describing(
    request: Request, unit: Unit, sets: list[FeatureSet], settings: Settings, output: str | Path | None
) -> Iterator[Iterable[pd.DataFrame]]:
    """An input's `feature_table` with the columns to carry, in parts to go through in the block."""
    rows = 0

    def make(corpus: Corpus) -> pd.DataFrame:
        nonlocal rows
        if unit == "author":
            request.opened.check_authors("a row for each author")
        table = carried(feature_table(corpus, unit, sets, settings), corpus, request.carried)
        rows += len(table)
        return table

    def divisible() -> bool:
        return not looks_back(unit, lambda examples: described(examples, sets, settings), ["en"])

    with tabulated(request.opened, make, output, divisible) as parts:
        yield parts
    if output is not None:
        logger.info("Wrote the features of %s to %s.", counted(rows, unit), output)


def feature_table(corpus: Corpus, unit: Unit, sets: list[FeatureSet], settings: Settings) -> pd.DataFrame:
    """The keys of each of a corpus's authors or posts, and then these sets' features."""
    as_it_is = unit == "author" or all(each.any_language for each in sets)
    everyone = every(unit, corpus if as_it_is else corpus.with_post_languages())
    parts = in_parallel(lambda rows: described(everyone.batch(rows), sets, settings), everyone.batches(), "Features")
    return pd.concat(parts, ignore_index=True)


def described(examples: Examples, sets: list[FeatureSet], settings: Settings) -> pd.DataFrame:
    """The examples' keys, and then these sets' features. One whose name is taken is called `set:name`."""
    table = examples.table
    read = examples.documents.sizes > 0  # An unreadable author has no features, not features of zero.
    for each in sets:
        more = call(each.describe, examples, **settings).reset_index(drop=True)
        taken = more.columns.isin(table.columns) | more.columns.duplicated()
        names = more.columns.where(~taken, f"{each.name}:" + more.columns.astype("str"))
        table = table.join(more.set_axis(names, axis=1)[read])
    return table
