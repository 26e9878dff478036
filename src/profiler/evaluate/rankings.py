"""Rank results: within each task and data set, and then across them by rank alone."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pandas as pd

from profiler.errors import ProfilerError
from profiler.evaluate.results import Result, Saved, found_in, load
from profiler.evaluate.significance import holm, paired_p
from profiler.plugins import registry
from profiler.plugins.declarations import Published
from profiler.support.display import Shown, View

TRIVIAL = "(trivial baseline)"
_TEXTS = ("system", "source", "trained_on")
_COLUMNS = ["rank", "system", "score", "low", "high", "p", "seconds", "memory_mb", "source", "trained_on", "overlap"]


@dataclass(frozen=True, eq=False)
class Ranking:
    """The results that have one task, data hash and split.

    Attributes:
        table: `rank`, `system`, `score`, `low`, `high`, `p`, `seconds`, `memory_mb` and `source`, best first. `p` is
            against the best of ours, after Holm's correction for every pair. Published rows have a `source`. Results
            on a test set have `trained_on`, and `overlap`: how many tested examples were in that data.
        published: Published results that are not on this data, and so have no rank.
        results: Each of our rows as it was saved.
        overlapping: These results were tested on their training data, so they have no `rank` and no `p`.
        published_languages: Those that the published scores are for, where that is known.

    >>> _ = profiler.compare("examples/pan", "out/ranked", system="baseline")
    >>> profiler.leaderboard("out/ranked").rankings[0].table["system"].tolist()
    ['baseline', '(trivial baseline)']
    """

    task: str
    dataset: str
    split: str
    metric: str
    examples: int
    table: pd.DataFrame
    published: pd.DataFrame
    results: dict[str, Saved]
    overlapping: bool = False
    published_languages: Sequence[str] = ()

    @property
    def title(self) -> str:
        """Its heading."""
        return f"{self.task} on {self.dataset}" + (", overlapping the training data" if self.overlapping else "")


@dataclass(frozen=True, eq=False, repr=False)
class Leaderboard(Shown):
    """A ranking for each task and data set, and `overall`: each system's ranks, Borda count, mean rank and coverage.

    >>> _ = profiler.compare("examples/pan", "out/ranked", system="baseline")
    >>> profiler.leaderboard("out/ranked").overall["coverage"].tolist()
    [1]
    """

    rankings: list[Ranking]
    overall: pd.DataFrame

    def _view(self) -> View:
        tables = {"Across tasks": self.overall} if len(self.rankings) > 1 else {}
        for each in self.rankings:
            tables[each.title] = each.table.rename(columns={"score": each.metric}).dropna(axis=1, how="all")
        return View("Leaderboard", tables)

    def _charts(self) -> Mapping[str, Any]:
        from profiler.evaluate.board_page import intervals_chart

        return {each.title: intervals_chart(each) for each in self.rankings}


class Found(NamedTuple):
    """A saved result, the `place` that the user gave, and its own `folder` within that."""

    saved: Saved
    place: Path
    folder: Path

    @property
    def names(self) -> list[str]:
        """What to call it, from the shortest name to one that no other result has."""
        name, training = self.saved.name, self.saved.trained_on
        trained = f"{name} (trained on {training.dataset})" if training else name
        return [name, trained, f"{self.place}/{name}", self.folder.name, str(self.folder)]


def _named(found: list[Found]) -> dict[str, Saved]:
    """Copies of one result count once. Different results of one name get the shortest names that tell them apart."""
    by_name: dict[str, dict[str, Found]] = defaultdict(dict)
    for each in found:
        by_name[each.saved.name].setdefault(repr((each.saved.identity, each.saved.metrics, each.saved.resamples)), each)
    named: dict[str, Saved] = {}
    for namesakes in (list(each.values()) for each in by_name.values()):
        choices = list(zip(*(each.names for each in namesakes), strict=True))
        names = next((names for names in choices if len(set(names)) == len(names)), choices[-1])
        named |= {name: each.saved for name, each in zip(names, namesakes, strict=True)}
    return named


def _published(first: Saved) -> tuple[pd.DataFrame, list[str]]:
    """The task's published results, and their languages: all of the task's, or those that were tested."""
    tables = [pd.read_csv(each.table) for each in registry.declared(Published)]
    table = pd.concat([pd.DataFrame(columns=["task", "system", "all", "source"]), *tables]).query("task == @first.task")
    if "setting" in table:
        settings = [f"{name}={value}" for name, value in first.settings.items()]
        table = table[table["setting"].isna() | table["setting"].isin(settings)].drop(columns="setting")
    known = set(table.dropna(axis=1, how="all").columns) - {"task", "system", "all", "source"}
    fewer = bool(first.languages) and (
        set(first.languages) < known or (set(first.languages) == known and table["all"].isna().all())
    )
    table["score"] = (table[first.languages].mean(axis=1, skipna=False) if fewer else table["all"]).astype(float)
    table = table.dropna(subset="score").sort_values("score", ascending=not first.higher_is_better, kind="stable")
    return table[["system", "score", "source"]].reset_index(drop=True), first.languages if fewer else sorted(known)


def _row(saved: Saved) -> dict[str, object]:
    first = saved.metrics[0]
    row: dict[str, object] = {"score": first.value, "low": first.low, "high": first.high}
    if saved.trained_on and saved.overlap:
        row |= {"trained_on": saved.trained_on.dataset, "overlap": saved.overlap.by_id + saved.overlap.by_text}
    return row | {"seconds": saved.seconds, "memory_mb": saved.peak_memory_mb}


def _p_values(results: dict[str, Saved], scores: pd.Series) -> pd.Series:
    """Each system's p against the first of `scores`. That was picked by looking, so every pair counts as a test."""
    tests = {}
    for names in combinations(scores.index, 2):
        a, b = (results[name] for name in names)
        shared = min(len(a.resamples), len(b.resamples))  # The draws are the same, however many there are.
        differences = np.array(a.resamples[:shared], float) - np.array(b.resamples[:shared], float)
        margin = math.hypot(a.margin, b.margin)
        tests[names] = paired_p(scores[names[0]] - scores[names[1]], differences, a.authors, margin)
    corrected = holm(pd.Series(list(tests.values()), dtype=float))
    return pd.Series({b: p for (a, b), p in zip(tests, corrected, strict=True) if a == scores.index[0]}, dtype=float)


