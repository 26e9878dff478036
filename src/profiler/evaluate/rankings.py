"""Rank results: within each task and data set, and then across them by rank alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from profiler.evaluate.results import Saved, found_in, load
from profiler.evaluate.significance import holm, paired_p
from profiler.plugins import registry
from profiler.plugins.declarations import Published

TRIVIAL = "(trivial baseline)"


@dataclass(frozen=True, eq=False)
class Ranking:
    """The results that have one task, data hash and split.

    Attributes:
        table: `rank`, `system`, `score`, `low`, `high`, `p`, `seconds`, `memory_mb` and `source`, best first. `p` is
            against the best of ours, after Holm's correction for every pair. Published rows have a `source`.
        published: Published results that are not on this data, and so have no rank.
        results: Each of our rows as it was saved.
    """

    task: str
    dataset: str
    split: str
    metric: str
    examples: int
    table: pd.DataFrame
    published: pd.DataFrame
    results: dict[str, Saved]

    @property
    def title(self) -> str:
        """Its heading."""
        return f"{self.task} on {self.dataset}"


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """A ranking for each task and data set, and `overall`: each system's ranks, Borda count, mean rank and coverage."""

    rankings: list[Ranking]
    overall: pd.DataFrame


def _named(found: list[tuple[str, Saved]]) -> dict[str, Saved]:
    """Copies of one result count once. Different results of one name get their owner's folder in front."""
    copies: dict[str, tuple[str, Saved]] = {}
    for owner, saved in found:
        copies.setdefault(repr((saved.name, saved.metrics, saved.resamples)), (owner, saved))
    distinct = copies.values()
    uses = Counter(saved.name for _, saved in distinct)
    named: dict[str, Saved] = {}
    for owner, saved in distinct:
        name = saved.name if uses[saved.name] == 1 else f"{owner}/{saved.name}"
        named[f"{name} ({len(named) + 1})" if name in named else name] = saved
    return named


def _published(first: Saved) -> pd.DataFrame:
    """The task's published results: over all its languages, or in the one that was tested."""
    tables = [pd.read_csv(each.table) for each in registry.declared(Published)]
    table = pd.concat([pd.DataFrame(columns=["task", "system", "all", "source"]), *tables]).query("task == @first.task")
    known = set(table.dropna(axis=1, how="all").columns) - {"task", "system", "all", "source"}
    fewer = bool(first.languages) and set(first.languages) < known
    table["score"] = (table[first.languages].mean(axis=1, skipna=False) if fewer else table["all"]).astype(float)
    table = table.dropna(subset="score").sort_values("score", ascending=not first.higher_is_better, kind="stable")
    return table[["system", "score", "source"]].reset_index(drop=True)


def _ranking(results: dict[str, Saved], dataset: str) -> Ranking:
    first = next(iter(results.values()))
    rows = {
        name: (saved.metrics[0].value, saved.metrics[0].low, saved.metrics[0].high, saved.seconds, saved.peak_memory_mb)
        for name, saved in results.items()
    }
    table = pd.DataFrame.from_dict(rows, "index", float, ["score", "low", "high", "seconds", "memory_mb"])
    table = table.sort_index().sort_values("score", ascending=not first.higher_is_better, kind="stable")
    resamples = {name: np.array(saved.resamples, float) for name, saved in results.items()}
    # The best was picked by looking, so the family of tests is every pair, not only those with the best.
    tests = {
        (a, b): paired_p(table["score"][a] - table["score"][b], resamples[a] - resamples[b], first.authors)
        for a, b in combinations(table.index, 2)
        if len(resamples[a]) == len(resamples[b])
    }
    corrected = dict(zip(tests, holm(pd.Series(list(tests.values()), dtype=float)), strict=True))
    table["p"] = [corrected.get((table.index[0], name), np.nan) for name in table.index]
    table, published = table.reset_index(names="system"), _published(first)
    if any(saved.official for saved in results.values()):
        table, published = pd.concat([table, published]), published[:0]
    table = table.sort_values("score", ascending=not first.higher_is_better, kind="stable")
    table["rank"] = table["score"].round(4).rank(method="min", ascending=not first.higher_is_better)
    trivial = pd.DataFrame({"system": [TRIVIAL], "score": first.metrics[0].baseline}).astype({"score": float})
    columns = ["rank", "system", "score", "low", "high", "p", "seconds", "memory_mb", "source"]
    table = pd.concat([table, trivial], ignore_index=True).reindex(columns=columns).astype({"source": "str"})
    return Ranking(first.task, dataset, first.split, first.metrics[0].metric, first.examples, table, published, results)


def _overall(rankings: Sequence[Ranking]) -> pd.DataFrame:
    ours = {
        each.title: each.table[each.table["source"].isna()].set_index("system")["rank"].dropna() for each in rankings
    }
    ranks = pd.DataFrame({title: ranks.rank(method="min") for title, ranks in ours.items()})
    # A point for each system beaten, and half for each tie.
    points = pd.DataFrame({title: len(ranks) - ranks.rank() for title, ranks in ours.items()})
    summary = {"borda": points.sum(axis=1), "mean_rank": ranks.mean(axis=1).round(2), "coverage": ranks.count(axis=1)}
    table = pd.concat([pd.DataFrame(summary), ranks], axis=1).sort_index()
    return table.sort_values(["borda", "mean_rank"], ascending=[False, True], kind="stable").reset_index(names="system")


def rank(places: Iterable[Path]) -> Leaderboard:
    """The leaderboard of every result in these folders."""
    groups: dict[tuple[str, ...], list[tuple[str, Saved]]] = defaultdict(list)
    for place in places:
        for saved in map(load, found_in(place)):
            groups[saved.task, saved.data_hash, saved.split, saved.metrics[0].metric].append((str(place), saved))
    names = {key: min(saved.dataset for _, saved in found) for key, found in groups.items()}
    uses = Counter((key[0], name) for key, name in names.items())
    rankings: list[Ranking] = []
    for key in sorted(groups, key=lambda key: (key[0], names[key], key)):
        apart = f" ({len(rankings) + 1}: {key[1][:6]})" * (uses[key[0], names[key]] > 1)
        rankings.append(_ranking(_named(groups[key]), names[key] + apart))
    return Leaderboard(rankings, _overall(rankings))
