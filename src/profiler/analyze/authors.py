"""A report's table of authors: each one's labels and scores, the evidence for them, and a few posts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from profiler.analyze.groups import for_each_group, part_of
from profiler.analyze.study import Study
from profiler.corpus.corpus import Corpus
from profiler.corpus.examples import Examples
from profiler.corpus.targets import Target
from profiler.errors import counted
from profiler.models.model import Model
from profiler.plugins.declarations import Task
from profiler.plugins.findings import Findings
from profiler.run.batches import Batching, Tables, in_batches
from profiler.run.summaries import per_author
from profiler.write.page import MOST_ROWS
from profiler.write.sections import Column, Section

# Evidence and further posts take time and room, so only the most active authors have them.
MOST_DETAILED, MOST_DETAILED_POSTS = 2000, 150_000
MOST_VARIED_POSTS = 5000  # For a shipped model that cannot explain itself, and is run again without each word.
MOST_CUES, MOST_SCORES, EARLIER_POSTS = 5, 12, 2
SHORT_POST, WHOLE_POST = 100, 280  # Characters, for the other authors and for those.
LATEST = "latest own post"
Columns = dict[str, tuple[pd.Series, Column]]


def _detailed(study: Study, most_posts: int = MOST_DETAILED_POSTS) -> pd.Index:
    """The rows of the most active authors, as far as it takes to reach so many posts."""
    sizes = pd.Series(study.corpus.post_authors[study.kept]).value_counts().head(MOST_DETAILED)
    whole = np.bincount(study.corpus.post_authors)[sizes.index]
    return sizes.index[whole.cumsum() - whole < most_posts]


def _explained(study: Study, corpus: Corpus, model: Model) -> pd.Series:
    """The explanations of the most active authors' predictions."""
    quick = all(hasattr(part["classifier"], "explain") for part in model.parts.values())
    rows = _detailed(study, MOST_DETAILED_POSTS if quick or model is study.variables.model else MOST_VARIED_POSTS)

    def explain(model: Model, examples: Examples) -> pd.DataFrame:
        return model.predict(examples, explain=True).reindex(columns=["explanation"])

    tables = in_batches(explain, corpus.of_authors(rows.to_numpy()), [model], Batching(threads=None))
    return tables[model.task.name]["explanation"].set_axis(rows)


def _cues(explanation: Any, target: str) -> list[str] | None:
    """A line for each label that the strongest words and features point to."""
    reasons = explanation.get(target) if isinstance(explanation, dict) else None
    if not isinstance(reasons, dict):
        return None
    lines: dict[str, list[str]] = {}
    for kind in ("words", "features"):
        for cue in reasons.get(kind, [])[:MOST_CUES]:
            name = f"“{cue['name']}”" if kind == "words" else cue["name"].replace("_", " ")
            name += f" = {cue['value']:.2g}" if isinstance(cue.get("value"), float) else ""
            lines.setdefault(f"{kind.capitalize()} towards {cue['towards']}", []).append(name)
    return [f"{heading}: {', '.join(names)}" for heading, names in lines.items()]


def _shortened(texts: pd.Series, length: int) -> pd.Series:
    return texts.where(texts.str.len() <= length, texts.str[: length - 1] + "…")


def _clearest_posts(corpus: Corpus, predicted: pd.DataFrame, target: Target, labels: pd.Series) -> pd.Series:
    """For each author with one of `labels`, by their row, the post that scores highest for it."""
    rows = np.flatnonzero(np.isin(corpus.post_authors, labels.dropna().index) & predicted["reason"].isna())
    scores = predicted[[f"{target.name}:{label}" for label in target.labels]].take(rows).fillna(0).to_numpy()
    owners = corpus.post_authors[rows]
    own = scores[np.arange(len(rows)), pd.Index(target.labels).get_indexer(labels[owners])]
    best = pd.Series(own, rows).groupby(owners).idxmax()
    texts = _shortened(corpus.posts["text"].take(best), WHOLE_POST).set_axis(best.index)
    return texts.map(lambda text: [f"Clearest post: {text}"])


def _target_columns(task: Task, target: Target, name: str, summary: pd.DataFrame) -> Columns:
    """A target's value under this `name`, how sure that is, its scores, and why it is blank."""
    values, of_posts = summary[target.name], task.unit == "post"
    basis = {
        "label": "The commonest label of their own posts, other than neutral.",
        "labels": "The labels of at least a tenth of their own posts.",
        "number": "The mean of their own posts.",
    }[target.kind]
    meaning = f"{task.description or task.name}. {basis if of_posts else 'A guess from their whole timeline.'}"
    columns = {name: (values.round(2) if target.kind == "number" else values, Column(meaning))}
    if target.kind == "label":
        scores = summary[[f"{target.name}:{label}" for label in target.labels]].astype(float).round(2)
        if of_posts:
            share = Column(f"The share of their scored posts that have this {target.name}.", role="summary", decimals=2)
            columns[f"{name} share"] = summary[f"{target.name}_share"].round(2), share
        elif len(target.labels) == 2:
            chance = Column(
                f"The probability of {target.labels[0]}, also where the label is open.", role="summary", decimals=2
            )
            columns[f"{target.labels[0]} probability"] = scores.iloc[:, 0], chance
        else:
            chance = Column(f"The model's probability, or score, for this {target.name}.", role="summary", decimals=2)
            columns[f"{name} probability"] = scores.max(axis=1).where(values.notna()), chance
        for label, (_, column) in zip(target.labels, scores.items(), strict=True):
            if len(target.labels) <= MOST_SCORES:
                columns[f"{name}:{label}"] = column, Column(under=name, role="score")
    return columns | {f"{name} reason": (summary["reason"].where(values.isna()), Column(under=name, role="reason"))}


