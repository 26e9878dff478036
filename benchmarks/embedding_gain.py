"""What a frozen multilingual encoder adds to `linear`: on gender, on small PAN editions, and on affect in Spanish."""

import argparse
from pathlib import Path

import pandas as pd

import profiler

# No Spanish set with labelled affect is at hand. An emoji stands for the label, and is removed.
EMOJI = {"love": "😍❤💕😘", "amusement": "😂🤣", "sadness": "😭😢😞💔😔", "anger": "😡😠😤😒🙄"}
POSTS_EACH = 700

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="The folder that benchmarks/suite.toml takes.")
data = parser.parse_args().data


def emoji_labelled(posts: pd.DataFrame) -> pd.DataFrame:
    flags = pd.DataFrame({name: posts["text"].str.contains(f"[{marks}]") for name, marks in EMOJI.items()})
    table = posts.assign(text=posts["text"].str.replace(r"[^\x00-\u024f]", "", regex=True), felt=flags.idxmax(axis=1))
    table = table[(flags.sum(axis=1) == 1) & (table["text"].str.count(" ") >= 5)]
    return table.sample(frac=1, random_state=0).groupby("felt").head(POSTS_EACH)[["author_id", "text", "lang", "felt"]]


english = profiler.read(data / "editions/pan17/en").posts
genders = pd.read_csv(data / "editions/pan17/en/truth.txt", sep=":::", engine="python", header=None, index_col=0)[1]
gendered = english.assign(
    gender=english["author_id"].map(genders.sample(min(800, len(genders)), random_state=0))
).dropna(subset="gender")
spanish = emoji_labelled(profiler.read(data / "pan19/es").posts.query("~is_repost"))
for title, given in {
    "Gender, 800 authors of PAN 2017": {"input": gendered, "target": "gender", "unit": "author"},
    "PAN 2015": {"input": data / "editions/pan15", "task": "pan15"},
    "PAN 2021": {"input": data / "editions/pan21", "task": "pan21"},
    f"Spanish affect, {len(spanish):,} posts": {"input": spanish, "target": "felt", "unit": "post"},
}.items():
    results = profiler.compare(**given, system=["linear", "embedding"], settings={"posts": 32})
    print(
        title, *(f"{each.system} {each.scores.metrics.iloc[0, :3].round(3).tolist()}" for each in results), flush=True
    )
