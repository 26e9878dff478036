"""Gender cues from word lists. PAN 2019 has only about 300 distinct people, too few to learn rare words from."""

import re
from functools import cache

import numpy as np
import pandas as pd

from profiler import Array, Documents, Lexicon, tokenize
from profiler_bot_gender.wordlists import lexicon, posts_with, terms

SECTIONS = ("self", "female", "male")
MOST_FILLERS = 2


@cache
def _agreement(lang: str) -> tuple[Lexicon, Array, Array, list[str]]:
    lists = terms(lang, "agreement")
    adjectives = tokenize(stem + vowel for stem in lists["stems"] for vowel in "ao")
    return Lexicon({"leads": lists["leads"]}), tokenize(lists["fillers"]).hashes, adjectives.hashes, lists["endings"]


def agreeing(own: Documents, lang: str) -> pd.DataFrame:
    """Adjectives that agree with the author, as in `estoy muy cansada`: `entry`, `start`, `end` and `female`."""
    if not terms(lang, "agreement"):
        return pd.DataFrame(np.zeros((0, 3), int), columns=["entry", "start", "end"]).assign(female=False)
    leads, fillers, adjectives, endings = _agreement(lang)
    found, hashes = leads.find(own), own.tokens.hashes
    last = own.ends[found.entries] - 1
    position = np.minimum(found.ends, last)
    for _ in range(MOST_FILLERS):
        position = np.minimum(position + np.isin(hashes[position], fillers), last)
    words = [word.lower() for word in own.tokens.strings(position)]
    adjective = re.compile(rf"[^\W\d_]{{3,}}({'|'.join(endings)})[ao]")
    regular, female = (
        np.array([(bool(adjective.fullmatch(word)), word[-1] == "a") for word in words], bool).reshape(-1, 2).T
    )
    kept = (position >= found.ends) & (regular | np.isin(hashes[position], adjectives))
    columns = {"entry": found.entries, "start": found.starts, "end": position + 1, "female": female}
    return pd.DataFrame({name: column[kept] for name, column in columns.items()})


def cues(documents: Documents, lang: str) -> pd.DataFrame:
    """For each document, how many posts have each cue, and how many posts there are to have one."""
    own, reposts = documents.own(), documents.reposts()
    found = agreeing(own, lang).drop_duplicates(["entry", "female"])
    owners, female = own.owners[found["entry"]], found["female"].to_numpy(bool)
    counts = {"own": own.sizes, "reposts": reposts.sizes}
    counts |= {
        f"agreement_{name}": np.bincount(owners[mask], minlength=len(own))
        for name, mask in (("female", female), ("male", ~female))
    }
    reposted = posts_with(reposts, lang, *SECTIONS).filter(regex="^(fe)?male_").add_prefix("reposted_")
    return pd.concat([pd.DataFrame(counts), posts_with(own, lang, *SECTIONS), reposted], axis=1)


def self_references(own: Documents, lang: str) -> pd.DataFrame:
    """Where authors speak of themselves as one gender: `document`, `phrase` and `female`."""
    lists = lexicon(lang, "self")
    found = lists.find(own)
    said = pd.DataFrame(
        {"entry": found.entries, "start": found.starts, "end": found.ends, "female": lists.weights[found.terms, 0] > 0}
    )
    said = pd.concat([said, agreeing(own, lang)])
    phrases = [
        " ".join(own.tokens.strings(range(*span))).lower() for span in zip(said["start"], said["end"], strict=True)
    ]
    return pd.DataFrame(
        {"document": own.owners[said["entry"]], "phrase": phrases, "female": said["female"].to_numpy(bool)}
    )
