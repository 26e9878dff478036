"""A language's word lists, and the model-labelled examples that are made from them."""

import random
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import profiler
from profiler_affect import AFFECTS, NEUTRAL
from profiler_affect.wordlists import mood_affects, terms

FOLDER = Path(__file__).with_name("languages")
LANGUAGES = sorted(path.stem for path in FOLDER.glob("*.toml"))
SENTIMENTS = (
    dict.fromkeys(AFFECTS, "negative")
    | dict.fromkeys(["joviality", "self-assurance", "serenity"], "positive")
    | dict.fromkeys(["surprise", "attentiveness", NEUTRAL], "neutral")
)
_DENIED = {"joviality": "sadness", "self-assurance": "fear", "serenity": "fear"}  # Any other, denied, is neutral.
Example = tuple[str, str, str]  # A text, its sentiment and its affect.


def lists(lang: str) -> dict:
    """The language's file. For English, the plugin's own lists are added."""
    found = dict(profiler.word_lists(FOLDER / f"{lang}.toml"))
    if lang == "en":
        moods = mood_affects().drop(terms("ambiguous"), errors="ignore")
        found["moods"] = {affect: list(moods.index[moods == affect]) for affect in AFFECTS}
        found["cues"] = {affect: [term for term in terms(affect) if "*" not in term] for affect in AFFECTS}
        found |= {name: found[name] + terms(name) for name in ("negators", "identities")}
    return found


def _moods(words: dict, rng: random.Random) -> Iterator[Example]:
    for affect, moods in words["moods"].items():
        denied = _DENIED.get(affect, NEUTRAL)
        for mood in sorted({mood.format(o=ending) for mood in moods for ending in words.get("endings", [""])}):
            yield from ((each.format(mood), SENTIMENTS[affect], affect) for each in rng.sample(words["saying"], 4))
            yield from ((each.format(mood), SENTIMENTS[denied], denied) for each in rng.sample(words["denying"], 4))


def _judgements(words: dict, rng: random.Random) -> Iterator[Example]:
    for name, stated, denied in (("praise", "positive", "negative"), ("blame", "negative", "positive")):
        for forms, sentiment in ((words["judging"], stated), (words["denied_judging"], denied)):
            for word in words[name]:
                yield from (
                    (form.format(thing=rng.choice(words["things"]), word=word), sentiment, "") for form in forms
                )


def list_examples(lang: str) -> pd.DataFrame:
    """`text`, `sentiment` and `affect`, which is null where a sentence says nothing of it."""
    words, rng = lists(lang), random.Random(0)
    rows = [*_moods(words, rng), *_judgements(words, rng)]
    rows += [(cue, SENTIMENTS[affect], affect) for affect, cues in words["cues"].items() for cue in cues]
    rows += [(post, *labels.split()) for labels, posts in words["posts"].items() for post in posts] * 2
    return pd.DataFrame(rows, columns=["text", "sentiment", "affect"]).replace({"affect": {"": None}})
