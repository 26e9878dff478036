"""Sum a task's predictions for posts up for each author."""

import numpy as np
import pandas as pd

from profiler.corpus.predictions import DECIMALS, label_flags, label_sets
from profiler.plugins.declarations import Task
from profiler.support.arrays import batches_of, offsets_of

BATCH_POSTS = 100_000
USUAL_SHARE = 0.1  # Of an author's posts, for a label of a set to be theirs.
NEUTRAL = "neutral"  # Most of nearly everyone's posts are, so it is an author's label only where no other is.
NO_POSTS = "none of the author's own posts could be scored"


def per_author(task: Task, predictions: pd.DataFrame) -> pd.DataFrame:
    """A row for each author, from those of their posts that have no `reason`, and so from no repost.

    A number is their mean. For a label, `target:label` is the share of them that have it, and `target_mean:label` is
    their mean score. An author's one label is the commonest other than neutral, with ties going to the higher mean
    score, and `target_share` is its share. Their set has the labels of at least a tenth of the posts.
    """
    owners, ids = pd.factorize(predictions["author_id"], sort=True)
    order, sizes = np.argsort(owners, kind="stable"), np.bincount(owners)
    offsets = offsets_of(sizes)
    batches = batches_of(sizes, BATCH_POSTS) if len(ids) else []
    parts = [order[offsets[rows[0]] : offsets[rows[-1] + 1]] for rows in batches] or [order]
    return pd.concat([_summed_up(task, predictions.take(rows)) for rows in parts], ignore_index=True)


def _summed_up(task: Task, predictions: pd.DataFrame) -> pd.DataFrame:
    owners, ids = pd.factorize(predictions["author_id"])
    scored, authors = predictions["reason"].isna().to_numpy(), pd.RangeIndex(len(ids))
    known, by = predictions[scored], owners[scored]
    sizes = np.bincount(by, minlength=len(authors))
    table, scores = pd.DataFrame({"posts": sizes}), []
    for target in task.targets:
        if target.kind == "number":
            table[target.name] = known[target.name].groupby(by).mean()
            continue
        columns = [f"{target.name}:{label}" for label in target.labels]
        shares = pd.DataFrame(label_flags(known[target.name], target.labels), columns=columns).groupby(by).mean()
        means, felt = known[columns].groupby(by).mean(), np.array(target.labels) != NEUTRAL
        scores += [shares, means.set_axis([f"{target.name}_mean:{label}" for label in target.labels], axis=1)]
        chosen = shares.to_numpy() >= USUAL_SHARE if target.kind == "labels" else shares.to_numpy() > 0
        chosen &= felt | ~(chosen & felt).any(axis=1, keepdims=True)
        if target.kind == "labels":
            table[target.name] = pd.Series(label_sets(chosen, target.labels), shares.index)
        else:
            leading = (chosen * (shares + 1e-9 * means.fillna(0))).to_numpy().argmax(axis=1)
            table[target.name] = pd.Series(np.array(target.labels)[leading], shares.index, "str")
            table[f"{target.name}_share"] = pd.Series(shares.to_numpy()[np.arange(len(shares)), leading], shares.index)
    table["reason"] = pd.Series(NO_POSTS, authors, "str").where(sizes == 0)
    named = pd.DataFrame({"author_id": ids})
    return pd.concat([named, table, *(each.reindex(authors) for each in scores)], axis=1).round(DECIMALS)
