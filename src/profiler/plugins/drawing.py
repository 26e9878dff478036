"""Draw a task's examples from a corpus."""

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.examples import Examples, every
from profiler.errors import ProfilerError
from profiler.plugins.declarations import Task
from profiler.plugins.options import Settings, call


def ready_for(task: Task, corpus: Corpus) -> Corpus:
    """The corpus, with its posts' languages if the task needs them."""
    return corpus if task.unit == "author" or task.any_language else corpus.with_post_languages()


def draw(task: Task, corpus: Corpus, settings: Settings) -> tuple[Examples, pd.DataFrame | None]:
    """A task's examples, and the table that its own `draw` returned, if it has one."""
    examples = every(task.unit, corpus)
    if task.draw is None:
        return examples, None
    drawn = call(task.draw, corpus, **settings).reset_index(drop=True)
    key = task.keys[-1]
    known = examples.table[key].drop_duplicates()
    found = pd.Index(known).get_indexer(drawn[key]) if set(task.keys) <= set(drawn) else np.array([-1])
    if (found < 0).any():
        raise ProfilerError(f"Task '{task.name}' must draw rows whose {' and '.join(task.keys)} are in the corpus.")
    examples = examples.take(known.index.to_numpy()[found])
    return examples.paired_with(drawn["author_id"]) if task.unit == "pair" else examples, drawn
