"""The classifier in `stack` models that version 0.1 saved. It predicts as it did then, and is no longer trained."""

import numpy as np
import pandas as pd

from profiler import Array, Linear, Trees, sigmoid
from profiler_bot_gender import GENDER, MIN_TOKENS, TYPE
from profiler_bot_gender.leanings import split_cues
from profiler_bot_gender.levels import FirstLevel, TwoLevels, by_author
from profiler_bot_gender.timelines import Described
from profiler_bot_gender.two_stage import NO_GENDER, answers


class FirstStack(TwoLevels, version=1, fields="trees_ ngrams_ bot_ female_"):
    """One ensemble of trees, and each language's n-gram scores for a bot and for a woman, weighed with equal priors."""

    trees_: Trees
    ngrams_: dict[str, list[Linear]]
    bot_: Linear
    female_: Linear

    def members(self, lang: str) -> tuple[list[Trees], list[Linear]]:
        """The trees, and the language's n-gram models."""
        return [self.trees_], self.ngrams_[lang]

    def second_level(self, described: Described, first: FirstLevel) -> tuple[Array, Array]:
        """For each document, the log-odds of a bot, and of a woman if it is no bot."""
        own_posts, posts = described.cues["own"].to_numpy(), described.documents.sizes
        evidence, length = own_posts / (own_posts + 12), posts / (posts + 12)
        trees, bot, female = first.trees[:, 0] / 3, first.ngrams[:, 0], 4 * first.ngrams[:, 1]
        said, own, reposted = split_cues(first.cues, self.leanings_[described.lang])
        sums = 4 * said.sum(axis=1), own.sum(axis=1), reposted.sum(axis=1)
        for_bot = np.column_stack([trees, trees * length, bot, bot * evidence, 1 - evidence, 1 - length])
        for_female = np.column_stack([female, female * evidence, 1 - evidence, *sums, 4 * said, 0.15 * own])
        return self.bot_(for_bot)[:, 0], self.female_(for_female)[:, 0]

    def predict(self, languages: list[Described]) -> pd.DataFrame:
        """Both targets with their scores. The pieces of a long timeline are averaged as log-odds."""
        found = [np.column_stack([*self.second_level(each, self.first_level(each)), each.tokens]) for each in languages]
        (bot, female, tokens), pieces = by_author(languages, found)
        table = pd.DataFrame(answers(sigmoid(bot / pieces), sigmoid(female / pieces)))
        silent = (tokens < MIN_TOKENS) & (table[TYPE.name] == "human")
        return table.join(pd.DataFrame({"reason": NO_GENDER, "withheld": GENDER.name}, table.index[silent]))
