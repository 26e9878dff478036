"""Time `run` for the affect tasks, CSV in and JSON Lines out, beside a VADER script that does the same."""

import argparse
import sys
import tempfile
from pathlib import Path

from timing import PROFILER, median, timed

PREPARE = """
import sys, pandas as pd, profiler
posts = pd.concat(profiler.read(path).posts for path in sys.argv[3:]).query("lang == 'en' and not is_repost")
posts = posts.sample(int(sys.argv[2]), random_state=0)
for name, columns in {"posts": ["lang", "text"], "without languages": ["text"]}.items():
    posts[["post_id", "author_id", *columns]].to_csv(f"{sys.argv[1]}/{name}.csv", index=False, lineterminator="\\r\\n")
"""
VADER = """
import csv, json, sys
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
score = SentimentIntensityAnalyzer().polarity_scores
with open(sys.argv[1], newline="", encoding="utf-8") as posts, open(sys.argv[2], "w") as out:
    for post in csv.DictReader(posts):
        print(json.dumps({"post_id": post["post_id"]} | score(post["text"])), file=out)
"""


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpora", type=Path, nargs="+", help="Inputs to draw English posts from.")
parser.add_argument("--posts", type=int, default=500_000)
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    posts = Path(folder, "posts.csv")
    timed(sys.executable, "-c", PREPARE, folder, str(arguments.posts), *arguments.corpora)
    unlabelled, vader = (
        Path(folder, "without languages.csv"),
        (sys.executable, "-c", VADER, posts, Path(folder, "vader")),
    )
    commands = {"VADER": vader} | {
        task + " with no language column" * (path == unlabelled): (
            *PROFILER,
            "run",
            "-i",
            path,
            "-o",
            Path(folder, task),
            "--task",
            task,
        )
        for path in (posts, unlabelled)
        for task in ("sentiment", "affect", "emotion", "circumplex")
    }
    rounds = [[timed(*command) for command in commands.values()] for _ in range(3)]
    costs = dict(zip(commands, map(median, zip(*rounds, strict=True)), strict=True))
    for name, cost in costs.items():
        print(f"{name}: {cost}; {costs['VADER'].seconds / cost.seconds:.1f}x VADER")
