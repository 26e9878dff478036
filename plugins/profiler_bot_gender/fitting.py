"""Fit the default system. Its settings were chosen on PAN 2019's dev split and on folds that keep accounts whole."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from profiler import Array, Linear, ProfilerError, Trees, grouped_folds, in_parallel
from profiler_bot_gender import BOT_SHARE, MIN_TOKENS, TYPE
from profiler_bot_gender.deciding import GenderThresholds, chance_of_bot, type_is_sure
from profiler_bot_gender.excerpts import WHOLE
from profiler_bot_gender.leanings import Leanings, gender_cues
from profiler_bot_gender.members import Members, kind_weights, row_table
from profiler_bot_gender.stack import Stack
from profiler_bot_gender.timelines import Training
from profiler_bot_gender.weighing import BENCHMARK, FEMALE_RATIO, HABITS, SCRIPTED, bot_inputs, bot_ratio, gender_inputs

FOLDS = 3
WHOLE_WEIGHT, UNUSUAL_WEIGHT = 4.0, 0.3  # In calibration, of a whole timeline and an unusual excerpt, against others.
FEED_LOG_ODDS, FEED_LINKS = 2.0, 0.6
LENGTHS = 2, 4, 8, 16, 50  # The classes are balanced within each of the bands of posts that these divide.
FEWEST_TIMED = 20
OTHER_CORPORA_WEIGHT = 0.5  # In calibrating gender. They are older than the benchmark, and have no reposts.


def _weigher(inputs: Array, y: Array, weights: Array, posts: Array, offset: bool = False) -> Linear:
    """A logistic model under which the two classes are equally likely beforehand, however many posts there are."""
    kept = weights > 0
    inputs, y, shares, bands = inputs[kept], y[kept], pd.Series(weights[kept]), np.digitize(posts[kept], LENGTHS)
    if len(np.unique(y)) < 2:
        return Linear(np.zeros(inputs.shape[1]), 4.0 if y.any() else -4.0 if len(y) else 0.0)
    balanced = shares * shares.groupby(bands).transform("sum") / 2 / shares.groupby([bands, y]).transform("sum")
    return Linear.logistic(inputs, y, 1.0, balanced.to_numpy(), solver="newton-cholesky", fit_intercept=offset)


def _first_levels(members: Members, masks: list[Array]) -> list[tuple[list[Trees], Linear]]:
    """The trees and the n-gram model of each mask's documents.

    Ensembles are fitted side by side, each on one thread, as more gain little on so few rows.
    The SVMs take turns, as they all draw on one stream of random numbers.
    """
    libraries = ThreadpoolController()  # Here, since listing them on one thread while another loads one can hang.

    def ensemble(mask: Array, kind: int | None) -> Trees:
        with libraries.limit(limits=1, user_api="openmp"):
            return members.forest(mask) if kind is None else members.boosted(mask, kind)

    kinds = [*members.kinds, None]
    jobs: list[Callable[[], Any]] = [lambda: list(map(members.linear, masks))]
    jobs += [partial(ensemble, mask, kind) for mask, kind in product(masks, kinds)]
    linear, *ensembles = in_parallel(lambda fit: fit(), jobs, "Fitting")
    return [(ensembles[i * len(kinds) : (i + 1) * len(kinds)], each) for i, each in enumerate(linear)]


def _fitted(members: Members) -> tuple[tuple[list[Trees], Linear], list[Array]]:
    """The first level, and each document's scores from one that saw none of its group.

    The scores are of trees, of wordless trees, and of n-grams.
    """
    rows, width = members.rows, len(members.kinds) + 1
    strata = rows.groupby(["lang", "wordless", "benchmark", "peers", "bot", "female"]).ngroup().to_numpy()
    folds = [fold for fold in grouped_folds(rows["groups"].to_numpy(), strata, FOLDS) if len(fold[0])]
    masks = [np.isin(np.arange(len(rows)), train) for train, _ in folds]
    *levels, whole = _first_levels(members, [*masks, np.ones(len(rows), bool)])
    scores = np.zeros((len(rows), 2 * width + FEMALE_RATIO + 1))
    for (ensembles, linear), (_, test) in zip(levels, folds, strict=True):
        trees = [each(members.measures[test]) for each in ensembles]
        trees += [each(members.forms[test]) for each in ensembles] if rows["wordless"].any() else trees
        scores[test] = np.column_stack([*trees, linear(members.ngrams[test])])
    return whole, np.split(scores, [width, 2 * width], axis=1)


def _bot_stages(rows: pd.DataFrame, kinds: list[int], trees: Array, ngrams: Array | None) -> list[Linear]:
    """A stage for each kind of bot. Without `ngrams`, they are for languages whose words were not learned."""
    posts, bot = rows["posts"].to_numpy(), rows["bot"].to_numpy()
    shares = np.select(
        [rows["whole"], rows["typical"] | rows["short"] | rows["stripped"]], [WHOLE_WEIGHT, 1], UNUSUAL_WEIGHT
    )
    shares *= ~rows["wordless"].to_numpy() | (ngrams is None)
    stages = []
    for kind in kinds:
        inputs = bot_inputs(kind, trees, ngrams, posts, rows[HABITS].to_numpy())
        stages.append(_weigher(inputs, bot, kind_weights(rows, kind) * shares, posts))
        if kind == BENCHMARK:
            shares *= ~_unlabelled_feeds(rows, stages[-1](inputs)[:, 0])
    return stages


def _unlabelled_feeds(rows: pd.DataFrame, log_odds: Array) -> Array:
    """The documents of accounts that pass for people only because their corpus never asked, such as horoscope feeds."""
    plain = (log_odds > FEED_LOG_ODDS) & (rows["has_link"] > FEED_LINKS) & (rows["posts"] >= LENGTHS[-1])
    feeds = rows["author"][plain & rows["whole"] & ~rows["bot"] & ~rows["benchmark"]]
    return rows["author"].isin(feeds).to_numpy()


def _rhythm_stage(training: Training, rows: pd.DataFrame) -> Linear | None:
    """It is fitted among authors with times alone, so that having times says nothing."""
    whole = rows[rows["whole"]]
    parts = [part for part, cut in zip(training.parts, training.cuts, strict=True) if cut is WHOLE]
    rhythm, bot = np.vstack([part.rhythm.to_numpy() for part in parts]), whole["bot"].to_numpy()
    timed = ~np.isnan(rhythm[:, 0])
    if min((timed & bot).sum(), (timed & ~bot).sum()) < FEWEST_TIMED:
        return None
    return _weigher(rhythm, bot, whole["piece"].to_numpy() * timed, np.ones(len(bot)), offset=True)


def _gender_stage(rows: pd.DataFrame, cues: pd.DataFrame, ngrams: Array) -> tuple[Leanings, Linear, GenderThresholds]:
    """For one language's documents."""
    known, female = rows["gendered"].to_numpy(), rows["female"].to_numpy()
    posts, tokens = rows["posts"].to_numpy(), rows["tokens"].to_numpy()
    usual = known & rows["typical"].to_numpy()
    leanings = Leanings(cues[known & rows["whole"].to_numpy()])
    inputs = gender_inputs(
        ngrams, gender_cues(cues, leanings).to_numpy(), leanings, posts, cues["reposts"].to_numpy(), tokens
    )
    weights = known * np.where(
        rows["whole"], WHOLE_WEIGHT * rows["draws"] * rows["piece"], np.where(usual, 1, UNUSUAL_WEIGHT)
    )
    weights *= np.where(rows["benchmark"], 1, OTHER_CORPORA_WEIGHT)
    weights /= np.where(rows["spare"], rows["spares"], 1)
    stage = _weigher(inputs, female, weights, posts)
    log_odds = stage(inputs)[:, 0] * (rows["plainly_human"].to_numpy() & (tokens >= MIN_TOKENS))
    return leanings, stage, GenderThresholds(log_odds[usual], female[usual], posts[usual])


