"""Train the shipped models of `valueeval` and `values`."""

import argparse
from pathlib import Path

import pandas as pd

import profiler
import profiler_values

FOLDER = Path(profiler_values.__file__).parent
POSTS_EACH = 100

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--valueeval", type=Path, required=True, help="ValueEval's training table.")
parser.add_argument("--tweets", type=Path, nargs="+", required=True, help="English timelines, for the base rates.")
parser.add_argument("--authors", type=int, default=500, help="How many authors to take from each of those.")
arguments = parser.parse_args()

profiler.train(arguments.valueeval, FOLDER / "valueeval.model", task="valueeval")
samples = []
for path in arguments.tweets:
    posts = profiler.read(path).posts.query("~is_repost and lang == 'en'").sample(frac=1, random_state=0)
    chosen = posts["author_id"].drop_duplicates().head(arguments.authors)
    samples.append(posts[posts["author_id"].isin(chosen)].groupby("author_id").head(POSTS_EACH))
profiler.train(pd.concat(samples)[["author_id", "text", "lang"]], FOLDER / "values.model", task="values")
