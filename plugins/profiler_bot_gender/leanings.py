"""How far an author's use of the word lists leans to women or to men."""

import numpy as np
import pandas as pd

from profiler import Array, Portable, Scaler

SMOOTHING_POSTS = 10  # A cue's rate starts from the usual one, with the weight of this many posts.
SELF_REFERENCES = ["self_female", "self_male", "agreement_female", "agreement_male"]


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


def gender_cues(cues: pd.DataFrame, leanings: Leanings) -> pd.DataFrame:
    """What authors say of themselves, and then each list's leaning. Female is positive."""
    return pd.concat([np.log1p(cues[SELF_REFERENCES]) * [1, -1, 1, -1], leanings(cues)], axis=1)


def split_cues(cues: Array, leanings: Leanings) -> tuple[Array, Array, Array]:
    """The columns of `gender_cues` for self-references, for lists in own posts, and for lists in reposts."""
    said, lists = np.split(cues, [len(SELF_REFERENCES)], axis=1)
    reposted = np.array([name.startswith("reposted") for name in leanings.names])
    return said, lists[:, ~reposted], lists[:, reposted]
