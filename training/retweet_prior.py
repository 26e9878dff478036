"""Train the network that `habits` starts from."""

import argparse
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

import profiler
from profiler import Array, Corpus, History
from profiler_values.retweet import classifiers
from profiler_values.retweet.habits import Habits
from profiler_values.retweet.network import Network
from profiler_values.retweet.pairs import pairs

UNITS, PENALTY = 32, 150.0
ROUNDS = (300, 1500)  # Steps. The first round finds the negatives that are worth drawing in the second.
REPOSTS_EACH = 1400  # A stream with more is sampled, so that it does not outweigh the others.
WITHOUT_FOLLOWERS = 0.2  # This share of pairs hides its follower count, as many dumps have none.


def training_pairs(corpus: Corpus) -> tuple[Array, Array]:
    """The features of a stream's pairs, and which were reposted."""
    stream, random = corpus.stream, np.random.default_rng(0)
    table = pairs(corpus, "likely", 0)
    rows = pd.Index(stream.posts["post_id"]).get_indexer(table["post_id"])
    flags = (table["retweet"] == "yes").to_numpy()
    kept = random.random(len(rows)) < REPOSTS_EACH / flags.sum()
    features = pd.DataFrame(dict(Habits().named(History(stream, rows[kept], stream.numbers(table["author_id"][kept])))))
    features["followers"] *= random.random(len(features)) > WITHOUT_FOLLOWERS
    return features.to_numpy(np.float32), flags[kept]


def fitted_prior(streams: list[tuple[Array, Array]]) -> Network:
    """One network for the `training_pairs` of several streams."""
    features, flags = (np.concatenate(each) for each in zip(*streams, strict=True))
    network = Network.untrained(features, flags, UNITS)
    for steps in ROUNDS:
        network = network.trained(features, flags, steps, PENALTY, anchored=False)
    return network


def score_as_new(path: Path, corpus: Corpus, prior: Network) -> None:
    """Print the average precision of `habits` from this prior, and of `past-rate`."""
    with tempfile.TemporaryDirectory() as folder, patch.object(classifiers, "PRIOR", Path(folder, "prior.npz")):
        prior.write(classifiers.PRIOR)
        for candidates in ("likely", "reposted"):
            settings, systems = {"candidates": candidates}, ["habits", "past-rate"]
            results = profiler.compare(corpus, task="retweet", system=systems, settings=settings, intervals=False)
            print(path.stem, candidates, *(f"{r.system} {r.scores['average_precision']:.4f}" for r in results))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streams", type=Path, nargs="+")
    parser.add_argument("--check", action="store_true", help="Only score each stream with a prior from the others.")
    arguments = parser.parse_args()
    corpora = {path: profiler.read(path) for path in arguments.streams}
    tables = {path: training_pairs(corpus) for path, corpus in corpora.items()}
    if arguments.check:
        for path, corpus in corpora.items():
            score_as_new(path, corpus, fitted_prior([table for other, table in tables.items() if other != path]))
    else:
        fitted_prior(list(tables.values())).write(classifiers.PRIOR)
