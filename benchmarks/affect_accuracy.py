"""Score the shipped sentiment and affect models: on dev sets, on sets that they never saw, and on odd spellings."""

import argparse
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import profiler
from profiler_affect import EMOTIONS, TASKS

sys.path.append(str(Path(__file__).parents[1] / "training"))
from affect_examples import from_goemotions
from posts import labelled_posts

# Model-labelled. Rows with any other label are left out.
EMOEVENT = {"joy": "joviality", "anger": "hostility", "disgust": "hostility", "others": "neutral"}
EMOEVENT |= {name: name for name in ("sadness", "fear", "surprise")}
EMPATHETIC = {
    "joviality": "joyful excited",
    "sadness": "sad lonely devastated disappointed",
    "hostility": "angry annoyed furious disgusted",
    "fear": "afraid terrified anxious apprehensive",
    "guilt": "guilty ashamed",
    "surprise": "surprised",
    "self-assurance": "proud confident",
    "shyness": "embarrassed",
    "serenity": "content",
}
POLAR = {"joviality": "positive", "hostility": "negative", "sadness": "negative", "fear": "negative"}
LOWER = "abcdefghijklmnopqrstuvwxyz"
SPELLINGS = {
    "stretched": lambda text: re.sub(r"\b([a-z]*?)([aeiou])(?=[a-z]{2})", r"\1\2\2\2\2", text),
    "styled": lambda text: text.translate({ord(each): 0x1D41A + place for place, each in enumerate(LOWER)}),
    "full-width": lambda text: text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)}),
    "apostrophe": lambda text: re.sub("['’]", "´", text),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="The folder of corpora.")
parser.add_argument("--examples", type=Path, help="From training/affect_examples.py, to train `de-choudhury` on.")
parser.add_argument("--dev", action="store_true", help="Only the sets that may guide a choice.")
arguments = parser.parse_args()
MODELS = {task.name: profiler.shipped_model(task.name) for task in TASKS}


def table_of(name: str) -> pd.DataFrame:
    return pd.read_csv(arguments.data / name, keep_default_na=False)


def said(table: pd.DataFrame, task: str, model: profiler.Model | None = None) -> pd.DataFrame:
    model = model or MODELS[task]
    return model.predict(model.examples(profiler.read(table[["text", "lang"]]))).set_axis(table.index)


def f1s(truth: pd.Series, labels: pd.Series) -> pd.Series:
    """Each true label's F1, and their mean. A null label is wrong."""
    names = truth.value_counts().index
    scores = pd.Series(f1_score(truth, labels.fillna(""), labels=names, average=None), names)
    return pd.concat([scores, pd.Series({"mean": scores.mean()})]).round(3)


def compound(table: pd.DataFrame) -> pd.Series:
    return table["text"].map(SentimentIntensityAnalyzer().polarity_scores).str["compound"]


def cut(scores: pd.Series, at: float) -> pd.Series:
    return pd.Series("neutral", scores.index).mask(scores >= at, "positive").mask(scores <= -at, "negative")


def sentiment(name: str, table: pd.DataFrame, truth: pd.Series) -> None:
    found, theirs = said(table, "sentiment"), compound(table)
    line = f"{name}: sentiment {f1s(truth, found['sentiment'])['mean']}, VADER {f1s(truth, cut(theirs, 0.05))['mean']}"
    if "neutral" in set(truth):
        sure = found.filter(like="sentiment:").max(axis=1)
        gaps = (sure - (found["sentiment"] == truth)).groupby(pd.qcut(sure, 5, duplicates="drop")).mean()
        print(f"{line}; calibration error {gaps.abs().mean():.3f}")
    else:
        signs = found["sentiment:positive"] - found["sentiment:negative"], theirs
        ours, vaders = (f1s(truth, cut(each, 0).mask(each == 0, "positive"))["mean"] for each in signs)
        print(f"{line}; made to choose {ours}, VADER {vaders}")


comments, sentences = table_of("labelled/goemotions/dev.csv"), table_of("labelled/emobank/dev.csv")
flags = profiler.label_flags(said(comments, "emotion")["emotions"], EMOTIONS)
true_flags = comments[list(EMOTIONS)].to_numpy(bool)
print(f"GoEmotions dev: macro F1 {f1_score(true_flags, flags, average='macro'):.3f}", end="; ")
print(f"neutral beside an emotion {(flags[:, -1] & flags[:, :-1].any(axis=1)).mean():.1%}")
ratings = said(sentences, "circumplex")[["valence", "activation"]].fillna(3)
print("EmoBank dev: r", ratings.corrwith(sentences[["valence", "activation"]]).round(3).to_dict())

ours = labelled_posts(arguments.data).query("split == 'dev'" if arguments.dev else "split == 'test'")
sets = {"goemotions dev": from_goemotions(arguments.data / "labelled/goemotions/dev.csv").assign(lang="en")}
for lang, posts in ours.groupby("lang"):
    sentiment(f"Model-labelled tweets, {lang}", posts, posts["sentiment"])
    sets[f"model-labelled {lang}"] = posts[posts["affect"].isin(list(EMOEVENT.values()))]
    print(f"  taken for another language: {said(posts, 'sentiment')['reason'].notna().mean():.1%}")

if not arguments.dev:
    rated = table_of("wild/labelled/vader.csv")
    sentiment("vader.csv", rated, cut(rated["rating"], 0.5))
    print(f"  r of valence {said(rated, 'circumplex')['valence'].corr(rated['rating']):.3f}")
    for name in ("labelled/emoevent.csv", "wild/labelled/emoevent-es.csv"):
        events = sets[Path(name).stem] = table_of(name).assign(affect=lambda table: table["emotion"].map(EMOEVENT))
        polar = events[events["affect"].isin(POLAR)]
        sentiment(f"{Path(name).stem}, joy against negative labels", polar, polar["affect"].map(POLAR))
    affects = {label: affect for affect, labels in EMPATHETIC.items() for label in labels.split()}
    situations = table_of("labelled/empathetic.csv")
    sets["empathetic"] = situations.assign(affect=situations["emotion"].map(affects), lang="en").dropna(subset="affect")

systems = {"distilled": MODELS["affect"], "lexicon": profiler.shipped_model("affect", "lexicon")}
if arguments.examples:
    systems["de-choudhury"] = profiler.train(arguments.examples, task="affect", system="de-choudhury")
for system, model in systems.items():
    scores = {name: f1s(table["affect"], said(table, "affect", model)["affect"]) for name, table in sets.items()}
    print(f"\nF1 of affect, {system}\n{pd.DataFrame(scores).to_string(na_rep='')}")

print("\nThe same label under another spelling, on the comments of GoEmotions dev that it changes")
for name, spell in SPELLINGS.items():
    typed = comments.assign(text=comments["text"].map(spell))
    if not (changed := typed["text"] != comments["text"]).any():
        continue
    same = {
        task: np.mean(said(typed[changed], task)[target].map(str) == said(comments[changed], task)[target].map(str))
        for task, target in (("sentiment", "sentiment"), ("affect", "affect"), ("emotion", "emotions"))
    }
    print(name, ", ".join(f"{task} {share:.1%}" for task, share in same.items()))
