"""The study `contrast`: the features that set groups of authors apart, or that go with a number."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csc_array
from scipy.stats import false_discovery_control

from profiler.analyze.charts import contrast_charts
from profiler.analyze.regression import Design
from profiler.analyze.speakers import Features, Speakers, columns_of
from profiler.analyze.study import Study, names_in
from profiler.analyze.terms import MOST_TERMS, TERM_SETS
from profiler.analyze.variables import Variable
from profiler.errors import ProfilerError, Unsupported, counted, listed
from profiler.evaluate.significance import SIGNIFICANT
from profiler.plugins.findings import Findings
from profiler.plugins.options import Settings
from profiler.support.arrays import Array

USUAL_SETS = ["words", "phrases", "hashtags", "emoji"]
STRONGEST = 30  # Features that are drawn and get examples, shared among the groups.
EXAMPLES = 3  # For each of those, by different authors.
SEARCHED_POSTS = 300  # Of each of those authors.
_COLUMNS = ["set", "feature", "group", "effect", "low", "high", "p", "q", "significant", "authors", "mean", "mean_rest"]
_WORKS = ["Benjamini and Hochberg (1995) for the false discovery rate", "MacKinnon and White (1985) for HC3"]


def _groups(study: Study, by: Variable) -> pd.Series:
    """Each post's group, without the groups that cannot be compared."""
    if by.open is not None:
        study.leave_out(
            by.open, f"the model left {by.name} open, so the result is about those who show it more clearly"
        )
    sizes = pd.Series(study.corpus.post_authors).groupby(study.groups(), observed=True).nunique()
    if (sizes > 1).sum() < 2:
        found = listed((f"{name} ({counted(size, 'author')})" for name, size in sizes.items()), 9)
        raise Unsupported(
            f"A contrast needs two groups of two authors or more, and {by.name} has {found}. "
            "Choose another --by, or widen --where."
        )
    for name in sizes.index[sizes < 2]:
        study.leave_out(by.has(name), f"the group {name} has one author, and needs two")
    return study.groups()


def _speakers(study: Study, by: Variable, covariates: list[Variable]) -> tuple[Speakers, list[str]]:
    """Those who can be compared, and the names of their groups. A number has no groups."""
    for each in covariates:
        study.require(each)
    authors, reposts = study.corpus.post_authors, study.corpus.posts["is_repost"].to_numpy()
    study.leave_out(np.bincount(authors, study.kept & ~reposts)[authors] == 0, "the author has only reposts")
    if by.kind in ("number", "time"):
        return Speakers(study, np.zeros(len(authors), int)), []
    groups = _groups(study, by).cat
    return Speakers(study, groups.codes.to_numpy()), list(groups.categories)


def _tested(speakers: Speakers, by: Variable, groups: list[str]) -> dict[str, Array]:
    """What each feature is regressed on: being in a group, or a number in standard deviations."""
    if groups:
        distinct = groups[:1] if len(groups) == 2 else groups  # Of two, the second's test is the first's.
        return {name: 1.0 * (speakers.groups == number) for number, name in enumerate(distinct)}
    values = speakers.mean(by.numbers())
    if len(values) < 3 or not np.ptp(values):
        raise Unsupported(f"A contrast needs three authors or more who differ in {by.name}. Choose another --by.")
    return {by.name: (values - values.mean()) / values.std(ddof=1)}


def _blocks(features: Features, fewest_authors: int) -> Iterator[tuple[Array, Array, csc_array]]:
    """Columns that the same speakers have values in: those speakers, the columns, and the values."""
    values = features.values
    if isinstance(values, csc_array):
        columns = np.flatnonzero(np.diff(values.indptr) >= fewest_authors)
        yield np.arange(values.shape[0]), columns, values if len(columns) == values.shape[1] else values[:, columns]
        return
    patterns = pd.Series([column.tobytes() for column in np.packbits(np.isnan(values), axis=0).T], dtype=object)
    for columns in patterns.groupby(patterns).indices.values():
        rows = np.flatnonzero(~np.isnan(values[:, columns[0]]))
        yield rows, columns, csc_array(values[np.ix_(rows, columns)])


