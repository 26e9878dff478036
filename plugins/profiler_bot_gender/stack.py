"""The default system's classifier: trees and n-gram models, whose scores two small logistic models weigh."""

from typing import Self

import numpy as np
import pandas as pd

from profiler import Array, Linear, Portable, Scaler, Trees, sigmoid
from profiler_bot_gender import GENDER, MIN_TOKENS, TYPE
from profiler_bot_gender.timelines import Described, Training
from profiler_bot_gender.two_stage import predictions

NO_GENDER = "too little of the author's own text to tell their gender"
SMOOTHING_POSTS = 10  # A cue's rate starts from the usual one, with the weight of this many posts.
SELF_REFERENCES = ["self_female", "self_male", "agreement_female", "agreement_male"]
LIST_SCALE = 0.15  # Small, so that the penalty holds each list near the weight that they share.
BOT, FEMALE = range(2)


def ngram_scores(described: Described, models: list[Linear]) -> Array:
    """The `BOT` and the `FEMALE` score of each document, from a model for each block."""
    return np.sum([model(block) for model, block in zip(models, described.blocks, strict=True)], axis=0)


def _evidence(described: Described) -> Array:
    """From 0 to 1, how much of the author's own writing there is. N-gram scores mean more with more of it."""
    own = described.cues["own"].to_numpy()
    return own / (own + 12)


def bot_inputs(described: Described, trees: Array, ngrams: Array) -> Array:
    """What the bot stage weighs. The first two columns are from the trees, and the next two from the n-grams."""
    evidence, posts = _evidence(described), described.documents.sizes
    length = posts / (posts + 12)
    return np.column_stack([trees / 3, trees / 3 * length, ngrams, ngrams * evidence, 1 - evidence, 1 - length])


class Leanings(Portable, version=2, fields="names usual scaler_"):
    """The rates of the word lists' cues, standardised within a language, and signed so that female is positive."""

    def __init__(self, cues: pd.DataFrame) -> None:
        self.names = list(cues.filter(regex="^(reposted_)?(fe)?male_"))
        self.usual = cues[self.names].to_numpy().sum(axis=0) / np.maximum(self._posts(cues).sum(axis=0), 1)
        rates = self._rates(cues)
        usual = (rates.mean(axis=0), rates.std(axis=0) + 0.005) if len(cues) else (self.usual, self.usual + 1)
        self.scaler_ = Scaler(*usual)

    def _posts(self, cues: pd.DataFrame) -> Array:
        return cues[["reposts" if name.startswith("reposted") else "own" for name in self.names]].to_numpy()

    def _rates(self, cues: pd.DataFrame) -> Array:
        return np.sqrt(
            (cues[self.names].to_numpy() + SMOOTHING_POSTS * self.usual) / (self._posts(cues) + SMOOTHING_POSTS)
        )

    def __call__(self, cues: pd.DataFrame) -> pd.DataFrame:
        signs = np.where(["female" in name for name in self.names], 1, -1)
        return pd.DataFrame(self.scaler_(self._rates(cues)) * signs, columns=self.names)


def gender_inputs(described: Described, leanings: Leanings, ngrams: Array) -> pd.DataFrame:
    """What the gender stage weighs. Each list counts through a sum, so that little has to be learned about it."""
    evidence, leaning = _evidence(described), leanings(described.cues)
    said = np.log1p(described.cues[SELF_REFERENCES]) * [4, -4, 4, -4]
    own, reposted = leaning.filter(regex="^(fe)?male"), leaning.filter(regex="^reposted")
    sums = {"ngrams": 4 * ngrams, "ngrams_with_evidence": 4 * ngrams * evidence, "little_evidence": 1 - evidence}
    sums |= {
        "self_reference": said.sum(axis=1),
        "word_lists": own.sum(axis=1),
        "reposted_word_lists": reposted.sum(axis=1),
    }
    return pd.concat([pd.DataFrame(sums), said, LIST_SCALE * own], axis=1)


class Stack(Portable, version=1, fields="trees_ ngrams_ leanings_ bot_ female_"):
    """Gradient-boosted trees on the statistics of all languages together, and linear models on each one's n-grams."""

    trees_: Trees
    ngrams_: dict[str, list[Linear]]
    leanings_: dict[str, Leanings]
    bot_: Linear
    female_: Linear

    def fit(self, training: Training, truth: pd.DataFrame) -> Self:
        """Fit the first level, and weigh it by its scores on accounts that it did not see."""
        from profiler_bot_gender.fitting import fit_stack

        fit_stack(self, training, (truth[TYPE.name] == "bot").to_numpy(), (truth[GENDER.name] == "female").to_numpy())
        return self

    def inputs(self, described: Described) -> tuple[Array, pd.DataFrame]:
        """What the bot stage and the gender stage weigh."""
        scores = ngram_scores(described, self.ngrams_[described.lang])
        bot = bot_inputs(described, self.trees_(described.statistics.to_numpy()), scores[:, BOT])
        return bot, gender_inputs(described, self.leanings_[described.lang], scores[:, FEMALE])

    def predict(self, languages: list[Described]) -> pd.DataFrame:
        """Both targets with their scores. The pieces of a long timeline are averaged as log-odds."""
        found = []
        for described in languages:
            bot, gender = self.inputs(described)
            tokens = described.statistics["tokens"].to_numpy() * described.cues["own"].to_numpy()
            found.append(np.column_stack([described.rows, self.bot_(bot), self.female_(gender.to_numpy()), tokens]))
        rows, bot, female, tokens = np.vstack(found).T
        rows = rows.astype(np.int64)
        count = np.bincount(rows)
        table = predictions(sigmoid(np.bincount(rows, bot) / count), sigmoid(np.bincount(rows, female) / count))
        silent = (np.bincount(rows, tokens).round() < MIN_TOKENS) & (table[TYPE.name] == "human")
        return table.join(pd.DataFrame({"reason": NO_GENDER, "withheld": GENDER.name}, table.index[silent]))

    def explain(self, languages: list[Described]) -> list[dict[str, object]]:
        """For each author and target, the strongest features and words."""
        from profiler_bot_gender.explanations import explain

        return explain(self, languages)