def fit_stack(stack: Stack, training: Training, truth: pd.DataFrame) -> None:
    """Give `stack` its fitted parts. A person's gender may be null in `truth`."""
    bots = int(truth[TYPE.name].eq("bot").sum())
    if min(bots, len(truth) - bots) < 2:
        raise ProfilerError(f"Training needs at least two bots and two humans, and has {bots} and {len(truth) - bots}.")
    rows = row_table(training, truth)
    members = Members.of(training, rows)
    (stack.trees_, linear), (trees, wordless_trees, ngrams) = _fitted(members)
    stack.ngrams_ = members.by_block(linear)
    stack.bots_ = _bot_stages(rows, members.kinds, trees, ngrams)
    stack.wordless_bots_ = _bot_stages(rows, members.kinds, wordless_trees, None)
    stack.rhythm_ = _rhythm_stage(training, rows)
    posts = rows["posts"].to_numpy()
    bot = chance_of_bot(bot_ratio(stack.bots_, SCRIPTED, trees, ngrams, posts, rows[HABITS].to_numpy()), BOT_SHARE)
    rows["plainly_human"] = (bot < 0.5) & type_is_sure(bot, posts)  # Only they get a gender, and more are women.
    stack.leanings_, stack.female_, stack.thresholds_ = {}, {}, {}
    for lang in rows["lang"].unique():
        chosen = rows["lang"].eq(lang).to_numpy()
        cues = pd.concat([part.cues for part in training.parts if part.lang == lang], ignore_index=True)
        fitted = _gender_stage(rows[chosen], cues, ngrams[chosen])
        stack.leanings_[lang], stack.female_[lang], stack.thresholds_[lang] = fitted
