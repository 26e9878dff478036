"""The default system's classifier: trees and n-gram models for each kind of bot and for gender, calibrated."""

from typing import Self

import numpy as np
import pandas as pd

from profiler import Array, Linear, ProfilerError, Trees, sigmoid
from profiler_bot_gender import BOT_SHARE, GENDER, MIN_TOKENS, TYPE
from profiler_bot_gender.deciding import GenderThresholds, type_is_sure
from profiler_bot_gender.levels import FirstLevel, TwoLevels, by_author
from profiler_bot_gender.timelines import Described, Training
from profiler_bot_gender.two_stage import NO_GENDER, predictions
from profiler_bot_gender.weighing import BENCHMARK, GENERATED, HABITS, SCRIPTED, bot_inputs, gender_inputs

UNSURE_TYPE = "too little evidence to tell a bot from a person"
UNSURE_GENDER = "too little evidence to tell their gender"
NO_WORDS = "gender cannot be told in their language"
GENERATED_SHARE = 0.2  # Of bots, before any evidence.
BENCHMARK_GENERATED_SHARE = 0.002
MOST_RHYTHM = 2.0  # In log-odds. People use schedulers too, and some files' times are made up.


class Stack(TwoLevels, version=1, fields="trees_ ngrams_ bots_ wordless_bots_ rhythm_ female_ thresholds_"):
    """Scores for accounts from anywhere, and beside them labels for accounts like those of the training corpus.

    Attributes:
        trees_, bots_, wordless_bots_: For each kind of bot that training had, its trees and the stage that gives the
            log of its likelihood ratio against people: in the languages that were learned, and in others.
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

    def _bot(self, described: Described, first: FirstLevel, kind: int, generated_share: float) -> Array:
        """The log of the likelihood ratio of a bot that is of this kind, or else is generated."""
        stages, ngrams = (self.wordless_bots_, None) if described.wordless else (self.bots_, first.ngrams)
        amounts = described.documents.sizes, described.statistics[HABITS].to_numpy()

        def ratio(kind: int) -> Array:
            return stages[kind](bot_inputs(kind, first.trees, ngrams, *amounts))[:, 0]

        if len(stages) <= GENERATED:
            return ratio(kind)
        return np.logaddexp(ratio(kind) + np.log1p(-generated_share), ratio(GENERATED) + np.log(generated_share))

    def _timing(self, described: Described) -> Array | float:
        if self.rhythm_ is None:
            return 0.0
        return np.nan_to_num(self.rhythm_(described.rhythm.to_numpy())[:, 0]).clip(-MOST_RHYTHM, MOST_RHYTHM)

    def second_level(self, described: Described, first: FirstLevel) -> tuple[Array, Array]:
        """For each document, the log-odds of a bot under equal priors, and of a woman if it is no bot."""
        lang, amounts = described.lang, (described.documents.sizes, described.tokens)
        female = self.female_[lang](gender_inputs(first.ngrams, first.cues, self.leanings_[lang], *amounts))[:, 0]
        return self._bot(described, first, SCRIPTED, GENERATED_SHARE) + self._timing(described), female

    def _measure(self, described: Described) -> Array:
        first = self.first_level(described)
        as_trained = self._bot(described, first, BENCHMARK, BENCHMARK_GENERATED_SHARE) + self._timing(described)
        margins = self.thresholds_[described.lang].margins(described.amounts)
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
        bot = sigmoid(ratio + np.log(bot_share / (1 - bot_share)))
        table = predictions(bot, sigmoid(female))
        table.loc[wordless > 0, [f"{GENDER.name}:female", f"{GENDER.name}:male"]] = np.nan
        human, open_type = table[TYPE.name].eq("human").to_numpy(), ~type_is_sure(bot, posts)
        doubts = {
            UNSURE_TYPE: open_type,
            NO_WORDS: human & (wordless > 0),
            NO_GENDER: human & (tokens < MIN_TOKENS),
            UNSURE_GENDER: human & (female < above) & (female > -below),
        }
        table["reason"] = pd.Series(np.select(list(doubts.values()), list(doubts), ""), dtype="str").replace("", None)
        table["withheld"] = pd.Series(GENDER.name, table.index).mask(open_type)
        table["undecided"] = table["reason"] != NO_WORDS
        return table.join(predictions(sigmoid(as_trained), sigmoid(female)).add_prefix("as_trained:"))
