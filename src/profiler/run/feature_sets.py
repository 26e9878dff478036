"""The core's own feature sets: a user's lexicon, and the shipped models' scores."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from profiler.corpus.examples import Examples
from profiler.errors import ProfilerError
from profiler.models.archive import shipped_model
from profiler.models.model import Model
from profiler.read.lexicons import read_lexicon
from profiler.run.choice import for_posts, ready_tasks
from profiler.text.lexicon import Lexicon
from profiler.text.scanner import Kind

WORD_COUNT = "word_count"


@lru_cache(maxsize=1)
def _lexicon(path: str, changed: int | None) -> Lexicon:
    """Read once for all batches, and again if the file has `changed`."""
    terms = read_lexicon(path)
    tags = terms[~terms.index.str.contains(r"^[#@]|\s")].add_prefix("#", axis=0)
    return Lexicon(pd.concat([terms, tags.drop(terms.index, errors="ignore")]))


def lexicon_shares(examples: Examples, lexicon: str) -> pd.DataFrame:
    """The number of each example's own words, and each category as a percentage of them, which is null without any.

    Numbers are words, and a hashtag is its word. A phrase counts for each of its words, which no shorter term gets.
    """
    if not lexicon:
        raise ProfilerError("The feature set 'lexicon' needs a dictionary. Give it with --set lexicon=FILE.")
    terms = _lexicon(lexicon, Path(lexicon).stat().st_mtime_ns if Path(lexicon).exists() else None)
    own = examples.documents.own()
    is_word = np.isin(own.tokens.kinds, (Kind.WORD, Kind.NUMBER, Kind.HASHTAG))
    words, found = own.total(own.count(is_word)), terms.find(own, longest=True)
    matched_words = replace(own, starts=found.starts, ends=found.ends).count(is_word).clip(1)
    hits = own.total(terms.total(found, len(own.posts), matched_words))
    table = pd.DataFrame(100 * hits / np.where(words > 0, words, np.nan)[:, None], columns=terms.categories)
    table.insert(0, WORD_COUNT, words.astype(int), allow_duplicates=True)
    return table


def model_scores(examples: Examples, tasks: str) -> pd.DataFrame:
    """The scores and numbers that shipped models give. An author has the mean of those for their own posts."""
    named = [name.strip() for name in tasks.split(",") if name.strip()]
    models = [shipped_model(task) for task in named or ready_tasks()]
    usable = [model for model in models if _scores_each(model, examples.unit)]
    if named and len(usable) < len(models):
        name = next(model.task.name for model in models if model not in usable)
        raise ProfilerError(f"The task '{name}' gives no scores for each {examples.unit}. Leave it out of --set tasks.")
    if examples.unit == "post":
        usable = for_posts(usable, choose=False)
    return pd.concat([_scores(model, examples) for model in usable], axis=1)


def _scores_each(model: Model, unit: str) -> bool:
    task = model.task
    return not (task.draw or model.system.needs) and (task.unit in (unit, "post") or task.also_per_post)


def _scores(model: Model, examples: Examples) -> pd.DataFrame:
    targets = model.task.targets
    names = [name for each in targets for name in [f"{each.name}:{label}" for label in each.labels] or [each.name]]
    if model.task.unit == examples.unit:
        return model.predict(examples)[names]
    own = examples.documents.own()
    posts = examples.of_posts(own.posts)
    languages = posts.table["lang"].fillna(examples.table["lang"].take(own.owners).reset_index(drop=True))
    scores = model.predict(replace(posts, table=posts.table.assign(lang=languages)))[names]
    return scores.groupby(own.owners).mean().reindex(range(len(examples)))