def _ranking(results: dict[str, Saved], dataset: str) -> Ranking:
    first = next(iter(results.values()))
    ascending, (published, languages) = not first.higher_is_better, _published(first)
    table = pd.DataFrame([{"system": name} | _row(results[name]) for name in sorted(results)]).astype({"score": float})
    table = table.sort_values("score", ascending=ascending, kind="stable")
    if not first.overlapping:
        table["p"] = table["system"].map(_p_values(results, table.set_index("system")["score"]))
        if any(saved.official for saved in results.values()):
            table, published = pd.concat([table, published]), published[:0]
        table = table.sort_values("score", ascending=ascending, kind="stable")
        table["rank"] = table["score"].round(4).rank(method="min", ascending=ascending)
    trivial = pd.DataFrame({"system": [TRIVIAL], "score": first.metrics[0].baseline}).astype({"score": float})
    table = pd.concat([table, trivial], ignore_index=True).reindex(columns=_COLUMNS)
    table = table.astype({name: "str" if name in _TEXTS else float for name in _COLUMNS})
    metric = first.metrics[0].metric
    return Ranking(
        first.task,
        dataset,
        first.split,
        metric,
        first.examples,
        table,
        published,
        results,
        first.overlapping,
        languages,
    )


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


def _found(given: Any) -> Iterator[Found]:
    if isinstance(given, Result):
        saved = msgspec.convert(json.loads(given.to_json()), Saved)
        yield Found(saved, Path("in memory"), Path(f"{saved.name}-{saved.identity[:8]}"))
    elif isinstance(given, str | Path):
        yield from (Found(load(path), Path(given), path.parent) for path in found_in(Path(given)))
    else:
        yield from (found for each in given for found in _found(each))


def rank(results: Result | str | Path | Iterable[Any]) -> Leaderboard:
    """The leaderboard of a result, of those in a folder, or of lists of either."""
    groups: dict[tuple[bool, str, str, str, str, bool], list[Found]] = defaultdict(list)
    for found in _found(results):
        saved = found.saved
        # Folds that were drawn without regard to copies, as in format 1, are another split.
        key = saved.overlapping, saved.task, saved.data_hash, saved.split, saved.metrics[0].metric, saved.copies > 0
        groups[key].append(found)
    if not groups:
        raise ProfilerError("Give the results of `compare`, or a folder of them.")
    titles = {key: (*key[:2], min(each.saved.dataset for each in found)) for key, found in groups.items()}
    uses = Counter(titles.values())
    rankings = []
    for number, key in enumerate(sorted(groups, key=lambda key: (titles[key], key)), 1):
        dataset, data_hash = titles[key][-1], groups[key][0].saved.data_hash
        dataset += f" ({number}: {data_hash[:6]})" if uses[titles[key]] > 1 else ""
        rankings.append(_ranking(_named(groups[key]), dataset))
    return Leaderboard(rankings, _overall([each for each in rankings if not each.overlapping]))
