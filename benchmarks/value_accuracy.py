"""Score the shipped value models on ValueEval's dev split, and on how stable they are within timelines."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import profiler
from profiler_values import CATEGORIES, SYSTEMS
from profiler_values.dictionary import membership

FEWEST_POSTS = 20
SCORES = [f"value_system:{system}" for system in SYSTEMS]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("dev", type=Path, help="ValueEval's dev table.")
parser.add_argument("timelines", type=Path, help="A dump with times.")
arguments = parser.parse_args()

dev = pd.read_csv(arguments.dev)
said = profiler.run(dev, task="valueeval")["valueeval"]
true, predicted = dev[list(CATEGORIES)].to_numpy(bool), profiler.label_flags(said["values"], CATEGORIES)
hits = (true & predicted).sum(axis=0)
precision, recall = (hits / predicted.sum(axis=0).clip(1)).mean(), (hits / true.sum(axis=0)).mean()
print(f"Official F1 {2 / (1 / precision + 1 / recall):.3f} (precision {precision:.3f}, recall {recall:.3f})")

posts = profiler.read(arguments.timelines).posts.query("~is_repost").sort_values("created_at")
by_author = posts.groupby("author_id")["text"]
posts = posts.assign(later=by_author.cumcount() >= by_author.transform("size") / 2)
posts = posts[by_author.transform("size") >= FEWEST_POSTS]
for system in ("default", "kakar"):
    scores = profiler.run(dev, task="values", system=system, per="post")["values"][SCORES].fillna(0)
    areas = roc_auc_score(true @ membership(list(CATEGORIES)) > 0, scores, average=None)
    first, second = (
        profiler.run(half, task="values", system=system)["values"].set_index("author_id")
        for _, half in posts.groupby("later")
    )
    stability = first[SCORES].corrwith(second[SCORES]).to_numpy()
    shares = profiler.run(posts, task="values", system=system)["values"]["value_system"].value_counts(normalize=True)
    table = pd.DataFrame({"auc": areas, "r": stability, "dominant": shares.reindex(SYSTEMS, fill_value=0)}, SYSTEMS)
    print(f"\n{system}: mean AUC {np.mean(areas):.3f}, mean r {stability.mean():.3f} over {len(first)} authors")
    print(table.round(3))
