"""`blend` against `linear` on own labels of authors, with long timelines and with short ones."""

import argparse
from pathlib import Path

import pandas as pd

import profiler

AUTHORS = 400
CASES = ("gender:100", "country:100", "gender:10", "country:10", "peru:10")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path, help="The Spanish training set of PAN 2017.")
parser.add_argument("--only", nargs="+", choices=CASES, default=CASES, help="A target, and the posts of each author.")
arguments = parser.parse_args()

truth = pd.read_csv(
    arguments.folder / "truth.txt", sep=":::", engine="python", names=["author_id", "gender", "country"]
)
truth = truth.sample(min(AUTHORS, len(truth)), random_state=0).assign(peru=lambda each: each["country"] == "peru")
posts = profiler.read(arguments.folder).posts[["author_id", "text", "lang"]].merge(truth)
for case in arguments.only:
    target, most = case.split(":")
    table = posts.groupby("author_id").head(int(most))
    results = profiler.compare(table, target=target, unit="author", system=["blend", "linear"])
    print(case, *(f"{each.system} {each.scores.metrics['value'].round(3).to_dict()}" for each in results), flush=True)
