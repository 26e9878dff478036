"""The rows of a contrast, and their features. A speaker is an author, or an author's posts in one group."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, vstack

from profiler.analyze.study import Study
from profiler.analyze.terms import TERM_SETS, common_terms
from profiler.analyze.variables import Variable
from profiler.corpus.corpus import Corpus
from profiler.corpus.describing import BATCH_POSTS
from profiler.errors import ProfilerError, unknown
from profiler.plugins import registry
from profiler.plugins.declarations import FeatureSet
from profiler.plugins.options import Settings, among, settle
from profiler.run.feature_sets import WORD_COUNT
from profiler.run.feature_tables import feature_table
from profiler.support.arrays import Array, batches_of
from profiler.support.parallel import in_parallel

MOST_LABELS = 100


@dataclass(frozen=True, eq=False)
class Features:
    """One set's features.

    Attributes:
        values: A row for each speaker. Terms are sparse, and other features are NaN where a speaker has none.
        of_posts: From rows of the posts table to the same features for each of those posts alone.
    """

    name: str
    names: list[str]
    values: csc_array | Array
    of_posts: Callable[[Array], Any]


def columns_of(variable: Variable) -> Iterator[tuple[str, Array]]:
    """A variable as named columns of numbers, with a row for each post: itself, or each label's score or flag."""
    if variable.kind == "text" or len(variable.labels) > MOST_LABELS:
        raise ProfilerError(f"{variable.name} must be a number, a date, or have up to {MOST_LABELS} labels.")
    for label in variable.labels:
        yield f"{variable.name}:{label}", np.where(variable.values.isna(), np.nan, variable.chances(label))
    if not variable.labels:
        yield variable.name, variable.numbers()


class Speakers:
    """A study's kept posts, gathered by author and by their number in `groups`.

    Attributes:
        rows, owners: The posts' rows in the corpus, and the speaker of each.
        authors, groups: Each speaker's row in the corpus's authors, and group.
    """

    def __init__(self, study: Study, groups: Array) -> None:
        self.study, self.rows, width = study, np.flatnonzero(study.kept), int(groups.max()) + 1
        self.owners, pairs = pd.factorize(study.corpus.post_authors[self.rows] * width + groups[self.rows], sort=True)
        self.authors, self.groups = np.divmod(pairs, width)

    def mean(self, values: Array) -> Array:
        """Each speaker's mean of a value that the corpus's posts have. NaN if none of theirs has it."""
        return pd.Series(values[self.rows]).groupby(self.owners).mean().to_numpy()

    def _parts(self) -> Iterator[Corpus]:
        """Corpora whose authors are a few speakers each, in order."""
        corpus, count = self.study.corpus, len(self.authors)
        owners = np.full(len(corpus.posts), count)  # Posts that are not kept go to a spare author, and are not copied.
        owners[self.rows] = self.owners
        whole = Corpus(corpus.posts, corpus.authors.take([*self.authors, 0]).reset_index(drop=True), owners)
        return map(whole.of_authors, batches_of(np.bincount(self.owners), BATCH_POSTS))

    def _alone(self, describe: Callable[[Corpus], Any], rows: Array) -> Any:
        """What `describe` gives if each of these posts has an author of its own."""
        posts = self.study.corpus.of_posts(rows)
        authors = posts.authors.take(posts.post_authors).reset_index(drop=True)
        return describe(Corpus(posts.posts, authors, np.arange(len(rows))))

    def features(self, names: list[str], fewest_authors: int, settings: Settings) -> Iterator[Features]:
        """The features of each name: a set of terms, a feature set, or a column or a model's target."""
        corpus, sets = self.study.corpus, {each.name: each for each in registry.declared(FeatureSet)}
        variables = self.study.variables
        for name in names:
            if name not in TERM_SETS and name not in sets and not variables.find(name):
                raise unknown("feature set", name, [*TERM_SETS, *sets, *variables.usual_names()])
        if kinds := [name for name in names if name in TERM_SETS]:
            own = self.rows[~corpus.posts["is_repost"].to_numpy()[self.rows]]
            terms = common_terms(corpus, own, kinds, fewest_authors)
            rates = list(in_parallel(lambda part: [each.rates(part) for each in terms], self._parts(), "Counting"))
            for each in terms:
                values = vstack([part.pop(0) for part in rates], "csr").tocsc()
                yield Features(each.name, each.spellings, values, partial(self._alone, each.rates))
        for name in (name for name in names if name not in TERM_SETS):
            yield self._of_set(sets[name], settings) if name in sets else self._of_variable(name)

    def _of_set(self, chosen: FeatureSet, settings: Settings) -> Features:
        settled, unit = settle(chosen.options, among(chosen.options, settings)), chosen.unit or "author"

        def describe(part: Corpus) -> pd.DataFrame:
            table = feature_table(part, unit, [chosen], settled).select_dtypes(["number", "bool"]).astype(float)
            if unit == "post":
                own = ~part.posts["is_repost"].to_numpy()
                table = table[own].groupby(part.post_authors[own]).mean().reindex(part.authors.index)
            return table.drop(columns=WORD_COUNT, errors="ignore").replace([-np.inf, np.inf], np.nan)

        table = pd.concat(in_parallel(describe, self._parts(), chosen.name))
        alone = partial(self._alone, lambda part: describe(part).reindex(columns=table.columns).to_numpy())
        return Features(chosen.name, list(map(str, table)), table.to_numpy(), alone)

    def _of_variable(self, name: str) -> Features:
        variable = self.study.variables[name]
        means = {column: self.mean(values) for column, values in columns_of(variable)}

        def alone(rows: Array) -> Array:
            return np.column_stack([values[rows] for _, values in columns_of(variable)])

        return Features(name, list(means), np.column_stack(list(means.values())), alone)