def _users(values: csc_array, authors: Array) -> Array:
    """For each column, how many different authors have a value. Its rows are in order of author."""
    using = authors.astype(np.int32)[values.indices]
    new = np.append(True, using[1:] != using[:-1])
    new[values.indptr[:-1][np.diff(values.indptr) > 0]] = True
    return np.diff(np.append(np.int32(0), np.cumsum(new, dtype=np.int32))[values.indptr])


def _tests(
    features: Features, speakers: Speakers, tested: dict[str, Array], covariates: Array, fewest_authors: int
) -> Iterator[pd.DataFrame]:
    """A table of each feature's test, for each thing that is tested."""
    are_terms = features.name in TERM_SETS
    for rows, columns, values in _blocks(features, fewest_authors):
        if len(rows) < 3 or not len(columns):
            continue
        authors = speakers.authors[rows]
        users = _users(values, authors) if are_terms else np.full(len(columns), len(np.unique(authors)))
        for group, each in tested.items():
            if (design := Design(each[rows], covariates[rows], authors)).usable:
                sides = np.column_stack([each[rows] > 0, each[rows] <= 0]).astype(values.dtype)
                means = values.T @ sides / sides.sum(axis=0).clip(1)
                table = design.fit(values).assign(set=features.name, column=columns, group=group, authors=users)
                table = table.assign(feature=pd.Index(features.names)[columns], mean=means[:, 0], mean_rest=means[:, 1])
                yield table[table["p"].notna() & (users >= fewest_authors * are_terms)]


def _towards_higher(table: pd.DataFrame, other: str) -> pd.DataFrame:
    """Of two groups, each row names the one that has more of the feature."""
    turned = table.rename(columns={"low": "high", "high": "low", "mean": "mean_rest", "mean_rest": "mean"})
    turned = turned.assign(group=other, **{name: -turned[name] for name in ("effect", "low", "high")})
    return pd.concat([table[table["effect"] >= 0], turned[table["effect"] < 0]])


def _corrected(table: pd.DataFrame, groups: list[str]) -> pd.DataFrame:
    """The tests with their false discovery rates, the significant and strongest first."""
    table = _towards_higher(table, groups[1]) if len(groups) == 2 else table
    table["q"] = false_discovery_control(table["p"])
    table["significant"] = table["q"] < SIGNIFICANT
    return table.sort_values(["significant", "effect", "feature"], ascending=[False, False, True], ignore_index=True)


