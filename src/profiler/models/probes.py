"""Probes: invented posts, saved in a model with its answers, so that loading notices when an upgrade changes them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from profiler.corpus.corpus import Corpus
from profiler.corpus.examples import Examples, every
from profiler.corpus.posts import TEXT, posts_table
from profiler.corpus.targets import Unit
from profiler.models.model import Model

TEXTS = [
    "Can't believe it's Monday again... my sister and I LOVED the show tonight!!! 😍 :-) #weekend",
    "@probe_b thanks mate, that was a great game. We won 3-1 & I'm so tired",
    "RT @probe_c: Ten ways to save money on your next trip https://example.org/a",
    "Hoy estoy muy cansada, pero mañana vamos al partido con mi familia 👍🏽 ¿Vienes?",
    "New job: Data Analyst - Springfield | apply now https://example.org/b #jobs #hiring",
    "New job: Night Nurse - Shelbyville | apply now https://example.org/c #jobs #hiring",
]


def make_probes(model: Model) -> dict[str, Any]:
    """Two invented authors in each of the model's first languages, and what it says about them."""
    inputs = [[lang, texts] for lang in model.languages[:4] or [None] for texts in (TEXTS[:4], TEXTS[4:])]
    return {"inputs": inputs, "outputs": _outputs(model, inputs)}


def drifted(model: Model, probes: dict[str, Any]) -> bool:
    """Whether the model now answers its probes otherwise."""
    now, then = _outputs(model, probes["inputs"]), probes["outputs"]
    tolerance = model.system.tolerance
    return any(not np.allclose(now.get(name, np.inf), then[name], tolerance, tolerance) for name in then)


def looks_back(unit: Unit, work: Callable[[Examples], object], languages: Sequence[str] = ()) -> bool:
    """Whether work on examples asks for history, so that it cannot be done on a part of a dump."""
    if unit == "author":
        return False
    corpus = _corpus([[next(iter(languages), None), TEXTS]])
    work(every(unit, corpus))
    return "stream" in vars(corpus)


def _corpus(inputs: list[Any]) -> Corpus:
    rows = [(f"probe_{i}", lang, text) for i, (lang, texts) in enumerate(inputs) for text in texts]
    ids, langs, texts = (pa.array(column, TEXT) for column in zip(*rows, strict=True))
    numbers = np.arange(len(rows))
    times = pa.array(np.datetime64("2020-01-01", "us") + numbers * np.timedelta64(1, "D"))
    counts = {"repost_count": pa.array(numbers), "followers": pa.array(numbers * 10)}
    posts = posts_table(
        {"post_id": pa.array(numbers), "author_id": ids, "lang": langs, "text": texts, "created_at": times} | counts
    )
    authors = posts[["author_id", "lang"]].drop_duplicates(ignore_index=True).assign(reason=None)
    return Corpus(posts, authors, pd.factorize(posts["author_id"])[0])


def _outputs(model: Model, inputs: list[Any]) -> dict[str, list[float]]:
    examples = every(model.task.unit, _corpus(inputs))
    if model.task.unit == "pair":
        examples = examples.paired_with(examples.table["author_id"].to_numpy()[::-1])
    numeric = model.propose(examples).select_dtypes("floating")
    return {name: numeric[name].fillna(-1.0).tolist() for name in numeric}
