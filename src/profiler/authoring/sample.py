"""Invented posts that any task can run on: with times, reposts, counts, and a column for each target."""

import numpy as np
import pandas as pd

from profiler.plugins.declarations import Task
from profiler.support.arrays import Array

AUTHORS, ROOTS_EACH, REPOSTS_EACH = 24, 10, 10
_WORDS = (
    "the a we you today love hate work home game news coffee rain train family free safe win help fun new think good "
    "bad very not really people time day #monday #news @friend ! ? :) 😂 42 https://example.org/a"
)


def sample_posts() -> pd.DataFrame:
    """Twelve days of English posts. Each author reposts a few others."""
    random, words, size = np.random.default_rng(0), _WORDS.split(), AUTHORS * ROOTS_EACH
    times = pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta(np.arange(size) * 72, "min")
    authors = np.concatenate([random.permutation(AUTHORS) for _ in range(ROOTS_EACH)])
    texts = [" ".join(random.choice(words, random.integers(6, 16))) for _ in range(size)]
    roots = pd.DataFrame({"author": authors, "created_at": times, "text": texts, "post_id": np.arange(size) + 1000})
    roots["repost_count"] = (random.lognormal(authors / 4, 1)).astype(int)
    reposts = []
    for author in range(AUTHORS):
        chosen = (
            roots[(roots["author"] - author) % AUTHORS < 4]
            .query("author != @author")
            .sample(REPOSTS_EACH, random_state=author)
        )
        later = chosen["created_at"] + pd.Timedelta(minutes=5 + author)
        ids = {"post_id": chosen["post_id"] * 100 + author, "repost_of_id": chosen["post_id"].astype(str)}
        reposts.append(
            chosen.assign(**ids, author=author, created_at=later, repost_of_author="u" + chosen["author"].astype(str))
        )
    posts = (
        pd.concat([roots, *reposts])
        .sample(frac=0.9, random_state=0)
        .sort_values("created_at", kind="stable", ignore_index=True)
    )
    author = posts.pop("author")
    names = "u" + author.astype(str)
    return posts.assign(
        post_id=posts["post_id"].astype(str),
        is_repost=posts["repost_of_id"].notna(),
        author_id=names,
        handle=names,
        lang="en",
        followers=author**2,
    )


def with_truth(posts: pd.DataFrame, task: Task, seed: int) -> pd.DataFrame:
    """With random labels, which no honest system can predict."""
    random, units = (
        np.random.default_rng(seed),
        pd.factorize(posts["author_id" if task.unit == "author" else "post_id"])[0],
    )
    columns: dict[str, Array] = {}
    for target in task.targets:
        if target.kind == "labels":
            columns |= {label: (random.random(len(posts)) < 0.3).astype(int)[units] for label in target.labels}
        elif target.kind == "number":
            columns[target.name] = random.normal(3, 1, len(posts)).round(2)[units]
        else:
            labels = np.array(target.labels or ("a", "b"))
            columns[target.name] = labels[random.permutation(units.max() + 1) % len(labels)][units]
    return posts.assign(**{name: column for name, column in columns.items() if name not in posts})
