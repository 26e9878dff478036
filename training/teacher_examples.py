"""The labelled sets as the teacher's examples: `text`, and a column `head:label` for whatever each set tells."""

from pathlib import Path

import pandas as pd
from affect_examples import from_goemotions, from_tweets
from language_lists import LANGUAGES
from posts import labelled_posts, own_posts
from teacher import HEADS, PLUTCHIK

import profiler
from profiler_affect import EMOTIONS, NEUTRAL

# As Demszky et al. (2020) group them. The others are neutral or ambiguous.
POSITIVE = "admiration amusement approval caring desire excitement gratitude joy love optimism pride relief"
NEGATIVE = "anger annoyance disappointment disapproval disgust embarrassment fear grief nervousness remorse sadness"
RATING_SPREAD = 0.33  # EmoBank's ratings are taught as standard scores.
# A post with a sentiment but no plain affect is a borderline case of these.
BORDERLINE = {"positive": {"joviality": 0.35}, "negative": {"hostility": 0.25, "sadness": 0.15}}


def one_hot(labels: pd.Series, head: str) -> pd.DataFrame:
    """A head's columns for the rows that have a label."""
    flags = pd.get_dummies(labels.dropna(), dtype=float)
    return flags.reindex(columns=HEADS[head], fill_value=0.0).add_prefix(f"{head}:")


def with_heads(table: pd.DataFrame) -> pd.DataFrame:
    """From `text`, `affect` and perhaps `sentiment` to the teacher's columns."""
    table = table.reset_index(drop=True)
    heads = [one_hot(table[head], head) for head in ("sentiment", "affect") if head in table]
    found = pd.concat([table["text"], *heads], axis=1)
    for sentiment, shares in BORDERLINE.items() if "sentiment" in table else ():
        rows = (table["sentiment"] == sentiment) & (table["affect"] == NEUTRAL)
        for affect, share in (shares | {NEUTRAL: 1 - sum(shares.values())}).items():
            found.loc[rows, f"affect:{affect}"] = share
    return found


def goemotions(data: Path) -> pd.DataFrame:
    path = data / "labelled/goemotions/train.csv"
    table = pd.read_csv(path, keep_default_na=False)
    positive, negative = (table[names.split()].any(axis=1) for names in (POSITIVE, NEGATIVE))
    sentiment = pd.Series("neutral", table.index).mask(positive, "positive").mask(negative, "negative")
    heads = one_hot(sentiment[~(positive & negative)], "sentiment"), one_hot(from_goemotions(path)["affect"], "affect")
    return pd.concat([table["text"], table[list(EMOTIONS)].add_prefix("emotions:"), *heads], axis=1)


def emobank(data: Path) -> pd.DataFrame:
    table = pd.read_csv(data / "labelled/emobank/train.csv", keep_default_na=False)
    scores = (table[["valence", "activation"]] - 3) / RATING_SPREAD
    return pd.concat([table["text"], scores.add_prefix("circumplex:")], axis=1)


def xed(data: Path, each: int) -> pd.DataFrame:
    table = pd.read_csv(data / "wild/labelled/xed.csv", keep_default_na=False).sample(frac=1, random_state=0)
    table = table[table["lang"].isin(LANGUAGES)].groupby("lang").head(each)
    return pd.concat([table["text"], table[list(PLUTCHIK)].add_prefix("plutchik:")], axis=1)


def model_labelled(data: Path) -> pd.DataFrame:
    return with_heads(labelled_posts(data).query("split == 'train'"))


def stated_moods(data: Path, each: int) -> pd.DataFrame:
    """English tweets such as "I feel so tired", which bring the affects that no labelled set has."""
    posts = own_posts(data).query("lang == 'en'")
    posts = posts[posts["text"].str.contains(r"(?i)\bi'?m\b|i’m|\bi am\b|feel|felt|\bi was\b")]
    stated = from_tweets(profiler.read(posts[["text", "lang"]])).query("source == 'stated'")
    return with_heads(stated.groupby("affect").head(each))


def labelled_sets(data: Path) -> pd.DataFrame:
    """Each labelled set once."""
    return pd.concat([goemotions(data), emobank(data), xed(data, 4000)], ignore_index=True)
