"""What a word does to any system's scores: score a text with it and without it."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from profiler.corpus.describing import BATCH_POSTS
from profiler.corpus.examples import Examples
from profiler.corpus.rewording import reworded
from profiler.corpus.targets import Target
from profiler.support.arrays import Array, batches_of, owners_of, take_rows
from profiler.text.scanner import Kind

Score = Callable[[Examples], pd.DataFrame]  # To a table of targets and `target:label` scores.

LINK, REPOSTED = "(a link)", "reposted: "
_BLAND = "The meeting is {} on the second floor. La reunión es el lunes."
_LEAST = 1e-12


def outputs(table: pd.DataFrame, target: Target, *, against_each: bool = False) -> Array:
    """A column for a number, or the log-odds of each label.

    Those of one label are against all the others together, or `against_each` of them on average.
    """
    if target.kind == "number":
        return table[[target.name]].to_numpy(float)
    chances = table.reindex(columns=[f"{target.name}:{label}" for label in target.labels]).to_numpy(float).clip(_LEAST)
    if target.kind == "labels":
        return np.log(chances / (1 - chances).clip(_LEAST))
    others = 1 - np.eye(len(target.labels))
    if against_each:
        return np.log(chances) - np.einsum("ij,jk->ik", np.log(chances), others) / max(len(others) - 1, 1)
    return np.log(chances / np.einsum("ij,jk->ik", chances, others).clip(_LEAST))


def words_in(examples: Examples) -> pd.DataFrame:
    """Each token: its example's `row`, its `entry` in the documents, its `start` and `end` in that, and its `name`."""
    documents = examples.documents
    tokens, (positions, offsets) = documents.tokens, documents.positions()
    entries, kinds = owners_of(offsets), tokens.kinds[positions]
    starts, ends = (
        each[positions] - tokens.text_offsets[documents.posts[entries]] for each in (tokens.starts, tokens.ends)
    )
    texts, spans = documents.column("text").tolist(), zip(entries.tolist(), starts.tolist(), ends.tolist(), strict=True)
    names = pd.Series([texts[entry][start:end] for entry, start, end in spans], dtype="str")
    names = names.mask(kinds <= Kind.MENTION, names.str.lower()).mask(kinds == Kind.LINK, LINK)
    names = names.mask(documents.column("is_repost").to_numpy()[entries], REPOSTED + names)
    return pd.DataFrame(
        {"row": documents.owners[entries], "entry": entries, "start": starts, "end": ends, "name": names}
    )


def without_each(score: Score, examples: Examples, words: pd.DataFrame, tried: pd.DataFrame) -> pd.DataFrame:
    """For each `row` and `name` that is `tried`, the scores of that example without any of its `words` of that name."""
    documents, tables = examples.documents, []
    originals = documents.column("text").to_numpy(object)
    for batch in batches_of(documents.sizes[tried["row"]], BATCH_POSTS):
        rows = tried["row"].to_numpy()[batch]
        entries, offsets = take_rows(documents.offsets, rows)
        cuts = tried.iloc[batch][["row", "name"]].assign(shift=offsets[:-1] - documents.offsets[rows]).merge(words)
        cuts, texts = cuts.sort_values("start", ascending=False), originals[entries].tolist()
        for place, start, end in zip(cuts["entry"] + cuts["shift"], cuts["start"], cuts["end"], strict=True):
            texts[place] = f"{texts[place][:start]} {texts[place][end:]}"
        variants = reworded(examples.take(rows), documents.posts[entries], offsets, text=pd.array(texts, "str"))
        tables.append(score(variants))
    return pd.concat(tables, ignore_index=True)


def lone_effects(score: Score, examples: Examples, names: pd.Series, targets: Sequence[Target]) -> list[Array]:
    """For each target, what each word adds to its `outputs` in one bland post by the first example's author."""
    reposted = np.r_[False, True, names.str.startswith(REPOSTED)]
    words = names.str.removeprefix(REPOSTED).replace(LINK, "https://example.org")
    texts, tables = pd.array([_BLAND.format(word) for word in ["", "", *words]], "str"), []
    for batch in batches_of(np.ones(len(texts), int), BATCH_POSTS):
        firsts = np.zeros(len(batch), int)
        posts, offsets = examples.documents.posts[firsts], np.arange(len(batch) + 1)
        tables.append(
            score(reworded(examples.take(firsts), posts, offsets, text=texts[batch], is_repost=reposted[batch]))
        )
    found = [outputs(pd.concat(tables), target, against_each=True) for target in targets]
    return [each[2:] - each[reposted[2:].astype(int)] for each in found]
