"""The second level's inputs. Each score's weight, and the offset, vary smoothly with the amount of text."""

import numpy as np

from profiler import Array, Linear
from profiler_bot_gender.leanings import Leanings, split_cues

# The first level's columns. Each of the first three is a kind of bot against people, with trees and n-grams.
BENCHMARK, SCRIPTED, GENERATED, FEMALE, FEMALE_RATIO = range(5)
FOREST = -1  # The last of the trees. It gives the chance of a bot of the benchmark, not log-odds.
GENERATED_SHARES = {BENCHMARK: 0.002, SCRIPTED: 0.2}  # Of bots, before any evidence.
HABITS = ["repost_share", "has_link"]
POSTS_KNOTS = 1, 3, 12, 100
TOKENS_KNOTS = 10, 40, 200, 1500
TREES_SCALE = 0.25  # Brings their log-odds to the size of an SVM's margin.
LIST_SCALE = 0.05  # Small, so that the penalty holds each list near the weight that they share.


def _between(amounts: Array, knots: tuple[int, ...]) -> Array:
    """A column for each knot: 1 at it, and falling on a log scale to 0 at its neighbours."""
    logs = np.log(np.maximum(amounts, 1))
    return np.column_stack([np.interp(logs, np.log(knots), peak) for peak in np.eye(len(knots))])


def _by_amount(scores: list[Array], amounts: Array, knots: tuple[int, ...]) -> Array:
    between = _between(amounts, knots)
    return np.hstack([between, *(between * score[:, None] for score in scores)])


def bot_inputs(kind: int, trees: Array, ngrams: Array | None, posts: Array, habits: Array) -> Array:
    """What the stage for one kind of bot weighs. Without `ngrams` it has only the trees.

    `habits` has the `HABITS` of each document, which change what the scores mean.
    """
    members = [kind] if kind == GENERATED else [BENCHMARK, SCRIPTED]
    scores, (reposted, linked) = [TREES_SCALE * trees[:, member] for member in members], habits.T
    if kind != GENERATED:
        scores.append(3 * (trees[:, FOREST] - 0.5))
    if ngrams is not None and kind == GENERATED:
        # Held-out accounts of the same few generators favour the trees, but n-grams carry over better to others.
        scores = [scores[0] + ngrams[:, kind] / 2]
    elif ngrams is not None:
        scores += [ngrams[:, member] for member in members]
    inputs = _by_amount([*scores, reposted], posts, POSTS_KNOTS)
    return np.column_stack([inputs, linked, *(linked * score for score in scores)]) if kind == SCRIPTED else inputs


def bot_ratio(
    stages: list[Linear],
    kind: int,
    trees: Array,
    ngrams: Array | None,
    posts: Array,
    habits: Array,
    most: Array | float = np.inf,
) -> Array:
    """The log of the likelihood ratio, against people, of a bot that is of this kind or else is generated.

    `most` limits the ratio for this kind.
    """

    def ratio(kind: int) -> Array:
        return stages[kind](bot_inputs(kind, trees, ngrams, posts, habits))[:, 0]

    limited = np.minimum(ratio(kind), most)
    if len(stages) <= GENERATED:
        return limited
    share = GENERATED_SHARES[kind]
    return np.logaddexp(limited + np.log1p(-share), ratio(GENERATED) + np.log(share))


def gender_inputs(ngrams: Array, cues: Array, leanings: Leanings, posts: Array, reposts: Array, tokens: Array) -> Array:
    """What the gender stage weighs. Each list counts through a sum, so that little has to be learned about it."""
    said, own, reposted = split_cues(cues, leanings)
    scores = [ngrams[:, FEMALE], ngrams[:, FEMALE_RATIO], own.sum(axis=1) / 4, said.sum(axis=1)]
    singly = np.column_stack([reposted.sum(axis=1) / 4, said / 2, LIST_SCALE * own])
    return np.hstack(
        [
            _by_amount(scores, tokens, TOKENS_KNOTS),
            _by_amount([reposts / np.maximum(posts, 1)], posts, POSTS_KNOTS),
            singly,
        ]
    )
