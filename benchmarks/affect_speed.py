"""Time `run` for the affect tasks, CSV in and JSON Lines out, beside a VADER script that does the same."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from timing import PROFILER, Cost, timed

PREPARE = """
import sys, pandas as pd, profiler
posts = pd.concat(profiler.read(path).posts for path in sys.argv[3:]).query("lang == 'en' and not is_repost")
posts = posts.sample(int(sys.argv[2]), random_state=0)
posts[["post_id", "author_id", "lang", "text"]].to_csv(sys.argv[1], index=False, lineterminator="\\r\\n")
"""
VADER = """
import csv, json, sys
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
score = SentimentIntensityAnalyzer().polarity_scores
with open(sys.argv[1], newline="", encoding="utf-8") as posts, open(sys.argv[2], "w") as out:
    for post in csv.DictReader(posts):
        print(json.dumps({"post_id": post["post_id"]} | score(post["text"])), file=out)
"""


def spent(*command: str | Path) -> tuple[float, Cost]:
    """A command's CPU seconds, which other work on the machine hardly changes, and its wall time and memory."""
    before, cost, after = os.times(), timed(*command), os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system, cost


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpora", type=Path, nargs="+", help="Inputs to draw English posts from.")
parser.add_argument("--posts", type=int, default=500_000)
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    posts = Path(folder, "posts.csv")
    timed(sys.executable, "-c", PREPARE, posts, str(arguments.posts), *arguments.corpora)
    vader, cost = spent(sys.executable, "-c", VADER, posts, Path(folder, "vader.jsonl"))
    print(f"VADER: {vader:.1f} CPU s; {cost}", flush=True)
    for task in ("sentiment", "affect", "emotion", "circumplex"):
        seconds, cost = spent(*PROFILER, "run", "-i", posts, "-o", Path(folder, task), "--task", task)
        print(f"{task}: {seconds:.1f} CPU s, {vader / max(seconds, 0.01):.1f}x VADER; {cost}", flush=True)