def _own_columns(corpus: Corpus) -> Columns:
    ids, posts = corpus.authors["author_id"], corpus.posts.groupby(corpus.post_authors)
    handles = posts["handle"].first().reindex(ids.index)
    columns = {"author_id": (ids, Column("As in the input."))}
    if (handles.dropna() != ids[handles.notna()]).any():
        columns["handle"] = handles, Column("As in the input.")
    return columns | {
        "lang": (corpus.authors["lang"], Column("Their main language.")),
        "posts": (posts.size().reindex(ids.index, fill_value=0), Column("Their posts, with reposts.")),
        "reposts": (posts["is_repost"].sum().reindex(ids.index, fill_value=0), Column("Those that repeat another's.")),
    }


def _post_columns(corpus: Corpus, detailed: pd.Series) -> Columns:
    own = corpus.posts.loc[~corpus.posts["is_repost"], ["created_at", "text"]]
    texts = own.sort_values("created_at", na_position="first", kind="stable")["text"][::-1]
    recent = texts.groupby(corpus.post_authors[texts.index]).head(1 + EARLIER_POSTS)
    recent = _shortened(recent, WHOLE_POST).set_axis(corpus.post_authors[recent.index])
    latest, earlier = recent[~recent.index.duplicated()], recent[recent.index.duplicated()]
    latest = latest.where(detailed[latest.index], _shortened(latest, SHORT_POST))
    earlier = earlier[detailed[earlier.index].to_numpy()].astype(object).groupby(level=0).agg(list)
    return {
        LATEST: (latest, Column("The start of their latest post that is no repost.")),
        "earlier own posts": (earlier, Column(under=LATEST)),
    }


def _columns(corpus: Corpus, tasks: Sequence[Task], predictions: Tables, detailed_ids: pd.Series) -> Columns:
    ids, columns = corpus.authors["author_id"], _own_columns(corpus)
    detailed = ids.isin(detailed_ids)
    for task in tasks:
        summary = predicted = predictions[task.name]
        if task.unit == "post":
            summary = per_author(task, predicted).set_index("author_id").reindex(ids).set_axis(ids.index)
        for target in task.targets:
            name = f"{target.name} ({task.name})" if target.name in columns else target.name
            columns |= _target_columns(task, target, name, summary)
            if "explanation" in summary:
                evidence = summary["explanation"].dropna().map(lambda each, of=target.name: _cues(each, of))
            elif task.unit == "post" and target.kind == "label" and not task.draw:
                evidence = _clearest_posts(corpus, predicted, target, summary[target.name][detailed])
            else:
                continue
            columns[f"{name} evidence"] = evidence, Column(under=name)
    return columns | _post_columns(corpus, detailed)


def authors(study: Study, corpus: Corpus, models: Sequence[Model], predictions: Tables) -> Section:
    """The most active authors of a study, with a row for each of their groups."""
    rows, described, group_sizes = _detailed(study), dict[str, Column](), list[int]()
    tasks = [each.task for each in models if each.task.unit != "pair"]
    explained = {
        model.task.name: predictions[model.task.name].assign(explanation=_explained(study, corpus, model))
        for model in models
        if model.task.unit == "author"
    }

    def of_group(part: Corpus, tables: Tables) -> Findings:
        sizes = np.bincount(part.post_authors)
        group_sizes.append(len(sizes))
        if len(sizes) > MOST_ROWS:
            active = np.isin(part.post_authors, np.argsort(-sizes, kind="stable")[:MOST_ROWS])
            part, tables = part_of(part, tables, active, history=False)
        columns = _columns(part, tasks, tables, corpus.authors["author_id"][rows])
        described.update({name: column for name, (_, column) in columns.items()})
        return Findings({"authors": pd.DataFrame({name: each for name, (each, _) in columns.items()})})

    table = for_each_group(of_group, study, corpus, predictions | explained).tables["authors"]
    table.insert(0, "author_id", table.pop("author_id"))
    notes = [
        "Open an author for their scores, the evidence and a few posts. Labels are models' guesses: use them for "
        "groups, and not to judge a person. Where a model gives none, the reason stands in its place."
    ]
    if len(rows) < (everyone := len(np.unique(corpus.post_authors[study.kept]))):
        notes.append(f"Of {counted(everyone, 'author')}, the {len(rows):,} most active have evidence and more posts.")
    if sum(group_sizes) > MOST_ROWS:
        notes.append("The table holds only the most active. 'profiler run --per author' gives every author.")
    shown = table.sort_values("posts", ascending=False, kind="stable").head(MOST_ROWS)
    return Section({"authors": shown}, notes=notes, columns=described)
