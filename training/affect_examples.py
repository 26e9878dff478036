"""Piece together training examples for `affect`, since no corpus is labelled with all eleven."""

import argparse
import random
import re
from pathlib import Path

import numpy as np
import pandas as pd

import profiler
from profiler_affect import AFFECTS, NEUTRAL
from profiler_affect.features import Cues
from profiler_affect.mood_tags import tagged_posts
from profiler_affect.wordlists import mood_affects, terms

# Model-labelled. Comments with any other emotion, or with two affects, are left out.
FROM_GOEMOTIONS = {
    "joviality": ["joy", "amusement", "excitement", "love", "gratitude", "admiration"],
    "sadness": ["sadness", "grief", "disappointment"],
    "hostility": ["anger", "annoyance", "disgust"],
    "fear": ["fear", "nervousness"],
    "guilt": ["remorse"],
    "surprise": ["surprise"],
    "self-assurance": ["pride"],
    "attentiveness": ["curiosity"],
    "shyness": ["embarrassment"],
    "serenity": ["relief"],
    NEUTRAL: [NEUTRAL],
}
MOST_OF_AN_AFFECT = {"goemotions": 6000, "hidden": 500, "stated": 700}
PLAIN_TWEETS = 9000
_STATEMENT = (
    r"(?i)\b(?:i(?:['’]?m| am| feel| felt| was|['’]ve been| get| got)|feeling|ma[kd]es? me(?: feel)?)"
    r"(?: (?:so+|very|really|pretty|quite|super|too|just"
    r"|a bit|a little|kinda|still|absolutely|totally|feeling))* ({})\b"
)
_SAYING = [
    "I feel {}",
    "I'm so {}",
    "{} right now",
    "feeling {} today",
    "I was really {} about it",
    "that made me {}",
    "#{}",
]
_DENYING = ["I'm not {}", "I don't feel {} at all", "never {} about it", "I wasn't very {}"]
_DENIED = {"joviality": "sadness", "self-assurance": "fear", "serenity": "fear"}  # Any other, denied, is neutral.


def from_goemotions(path: Path) -> pd.DataFrame:
    """The comments whose emotions all map to one affect."""
    table = pd.read_csv(path, keep_default_na=False)
    flags = table.drop(columns=["post_id", "text", "lang"])
    counts = pd.DataFrame({affect: flags[emotions].sum(axis=1) for affect, emotions in FROM_GOEMOTIONS.items()})
    table = table.assign(affect=counts.idxmax(axis=1))[counts.max(axis=1) == flags.sum(axis=1)]
    # Raters called most questions curious, and sympathy ("sorry for your loss") remorse.
    mere_question = (table["affect"] == "attentiveness") & ~table["text"].str.contains(
        "(?i)curious|wonder|interest|intrigu"
    )
    sympathy = (table["affect"] == "guilt") & table["text"].str.contains("(?i)sorry (?:for you|to hear|you|that)")
    return table.loc[~mere_question & ~sympathy, ["text", "affect"]].assign(source="goemotions")


def from_tweets(tweets: profiler.Corpus) -> pd.DataFrame:
    """Posts that state a mood or end in its hashtag, with that cue hidden and with it left in."""
    moods, posts = mood_affects().drop("sorry"), tweets.posts
    pattern = _STATEMENT.format("|".join(moods.index))
    stating = posts["text"][posts["text"].str.count(pattern) == 1]
    stated = pd.DataFrame({"text": stating, "affect": stating.str.extract(pattern)[0].str.lower().map(moods)})
    hidden = pd.concat(
        [stated.assign(text=stating.str.replace(pattern, "", regex=True)), tagged_posts(tweets)[["text", "affect"]]]
    )
    hidden = hidden[hidden["text"].str.count(r"(?:^|\s)[A-Za-z']+") >= 6]
    return pd.concat([hidden.assign(source="hidden"), stated.assign(source="stated")])


def plain_tweets(tweets: profiler.Corpus) -> pd.Series:
    """Posts without any cue or polar word, which keep the model from taking every tweet for emotional."""
    sample = profiler.read(
        tweets.posts[["text", "lang"]].sample(min(8 * PLAIN_TWEETS, len(tweets.posts)), random_state=0)
    )
    cues = Cues()
    counts = cues.count(*cues.read(sample.own_posts()))
    plain = (counts.filter(regex="|".join([*AFFECTS, "positive", "negative", "exclamation"])).sum(axis=1) < 0.3) & (
        counts["tokens"] > 3
    )
    return sample.own_posts().column("text")[plain.to_numpy()].head(PLAIN_TWEETS)


def from_word_lists(plain: list[str]) -> pd.DataFrame:
    """Every mood word stated and denied, and every other cue alone and beside a plain post."""
    rng, rows = random.Random(0), []
    for mood, affect in mood_affects().items():
        sure = mood not in terms("ambiguous")
        rows += [(saying.format(mood), affect) for saying in (_SAYING if sure else _SAYING[:2] + _SAYING[-1:])]
        rows += [
            (f"{rng.choice(plain)} {rng.choice(_SAYING[:2] + _SAYING[3:]).format(mood)}", affect) for _ in range(3)
        ]
        rows += [(denying.format(mood), _DENIED.get(affect, NEUTRAL)) for denying in _DENYING]
    for affect in AFFECTS:
        for cue in (term for term in terms(affect) if not term.endswith("*")):
            beside = 2 if re.search("[a-z]{2}", cue) else 8
            rows += [(cue, affect), *((f"{rng.choice(plain)} {cue}", affect) for _ in range(beside))]
    return pd.DataFrame(rows, columns=["text", "affect"]).assign(source="word lists")


def affect_examples(goemotions: Path, corpora: list[Path]) -> pd.DataFrame:
    """`text`, `affect` and `source`. Examples from one tweet share an `author_id`, so that folds keep them together."""
    posts = pd.concat(profiler.read(path).posts for path in corpora).query("lang == 'en' and not is_repost")
    tweets = profiler.read(posts[["text", "lang"]].drop_duplicates("text"))
    plain, mined = plain_tweets(tweets), from_tweets(tweets)
    mined["author_id"] = "tweet" + mined.index.astype(str)
    found = pd.concat([from_goemotions(goemotions), mined], ignore_index=True).sample(frac=1, random_state=0)
    found = found[found.groupby(["source", "affect"]).cumcount() < found["source"].map(MOST_OF_AN_AFFECT)]
    neutral = pd.DataFrame({"text": plain, "affect": NEUTRAL, "source": "plain tweets"})
    table = pd.concat([found, neutral, from_word_lists(plain.tolist())], ignore_index=True).assign(lang="en")
    return table.fillna({"author_id": pd.Series(np.arange(len(table)).astype(str))})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("goemotions", type=Path, help="Its training split.")
    parser.add_argument("output", type=Path, help="The Parquet file to write.")
    parser.add_argument("--tweets", type=Path, nargs="+", required=True, help="English corpora to mine.")
    arguments = parser.parse_args()
    examples = affect_examples(arguments.goemotions, arguments.tweets)
    examples.to_parquet(arguments.output)
    print(pd.crosstab(examples["affect"], examples["source"]).to_string())
