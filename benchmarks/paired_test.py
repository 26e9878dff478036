"""How often the leaderboard tells apart two systems of equal quality, through `compare --run` and `leaderboard`."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import profiler

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--authors", type=int, default=40)
parser.add_argument("--posts", type=int, default=10, help="Of each author.")
parser.add_argument("--runs", type=int, default=400, help="They are paired off, so there are half as many tests.")
parser.add_argument(
    "--rare", action="store_true", help="Rank by macro F1 over two flags, of which one is in 1%% of posts."
)
arguments = parser.parse_args()

random, authors = np.random.default_rng(0), np.repeat(np.arange(arguments.authors), arguments.posts)
keys = pd.DataFrame({"post_id": np.arange(len(authors)), "author_id": authors}).astype(str)
truth = random.integers(2, size=len(keys))
posts = keys.assign(text="a post", lang="en", side=truth, rare=np.arange(len(keys)) % 100 == 0)
with tempfile.TemporaryDirectory() as name:
    runs = {f"run{number}": Path(name, f"run{number}.csv") for number in range(arguments.runs)}
    for path in runs.values():
        # Each system suits some authors better than others, which a test over posts would take for a difference.
        right = random.random(len(keys)) < random.beta(6, 2, arguments.authors)[authors]
        side, rare = np.where(right, truth, 1 - truth), random.random(len(keys)) < np.where(posts["rare"], 0.5, 0.002)
        labels = profiler.label_sets(np.column_stack([side, rare]), ["side", "rare"])
        keys.assign(side=side, labels=list(map(json.dumps, labels))).to_csv(path, index=False)
    target = ["side", "rare"] if arguments.rare else "side"
    profiler.compare(posts, Path(name, "results"), target=target, unit="post", runs=runs)
    saved = sorted(Path(name, "results").rglob("scores.json"))
    p = np.array(
        [profiler.leaderboard(pair).rankings[0].table["p"].max() for pair in zip(saved[::2], saved[1::2], strict=False)]
    )
print(f"{(p < 0.05).sum()} of {len(p)} tests reject at 5%.")
