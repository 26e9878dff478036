"""Results as text for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from profiler.errors import counted, listed
from profiler.plugins.declarations import Declaration, FeatureSet, System, Task
from profiler.plugins.registry import conflicts
from profiler.support.display import as_lines
from profiler.write.terminal import aligned

if TYPE_CHECKING:
    from profiler import Conversion, Findings, Plugin, Rehearsal, Result, Scores

MOST_CONFUSION_LABELS = 12
MOST_OTHER_METRICS = 6
MOST_ERRORS = 20
# What to call a kind of declaration, where that is not its class's name. None is not listed.
_KINDS = {"FeatureSet": "features", "BuildsOn": "builds on", "SavedClasses": None}


def scores(found: Scores) -> Iterator[str]:
    """Every metric, then the labels' scores and the confusion matrices."""
    yield f"{found.task}: {counted(found.examples, 'example')}, {found.missing:,} without a prediction\n"
    rows = [
        [name, f"{m.value:.4f}", f"{m.low:.4f} to {m.high:.4f}" if m.low <= m.high else "", f"{m.baseline:.4f}"]
        for name, m in found.metrics.iterrows()
    ]
    yield from aligned([["metric", "value", "95% interval", "baseline"], *rows])
    yield from found.remarks
    if (found.coverage["coverage"] < 1).any():
        yield "\nAbove, a null counts as wrong. Of the labels that were given:"
        yield found.coverage.reset_index().to_string(index=False, float_format="%.4f")
    if len(found.labels):
        yield "\n" + found.labels.reset_index().to_string(index=False, float_format="%.4f")
    for target, counts in found.confusion.items():
        if len(counts) <= MOST_CONFUSION_LABELS:
            yield f"\n{target}: a row for each true label, a column for each predicted one\n{counts.to_string()}"
    yield from _errors(found)


def _errors(found: Scores) -> Iterator[str]:
    if found.errors is not None:
        yield f"\n{counted(len(found.errors), 'error')}, the worst first:"
        yield as_lines(found.errors.drop(columns="lang"), MOST_ERRORS, 80)


def inspection(found: Findings) -> Iterator[str]:
    """What a model is, and each label's strongest words and features."""
    yield from aligned(found.tables["model"].to_numpy().tolist())
    if "features" in found.tables:
        strongest = found.tables["features"].groupby(["target", "label"])["feature"]
        yield ""
        yield from aligned([[f"{target}: {label}", ", ".join(names[:8])] for (target, label), names in strongest])
    yield from ["", *found.notes]


def results(found: Sequence[Result]) -> Iterator[str]:
    """For each task and data set, a line for each system."""

    def block(result: Result) -> list[object]:
        return [result.overlapping, *(result.details[key] for key in ("task", "data_hash", "split"))]

    for _, same in groupby(found, block):
        yield from _comparison(list(same))
        yield ""


def _comparison(found: Sequence[Result]) -> Iterator[str]:
    details, (first, *others) = found[0].details, found[0].scores.metrics.index
    others = others[:MOST_OTHER_METRICS]
    size = counted(found[0].scores.examples, "example")
    yield f"{details['task']} on {details['dataset']}: {size}, {details['split']}\n"
    rows = [["system", first, "95% interval", *others, "seconds"]]
    for result in found:
        ranked = result.scores.metrics.loc[first]
        values = [f"{result.scores[name]:.4f}" for name in others]
        interval, seconds = f"{ranked.low:.4f} to {ranked.high:.4f}", result.details["seconds"]
        cost = "" if seconds is None else f"{seconds:.1f}"
        rows.append([result.details["name"], f"{ranked.value:.4f}", interval, *values, cost])
    yield from aligned(rows)
    yield from found[0].scores.remarks
    yield from _errors(found[0].scores)


def conversion(found: Conversion) -> Iterator[str]:
    """What was read."""
    posts, times = found.posts, found.posts["created_at"].dropna()
    reposts, cut = posts["is_repost"].sum(), posts["truncated"].sum()
    languages = (f"{lang} {count:,}" for lang, count in posts["lang"].fillna("unknown").value_counts().items())
    columns = (f"{ours}={' or '.join(theirs)}" for ours, theirs in found.columns.items())
    rows = {
        "format": ", ".join(f"{name} ({counted(files, 'file')})" for name, files in found.formats.items()),
        "columns": ", ".join(columns) or "as the format defines them",
        "posts": f"{len(posts):,} ({counted(reposts, 'repost')}, {cut:,} cut short)",
        "authors": f"{posts['author_id'].nunique():,}",
        "dates": f"{times.min():%Y-%m-%d} to {times.max():%Y-%m-%d} (UTC)" if len(times) else "none",
        "languages": listed(languages, 6),
        "labels": listed(found.labels, 6) or "none",
        "follows": counted(found.follows, "edge"),
        "duplicates": f"{found.duplicates:,}",
        "skipped": counted(len(found.skipped), "bad record"),
    }
    return aligned(list(rows.items()))


def rehearsal(found: Rehearsal) -> Iterator[str]:
    """How a submission's run went."""
    memory = f" and {found.peak_memory_mb:,.0f} MB" if found.peak_memory_mb else ""
    limits = ", ".join(found.held) or "no limits"
    yield f"Passed in {found.place}, with {limits}. The run took {found.seconds:.1f} s{memory}."
    yield found.verdict
    if found.not_held:
        yield f"This system could not enforce: {', '.join(found.not_held)}."


def _described(item: Declaration) -> Iterator[list[str]]:
    kind = _KINDS.get(type(item).__name__, type(item).__name__.lower())
    if kind is None:
        return
    about = item.description
    if isinstance(item, System):
        about += f" [{item.task or 'general'}{', shipped trained' if item.model else ''}]"
        about += f" Needs: {item.extra.command}" if item.extra and not item.extra.installed else ""
    elif isinstance(item, Task | FeatureSet):
        about += f" [per {item.unit or 'author or post'}]"
    yield [kind, item.name, about.strip()]
    for option in getattr(item, "options", ()):
        default = str(option.default).lower() if isinstance(option.default, bool) else option.default
        choices = f" One of {', '.join(option.choices)}." if option.choices else ""
        yield ["", "", f"--set {option.name}={default}: {option.help}{choices}"]


def plugins(found: Sequence[Plugin]) -> Iterator[str]:
    """Each plugin with what it declares, or with why it is broken."""
    for plugin in found:
        yield f"{plugin.name} ({plugin.origin}, {plugin.place})" + (
            f" is broken: {plugin.error}" if plugin.error else ""
        )
        yield from (f"  Conflict: {conflict}" for conflict in conflicts(plugin))
        yield from aligned([row for item in plugin.declarations for row in _described(item)], "  ")
