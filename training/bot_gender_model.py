"""Train the shipped bot-gender model."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from bot_gender_corpora import Accounts, read_corpora

import profiler
from profiler.corpus.examples import every
from profiler_bot_gender import BOT_SHARE, STACK, TASK
from profiler_bot_gender.mix import Mix
from profiler_bot_gender.stack import Stack
from profiler_bot_gender.timelines import Timelines

# `type` has been measured in each of these. Gender, and any word, is learned only in the first two.
LANGUAGES = "en", "es", "fr", "it", "nl"
# How much an author of each source counts, and how many excerpts are drawn of them. Others have 1 and 1.
EMPHASIS = {
    "pan17": (0.35, 0.6),
    "crowdflower": (0.3, 0.1),
    "conference": (0.3, 0.3),
    "bot-or-not": (4, 4),
    "chirper": (3, 3),
    "reddit$": (4, 4),
    "prose": (2, 2),
}
PEERS = "bot-or-not|chirper|reddit|prose"
SCHEDULED_BOTS, UNSCHEDULED_BOTS = 100, 200


def mix_of(authors: pd.DataFrame, langs: pd.Series) -> Mix:
    """The part that each author plays."""

    def of(sources: str) -> np.ndarray:
        return authors["source"].str.match(sources).to_numpy(bool)

    alone = Mix.of_one_corpus(pd.factorize(authors["group"])[0])
    weights, draws = alone.weights.copy(), alone.draws.copy()
    for sources, emphasis in EMPHASIS.items():
        weights[of(sources)], draws[of(sources)] = emphasis
    generated, wordless = (
        authors["type"].eq("bot").to_numpy(bool) & ~of("pan19"),
        ~langs.fillna("en").isin(LANGUAGES[:2]),
    )
    return Mix(alone.groups, weights, draws, of("pan19"), generated, of(PEERS), wordless.to_numpy(), spares=7)


def with_simulated_times(accounts: Accounts) -> pd.DataFrame:
    """The posts, with made-up times for some of PAN's bots, since no corpus of scripted bots has any.

    Some post on a timer, and miss a few turns. Twice as many take a person's times, as a reacting bot might.
    """
    random, posts, authors = np.random.default_rng(0), accounts.posts.reset_index(drop=True), accounts.authors
    rows, times = posts.groupby("author_id").indices, posts["created_at"].copy()
    timed = posts.loc[times.notna(), "author_id"].unique()
    people = [name for name in timed if authors.loc[name, "type"] == "human"]
    bots = random.permutation(authors.index[authors["source"].str.match("pan19") & authors["type"].eq("bot")])
    for bot in bots[:SCHEDULED_BOTS]:
        turns = np.cumsum(random.geometric(random.uniform(0.5, 1), len(rows[bot])))
        minutes = turns * random.choice([15, 30, 60, 120, 180, 240, 360]) + random.random(len(turns))
        times.iloc[rows[bot]] = pd.to_datetime((60 * minutes).astype(int), unit="s", utc=True)
    for bot in bots[SCHEDULED_BOTS : SCHEDULED_BOTS + UNSCHEDULED_BOTS]:
        borrowed = rows[random.choice(people)][: len(rows[bot])]
        times.iloc[rows[bot][: len(borrowed)]] = times.iloc[borrowed].array
    return posts.assign(created_at=times)


def train(accounts: Accounts) -> profiler.Model:
    """A model of these accounts."""
    examples = every("author", profiler.read(with_simulated_times(accounts)))
    truth = accounts.authors.loc[examples.table["author_id"]].reset_index(drop=True)
    # CrowdFlower's emoji are garbled, and a model would learn the garble as a sign of gender.
    truth["gender"] = truth["gender"].mask(truth["source"] == "crowdflower")
    features = Timelines()
    stack = Stack().fit(features.fit_transform(examples, truth, mix_of(truth, examples.table["lang"])), truth)
    parts, fallback = {"*": {"features": features, "classifier": stack}}, {"type": "bot", "gender": "bot"}
    return profiler.Model(TASK, STACK, {"bot_share": BOT_SHARE}, parts, LANGUAGES, fallback)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="The folder with pan19, editions, wild, streams and labelled.")
    parser.add_argument("--output", type=Path, default=STACK.model)
    arguments = parser.parse_args()
    train(read_corpora(arguments.corpora)).save(arguments.output)
