"""The features of the systems that predict a distribution of sizes: which numbers each takes, and their names."""

import re
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from profiler import Array, Examples, History, Portable, Stream
from profiler_cascade.early import SEEN, first_reposts
from profiler_cascade.network import followers_of
from profiler_cascade.sizes import Sizing
from profiler_cascade.standing import BLANK, in_context, levels_of, standing

USUAL_POSTS = 10_000  # The latest posts, which say what timing is usual.
# The numbers that depend on just when a post is sent.
_TIMING = (
    "^(?:everyone_|posts_(?!168h)|gap|thread|soon|on_the_minute|hour_|weekend|same_hours|same_scheduled)"
    "|_(?:1h|now|hour|day)$"
)

_PLAIN_NAMES = {
    "the author's usual reposts": "level|overall|ever|stranger_level|online_author",
    "the author's reposts lately": "week|day",
    "how much the author's reposts vary": "spread",
    "how many of the author's posts are known": "known|stranger|online_doubt",
    "followers": ".*followers",
    "is a reply": "form_0",
    "links": "form_[15]",
    "length": "form_[28]",
    "mentions": "form_3",
    "hashtags": "form_4",
    "emoji": "form_6",
    "is a quote": "form_14",
    "capitals, numbers and punctuation": "form_.*",
    "how much the author has just posted": "posts_.*|gap.*|thread|soon|previous_.*",
    "how much everyone has just posted": "everyone_.*",
    "time of posting": "hour_.*|weekend|on_the_minute",
    "how the author's similar posts did": "same_.*|online_own",
    "how everyone's similar posts did": "online_.*",
    "how often others repost or mention the author": "reposted.*|mentioned.*",
    "how much the author reposts": "reposting",
    "how active the mentioned accounts are": "named_.*",
    "how common its words are just now": "trend_.*",
    "topic": "meaning_.*",
    "reposts in the first minutes": "early.*",
}


@dataclass(frozen=True, eq=False)
class PostFeatures:
    """Each post's named numbers, the reposts `seen` in its first minutes, and a way to its words."""

    numbers: pd.DataFrame
    seen: Array
    history: History
    sizing: Sizing

    @property
    def level(self) -> Array:
        """The usual log size of the author's posts."""
        return self.numbers["level"].to_numpy(float)

    @property
    def spread(self) -> Array:
        """How far their log sizes stray."""
        return self.numbers["spread"].to_numpy(float).clip(0.3)

    def to_come(self, reposts: Array | pd.Series) -> Array:
        """From final sizes to what is predicted: the logarithm of the reposts that were not yet seen."""
        return np.log1p((np.asarray(reposts, float) - self.seen).clip(0))


class AuthorMean(Portable, version=1, fields="sizing usual_"):
    """Only the mean log size of the author's known posts.

    It keeps to the kind of sizes that it was trained on, events or counts, where it can.
    """

    def __init__(self, sizes: str, lag: float, edges: str, graph: bool, followers: bool) -> None:
        self.sizing = asdict(Sizing(sizes, lag, edges, graph, followers))

    def fit(self, examples: Examples, y: pd.DataFrame) -> Self:
        """Settle where sizes come from, and learn the level to take where there is no history at all."""
        self.usual_ = float(np.log1p(y["reposts"]).mean())
        self.sizing = asdict(Sizing(**self.sizing).on(examples.history.stream))
        return self

    def table(self, stream: Stream, sizing: Sizing) -> pd.DataFrame:
        """The numbers of every root post: that mean as the level, and the same spread for all."""
        return stream.shared(levels_of, sizing)[["ever", BLANK]].set_axis(["level", BLANK], axis=1).assign(spread=1.0)

    def transform(self, examples: Examples) -> PostFeatures:
        """The features of each post."""
        history = examples.history
        sizing = Sizing(**self.sizing).on(history.stream)
        numbers = self.table(history.stream, sizing).reindex(history.rows, fill_value=0)
        blank = numbers.pop(BLANK) > 0
        numbers.loc[blank, numbers.columns.isin(["level", "stranger_level"])] = np.float32(self.usual_)
        seen = numbers.pop(SEEN).to_numpy(float) if SEEN in numbers else np.zeros(len(numbers))
        return PostFeatures(numbers, seen, history, sizing)

    def numbers(self, examples: Examples, features: PostFeatures) -> pd.DataFrame:
        """The numbers under plain names, for explanations."""
        return features.numbers.rename(columns=_plain_name)

    def with_numbers(self, features: PostFeatures, values: Array) -> PostFeatures:
        """The same posts with other numbers."""
        return replace(features, numbers=pd.DataFrame(values, columns=features.numbers.columns))


def _plain_name(column: str) -> str:
    return next(name for name, pattern in _PLAIN_NAMES.items() if re.fullmatch(pattern, column))


class Standing(AuthorMean, version=2, fields="observe context timing_"):
    """All of the numbers, with those of the reposts in the first `observe` minutes."""

    def __init__(self, sizes: str, lag: float, edges: str, graph: bool, followers: bool, observe: float) -> None:
        super().__init__(sizes, lag, edges, graph, followers)
        self.observe, self.context = observe, True

    @classmethod
    def upgrade(cls, version: int, fields: dict[str, Any]) -> dict[str, Any]:
        """Version 1 had only the numbers of `standing`."""
        return fields | {"observe": 0, "context": False, "timing_": {}}

    def table(self, stream: Stream, sizing: Sizing) -> pd.DataFrame:
        """The numbers of every root post."""
        numbers = stream.shared(in_context if self.context else standing, sizing)
        return numbers.join(stream.shared(first_reposts, sizing, self.observe)) if self.observe else numbers

    def fit(self, examples: Examples, y: pd.DataFrame) -> Self:
        """Also learn the usual timing of a post."""
        super().fit(examples, y)
        history = examples.history
        timing = self.table(history.stream, Sizing(**self.sizing)).filter(regex=_TIMING)
        self.timing_ = timing.loc[np.sort(history.rows)[-USUAL_POSTS:]].median().astype(float).to_dict()
        return self

    def transform(self, examples: Examples) -> PostFeatures:
        """A draft gets the usual timing, or it would seem to be the first post after a day of silence."""
        features = super().transform(examples)
        drafts = features.history.moments > np.fmax.reduce(features.history.stream.times, initial=0)
        if drafts.any():
            features.numbers.loc[drafts, list(self.timing_)] = np.array(list(self.timing_.values()), np.float32)
        return features


class Reach(Standing, version=1, fields=""):
    """Only the author's followers, and the reposts in the first `observe` minutes."""

    def table(self, stream: Stream, sizing: Sizing) -> pd.DataFrame:
        """The logarithms of both."""
        rows = np.flatnonzero(~stream.is_repost)
        numbers = pd.DataFrame({"followers": np.log1p(followers_of(stream, sizing, rows).clip(0)), BLANK: 0}, rows)
        if self.observe:
            return numbers.join(stream.shared(first_reposts, sizing, self.observe)[["early", SEEN]])
        return numbers
