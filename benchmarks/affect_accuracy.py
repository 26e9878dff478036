"""Score the shipped affect models on dev sets, and `affect` beside its rivals on sets that none was trained on."""

import argparse
import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.metrics import f1_score

import profiler

sys.path.append(str(Path(__file__).parents[1] / "training"))
from affect_examples import from_goemotions

# Model-labelled. Rows with any other label are left out.
MAPPINGS = {
    "emoevent": {
        "joviality": "joy",
        "sadness": "sadness",
        "hostility": "anger disgust",
        "fear": "fear",
        "surprise": "surprise",
        "neutral": "others",
    },
    "empathetic": {
        "joviality": "joyful excited",
        "sadness": "sad lonely devastated disappointed",
        "hostility": "angry annoyed furious disgusted",
        "fear": "afraid terrified anxious apprehensive",
        "guilt": "guilty ashamed",
        "surprise": "surprised",
        "self-assurance": "proud confident",
        "shyness": "embarrassed",
        "serenity": "content",
    },
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "labelled", type=Path, help="The folder with goemotions/, emobank/, emoevent.csv and empathetic.csv."
)
parser.add_argument("examples", type=Path, help="The training examples for affect, from training/affect_examples.py.")
arguments = parser.parse_args()

for task, name in (("emotion", "goemotions"), ("circumplex", "emobank")):
    with tempfile.TemporaryDirectory() as run:
        dev = arguments.labelled / name / "dev.csv"
        profiler.run(dev, run, task=task)
        print(profiler.evaluate(run, dev).metrics.round(3).to_string())

models = {
    "cued": profiler.shipped_model("affect"),
    "de-choudhury": profiler.train(arguments.examples, task="affect", system="de-choudhury"),
    "lexicon": profiler.shipped_model("affect", "lexicon"),
}
sets = {"goemotions dev": from_goemotions(arguments.labelled / "goemotions/dev.csv")}
for name, mapping in MAPPINGS.items():
    table = pd.read_csv(arguments.labelled / f"{name}.csv", keep_default_na=False)
    affects = {label: affect for affect, labels in mapping.items() for label in labels.split()}
    sets[name] = table.assign(affect=table["emotion"].map(affects)).dropna(subset="affect")
for name, table in sets.items():
    counts, posts = table["affect"].value_counts(), table[["text"]].assign(lang="en")
    predicted = {
        system: profiler.run(posts, model=model)["affect"]["affect"].fillna("") for system, model in models.items()
    }
    scores = pd.DataFrame(
        {
            system: f1_score(table["affect"], each, labels=counts.index, average=None)
            for system, each in predicted.items()
        },
        counts.index,
    )
    scores.loc["mean"] = scores.mean()
    print(f"\nF1 on {name}\n{scores.round(3).assign(posts=counts).to_string()}")
