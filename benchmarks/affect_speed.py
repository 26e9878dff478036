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

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpora", type=Path, nargs="+", help="Inputs to draw English posts from.")
parser.add_argument("--posts", type=int, default=500_000)
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    posts = Path(folder, "posts.csv")
    timed(sys.executable, "-c", PREPARE, posts, str(arguments.posts), *arguments.corpora)
    vader = timed(sys.executable, "-c", VADER, posts, Path(folder, "vader.jsonl"))
    print(f"VADER: {vader}; {arguments.posts / vader.seconds:,.0f} posts/s")
    for task in ("affect", "emotion", "circumplex"):
        cost = median(timed(*PROFILER, "run", "-i", posts, "-o", Path(folder, task), "--task", task) for _ in range(3))
        print(
            f"{task}: {cost}; {arguments.posts / cost.seconds:,.0f} posts/s; {vader.seconds / cost.seconds:.1f}x VADER"
        )
