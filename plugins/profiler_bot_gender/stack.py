"""The default system's classifier: trees and n-gram models for each kind of bot and for gender, calibrated."""

from functools import partial
from typing import Self

import numpy as np
import pandas as pd

from profiler import Array, Linear, ProfilerError, Trees, sigmoid
from profiler_bot_gender import BOT_SHARE, ENOUGH_POSTS, GENDER, MIN_TOKENS, TYPE
from profiler_bot_gender.deciding import GenderThresholds, chance_of_bot, type_is_sure
from profiler_bot_gender.levels import FirstLevel, TwoLevels, by_author
from profiler_bot_gender.timelines import Described, Training
from profiler_bot_gender.two_stage import NO_GENDER, answers
from profiler_bot_gender.weighing import BENCHMARK, HABITS, SCRIPTED, bot_ratio, gender_inputs

UNSURE_TYPE = "too little evidence to tell a bot from a person"
UNSURE_GENDER = "too little evidence to tell their gender"
NO_WORDS = "gender cannot be told in their language"
MOST_RHYTHM = 2.0  # In log-odds. People use schedulers too, and some files' times are made up.


class Stack(TwoLevels, version=1, fields="trees_ ngrams_ bots_ wordless_bots_ rhythm_ female_ thresholds_"):
    """Scores for accounts from anywhere, and beside them labels for accounts like those of the training corpus.

    Attributes:
        trees_, bots_, wordless_bots_: For each kind of bot that training had, its trees and the stage that gives the
            log of its likelihood ratio against people: in the languages that were learned, and in others. A forest
            follows the trees.
        rhythm_: The same ratio from posting times, if bots and people in training both had them.
    """

    abstains = True
    trees_: list[Trees]
    ngrams_: list[Linear]
    bots_: list[Linear]
    wordless_bots_: list[Linear]
    rhythm_: Linear | None
    female_: dict[str, Linear]
    thresholds_: dict[str, GenderThresholds]

    def fit(self, training: Training, truth: pd.DataFrame) -> Self:
        """Fit the first level, and weigh it by its scores on accounts that it did not see."""
        from profiler_bot_gender.fitting import fit_stack

        fit_stack(self, training, truth)
        return self

    def members(self, lang: str) -> tuple[list[Trees], list[Linear]]:
        """The trees and the n-gram models, which all languages share."""
        return self.trees_, self.ngrams_

    def rhythm_credit(self, described: Described) -> pd.DataFrame:
        """What each measure of posting times adds to the log-odds of a bot."""
        if self.rhythm_ is None:
            return super().rhythm_credit(described)
        credit = described.rhythm.fillna(0) * self.rhythm_.weights[:, 0]
        return credit.mul(MOST_RHYTHM / np.maximum(credit.sum(axis=1).abs(), MOST_RHYTHM), axis=0)

    def _bot(self, described: Described, first: FirstLevel, kind: int) -> Array:
        posts, habits = described.documents.sizes, np.column_stack([described.statistics[name] for name in HABITS])
        by_form = partial(bot_ratio, self.wordless_bots_, kind, first.trees, None, posts, habits)
        if described.wordless:
            return by_form() + self._timing(described)
        # Scripts' n-grams were learned from tweets, and take any other writing for a script's. The trees carry over.
        beyond = described.beyond_tweets
        most = np.where(beyond, by_form(), np.inf) if kind == SCRIPTED and beyond.any() else np.inf
        return bot_ratio(self.bots_, kind, first.trees, first.ngrams, posts, habits, most) + self._timing(described)

    def _timing(self, described: Described) -> Array | float:
        if self.rhythm_ is None:
            return 0.0
        return np.nan_to_num(self.rhythm_(described.rhythm.to_numpy())[:, 0]).clip(-MOST_RHYTHM, MOST_RHYTHM)

    def second_level(self, described: Described, first: FirstLevel) -> tuple[Array, Array]:
        """For each document, the log-odds of a bot under equal priors, and of a woman if it is no bot."""
        lang, documents = described.lang, described.documents
        amounts = documents.sizes, documents.reposts().sizes, described.tokens
        female = self.female_[lang](gender_inputs(first.ngrams, first.cues, self.leanings_[lang], *amounts))[:, 0]
        return self._bot(described, first, SCRIPTED), female

    def _measure(self, described: Described) -> Array:
        first = self.first_level(described)
        as_trained = self._bot(described, first, BENCHMARK)
        margins = self.thresholds_[described.lang].margins(described.documents.sizes)
        wordless = np.full(len(as_trained), described.wordless)
        amounts = described.documents.sizes, described.tokens
        return np.column_stack([*amounts, *self.second_level(described, first), as_trained, *margins, wordless])

    def predict(self, languages: list[Described], bot_share: float = BOT_SHARE) -> pd.DataFrame:
        """Both targets with their scores, where `bot_share` of all accounts are bots, and which labels to leave open.

        The pieces of a long timeline are averaged as log-odds.
        """
        if not 0 < bot_share < 1:
            raise ProfilerError(f"The option 'bot_share' takes a share between 0 and 1, such as 0.1, not {bot_share}.")
        sums, pieces = by_author(languages, [self._measure(described) for described in languages])
        (posts, tokens), (ratio, female, as_trained, above, below, wordless) = sums[:2], sums[2:] / pieces
        # Training's people seldom post only "ok", and some of its bots do. That is too little to hold against anyone.
        read = np.minimum(1, np.maximum(tokens / MIN_TOKENS, posts / ENOUGH_POSTS))
        bot = chance_of_bot(np.minimum(ratio, ratio * read), bot_share)
        columns, worded = answers(bot, np.where(wordless, np.nan, sigmoid(female))), wordless == 0
        human, sure = columns[TYPE.name] == "human", type_is_sure(bot, posts)
        doubts = {
            UNSURE_TYPE: ~sure,
            NO_WORDS: human & ~worded,
            NO_GENDER: human & (tokens < MIN_TOKENS),
            UNSURE_GENDER: human & (female < above) & (female > -below),
        }
        reasons = np.array([*doubts, None])[np.argmax([*doubts.values(), np.ones_like(sure)], axis=0)]
        columns[GENDER.name] = np.where(human & ~worded, np.array(None), columns[GENDER.name])
        columns |= {"reason": reasons, "withheld": np.where(sure, GENDER.name, np.array(None))}
        columns |= {"undecided": reasons != NO_WORDS}
        benchmark = answers(sigmoid(as_trained), sigmoid(female))
        return pd.DataFrame(columns | {f"as_trained:{name}": values for name, values in benchmark.items()})
