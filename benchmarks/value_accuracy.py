"""Score the shipped value models on ValueEval's dev split, their gate, and how stable they are within timelines."""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import profiler
from profiler_values import CATEGORIES, SYSTEMS
from profiler_values.dictionary import membership

sys.path.append(str(Path(__file__).parents[1] / "training"))
from posts import labelled_posts, own_posts
from value_models import moral_comments

FEWEST_POSTS = 20
SCORES = [f"value_system:{system}" for system in SYSTEMS]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="The folder of corpora.")
data = parser.parse_args().data


def values_of(texts: pd.Series) -> pd.DataFrame:
    return profiler.run(pd.DataFrame({"text": list(texts), "lang": "en"}), task="valueeval")["valueeval"]


plain = Path(__file__).with_name("plain_sentences.txt").read_text(encoding="utf-8").splitlines()
print(f"Plain sentences without a value: {(values_of(plain)['values'].str.len() == 0).mean():.1%} of {len(plain)}")
for source, tweets in own_posts(data).query("lang == 'en'").groupby("source").tail(3000).groupby("source"):
    counts = values_of(tweets["text"])["values"].str.len()
    print(f"{source}: {counts.mean():.2f} values a post, and none for {(counts == 0).mean():.0%}")
gated = {
    "MFRC, held out": moral_comments(data).query("held_out"),
    "Model-labelled tweets": labelled_posts(data).query("split == 'test' and lang == 'en'").eval("appeals = value"),
}
for name, table in gated.items():
    if table.empty:
        continue
    area = roc_auc_score(table["appeals"], values_of(table["text"]).filter(like="values:").max(axis=1))
    by_length = roc_auc_score(table["appeals"], table["text"].str.len())
    print(f"{name}: AUC {area:.3f} for the highest score, and {by_length:.3f} for length")

dev = pd.read_csv(data / "labelled/valueeval/dev.csv")
said = values_of(dev["text"])
true, predicted = dev[list(CATEGORIES)].to_numpy(bool), profiler.label_flags(said["values"], CATEGORIES)
hits = (true & predicted).sum(axis=0)
precision, recall = (hits / predicted.sum(axis=0).clip(1)).mean(), (hits / true.sum(axis=0)).mean()
print(f"Official F1 {2 / (1 / precision + 1 / recall):.3f} (precision {precision:.3f}, recall {recall:.3f})")

posts = profiler.read(data / "streams/congress2022").posts.query("~is_repost").sort_values("created_at")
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
