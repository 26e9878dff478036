"""The form of a report that is for sharing. It keeps only what is declared to be an aggregate."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from profiler.analyze.conditions import Condition, is_condition
from profiler.analyze.study import Study
from profiler.corpus.corpus import Corpus
from profiler.errors import listed
from profiler.plugins.findings import Findings

FEWEST_AUTHORS = 5  # In a group, for it to keep its name.
NOTES = "notes"
WITHHELD = "What might name a person, a post, a file or a rare word is left out of this section."
_IDENTIFYING = (
    "post_id",
    "author_id",
    "handle",
    "text",
    "repost_of_id",
    "repost_of_author",
    "reply_to_id",
    "quote_of_id",
)
_ADDRESS = r"[@\\]|/.*/|\d{6}"  # As in a mention, a path, a link or an id.


def only_aggregates(findings: Findings) -> Findings:
    """The tables, charts and notes that the findings declare as `aggregates`, and a note if there were others."""
    declared = set(findings.aggregates)
    tables = {name: each for name, each in findings.tables.items() if name in declared}
    charts = {name: each for name, each in findings.charts.items() if name in declared}
    whole = declared >= {*findings.tables, *findings.charts, *[NOTES] * bool(findings.notes)}
    notes = [*(findings.notes if NOTES in declared else ()), *[WITHHELD] * (not whole)]
    return Findings(tables, charts, notes)


def names_anything(corpus: Corpus, labels: Iterable[str]) -> bool:
    """Whether any of these labels is an id, a handle or a post of the corpus, or looks like an address."""
    names = pd.Series(list(labels), dtype="str").str.lower()
    used = (corpus.posts[column].str.lower().isin(names).any() for column in _IDENTIFYING)
    return bool(names.str.contains(_ADDRESS).any()) or any(used)


def with_common_reasons(predicted: pd.DataFrame) -> pd.DataFrame:
    """Predictions without the reasons that few authors have, which may quote a post or name a file."""
    reasons = predicted["reason"].str.replace(": .*", "", regex=True)
    rare = predicted["author_id"].groupby(reasons).transform("nunique") < FEWEST_AUTHORS
    return predicted.assign(reason=reasons.mask(rare | reasons.str.contains(_ADDRESS), "other causes"))


def disguise(study: Study) -> None:
    """Take the values of conditions out of a study's notes, and number any groups whose names could identify."""
    columns = listed(dict.fromkeys(each.name for each in study.where), 9)
    dropped = f"Left out {study.size(~study.kept)}: " + (f"conditions on {columns}." if columns else "in no group.")
    study.notes = [dropped] * bool((~study.kept).any())
    if (by := study.by) is None:
        return
    if is_condition(by.name) and by.labels == ("no", "yes"):
        study.by = replace(by, name=f"a condition on {Condition.parse(by.name).name}")
        return
    sizes = pd.Series(study.corpus.post_authors).groupby(study.groups(), observed=True).nunique()
    shipped = by.model is not None and by.model is not study.variables.model
    if not shipped and (sizes.min() < FEWEST_AUTHORS or names_anything(study.corpus, sizes.index)):
        numbered = tuple(f"group {number}" for number in range(1, len(by.values.cat.categories) + 1))
        study.by = replace(by, values=by.values.cat.rename_categories(numbered), labels=numbered)
        study.notes.append(f"The groups of {by.name} are numbered, as their names could identify someone.")
