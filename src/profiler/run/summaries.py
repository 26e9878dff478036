"""Sum a task's predictions for posts up for each author."""

import numpy as np
import pandas as pd

from profiler.corpus.predictions import DECIMALS, label_flags, label_sets
from profiler.plugins.declarations import Task

USUAL_SHARE = 0.1  # Of an author's posts, for a label of a set to be theirs.
NO_POSTS = "none of the author's own posts could be scored"


def per_author(task: Task, predictions: pd.DataFrame) -> pd.DataFrame:
    """A row for each author, from those of their posts that have no `reason`, and so from no repost.

    A number is their mean. A label's score is the share of them that have it. An author's one label is the commonest,
    with ties going to the higher mean probability, and their set has the labels of at least a tenth of the posts.
    """
    authors = pd.Index(predictions["author_id"].unique(), name="author_id").sort_values()
    known = predictions[predictions["reason"].isna()]
    by = known["author_id"].to_numpy()
    table, scores = pd.DataFrame({"posts": known.groupby("author_id").size()}), []
    for target in task.targets:
        if target.kind == "number":
            table[target.name] = known[target.name].groupby(by).mean()
            continue
        columns = [f"{target.name}:{label}" for label in target.labels]
        shares = pd.DataFrame(label_flags(known[target.name], target.labels), columns=columns).groupby(by).mean()
        scores.append(shares)
        if target.kind == "labels":
            table[target.name] = pd.Series(label_sets(shares.to_numpy() >= USUAL_SHARE, target.labels), shares.index)
        else:
            ranked = shares + 1e-9 * known[columns].groupby(by).mean()
            table[target.name] = pd.Series(
                np.array(target.labels)[ranked.to_numpy().argmax(axis=1)], shares.index, "str"
            )
    table = table.reindex(authors)
    table["reason"] = pd.Series(NO_POSTS, authors, "str").where(table["posts"].isna())
    table["posts"] = table["posts"].fillna(0).astype(int)
    return pd.concat([table, *(each.reindex(authors) for each in scores)], axis=1).round(DECIMALS).reset_index()