def _strongest(table: pd.DataFrame, numeric: bool) -> pd.DataFrame:
    """The significant features that each group has more of, or that a number rises and falls with."""
    found = table[table["significant"] & (numeric | (table["effect"] > 0))]
    found = found.sort_values("effect", key=abs, ascending=False, kind="stable")
    sides = found.groupby(found["effect"] > 0 if numeric else "group")
    return sides.head(max(STRONGEST // max(sides.ngroups, 2), 3))


def _examples(
    strongest: pd.DataFrame, features: Features, speakers: Speakers, groups: list[str]
) -> Iterator[list[str]]:
    """For each feature of one set, the posts that have most of it, by the group's authors who have most of it."""
    posts, wanted = speakers.study.corpus.posts, {}
    for row in strongest[strongest["set"] == features.name].itertuples():
        values = pd.Series(_column(features.values, row.column))
        wanted[row] = (
            (values[speakers.groups == groups.index(row.group)] if groups else values).nlargest(EXAMPLES).index
        )
    if not wanted:
        return
    theirs = np.isin(speakers.owners, np.concatenate(list(wanted.values())))
    found = posts.take(speakers.rows[theirs]).assign(speaker=speakers.owners[theirs]).sort_values("post_id")
    found = found[~found["is_repost"]].groupby("speaker").head(SEARCHED_POSTS)
    alone = features.of_posts(found.index.to_numpy()) if len(found) else np.zeros((0, len(features.names)))
    for row, chosen in wanted.items():
        rated = found.assign(value=_column(alone, row.column)).dropna(subset="value")
        rated = rated[rated["speaker"].isin(chosen) & ((rated["value"] > 0) | (features.name not in TERM_SETS))]
        for post in rated.sort_values("value", ascending=False, kind="stable").drop_duplicates("speaker").itertuples():
            yield [row.set, row.feature, row.group, post.author_id, post.post_id, post.text]


def _column(values: Array | csc_array, number: int) -> Array:
    return values[:, number] if isinstance(values, np.ndarray) else values[:, [number]].toarray()[:, 0]


def _covariates(speakers: Speakers, variables: list[Variable], tested: dict[str, Array], by: str) -> Array:
    """The speakers' means of the covariates. It is an error if they leave nothing to test."""
    columns = [speakers.mean(values) for each in variables for _, values in columns_of(each)]
    matrix = np.column_stack([np.zeros(len(speakers.authors)), *columns])
    designs = [Design(each, matrix, speakers.authors) for each in tested.values()]
    if not all(design.usable for design in designs):
        names = listed((each.name for each in variables), 9)
        cause = f"they give {by} away" if any(each.explained for each in designs) else "there are too few authors"
        raise Unsupported(f"Nothing is left to compare after adjusting for {names}: {cause}. Leave a covariate out.")
    return matrix


def contrast(
    corpus: object,
    predictions: object,
    study: Study,
    features: str,
    covariates: str,
    min_authors: int,
    settings: Settings,
) -> Findings:
    """Each feature's effect size, interval and corrected test, with charts and example posts of the strongest."""
    if (by := study.by) is None:
        raise ProfilerError(
            f"Say what to contrast with --by COLUMN, such as {listed(study.variables.usual_names(), 30)}."
        )
    adjusted = [study.variables[name] for name in names_in(covariates)]
    speakers, groups = _speakers(study, by, adjusted)
    tested = _tested(speakers, by, groups)
    matrix = _covariates(speakers, adjusted, tested, by.name)
    names = names_in(features) or USUAL_SETS
    names = list(dict.fromkeys([*names, *["lexicon"] * bool(settings["lexicon"])]))
    fewest = min_authors or int(np.clip(len(np.unique(speakers.authors)) // 5, 3, 10))
    sets = list(speakers.features(names, fewest, settings))
    tests = [table for each in sets for table in _tests(each, speakers, tested, matrix, fewest) if len(table)]
    if not tests:
        raise Unsupported(f"No feature varies and is used by {fewest} authors. Lower min_authors, or give more posts.")
    table = _corrected(pd.concat(tests, ignore_index=True), groups)
    strongest = _strongest(table, numeric=not groups)
    examples = pd.DataFrame(
        [row for each in sets for row in _examples(strongest, each, speakers, groups)],
        columns=["set", "feature", "group", "author_id", "post_id", "text"],
        dtype="str",
    )
    charts = contrast_charts(table, strongest, by.name, groups)
    sizes = listed(
        (f"{name} ({counted(int((speakers.groups == i).sum()), 'author')})" for i, name in enumerate(groups)), 12
    )
    outcome = f"{table['significant'].sum():,} of {counted(len(table), 'test')} were significant"
    design = _described(by.name, sizes, len(groups), names, adjusted, fewest)
    design.append(f"At a false discovery rate of 5% (Benjamini-Hochberg), {outcome}.")
    notes = [design[-1], *([f"The groups are {sizes}."] if groups else []), *study.notes, *study.cautions()]
    return Findings({"features": table[_COLUMNS], "examples": examples}, charts, notes, study.methods(design, _WORKS))


def _described(by: str, sizes: str, groups: int, sets: list[str], covariates: list[Variable], fewest: int) -> list[str]:
    """The design, in sentences for the methods."""
    against = f"{by}: {sizes}{', each against the rest' * (groups > 2)}" if groups else f"their mean {by}"
    adjusted = f", adjusting for {listed((each.name for each in covariates), 12)}" if covariates else ""
    terms = (
        f"A term's value is its uses in 100 tokens of an author's own posts, without reposts. Terms needed {fewest} "
        f"authors, and at most the {MOST_TERMS:,} most widely used of each kind were tested."
    )
    return [
        f"With the author as the unit, we regressed each feature ({listed(sets, 12)}) on {against}{adjusted}.",
        *[terms] * any(name in TERM_SETS for name in sets),
        "Effects are in standard deviations of the feature. The two-sided t-tests and 95% intervals take the larger of "
        "the usual and the HC3 standard error, clustered by author.",
    ]
