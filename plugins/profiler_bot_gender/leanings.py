"""How far an author's use of the word lists leans to women or to men."""

import numpy as np
import pandas as pd

from profiler import Array, Portable, Scaler

SMOOTHING_POSTS = 10  # A cue's rate starts from the usual one, with the weight of this many posts.
SELF_REFERENCES = ["self_female", "self_male", "agreement_female", "agreement_male"]


def _columns(cues: pd.DataFrame, names: list[str]) -> Array:
    """Several times faster than selecting in pandas, which matters for a small batch."""
    places = cues.columns.tolist()
    return cues.to_numpy()[:, [places.index(name) for name in names]]


class Leanings(Portable, version=2, fields="names usual scaler_"):
    """The rates of the word lists' cues, standardised within a language, and signed so that female is positive."""

    def __init__(self, cues: pd.DataFrame) -> None:
        self.names = list(cues.filter(regex="^(reposted_)?(fe)?male_"))
        self.usual = _columns(cues, self.names).sum(axis=0) / np.maximum(self._posts(cues).sum(axis=0), 1)
        rates = self._rates(cues)
        usual = (rates.mean(axis=0), rates.std(axis=0) + 0.005) if len(cues) else (self.usual, self.usual + 1)
        self.scaler_ = Scaler(*usual)

    def _posts(self, cues: pd.DataFrame) -> Array:
        return _columns(cues, ["reposts" if name.startswith("reposted") else "own" for name in self.names])

    def _rates(self, cues: pd.DataFrame) -> Array:
        return np.sqrt(
            (_columns(cues, self.names) + SMOOTHING_POSTS * self.usual) / (self._posts(cues) + SMOOTHING_POSTS)
        )

    def __call__(self, cues: pd.DataFrame) -> Array:
        signs = np.where(["female" in name for name in self.names], 1, -1)
        return self.scaler_(self._rates(cues)) * signs


def gender_cues(cues: pd.DataFrame, leanings: Leanings) -> pd.DataFrame:
    """What authors say of themselves, and then each list's leaning. Female is positive."""
    said = np.log1p(_columns(cues, SELF_REFERENCES)) * [1, -1, 1, -1]
    return pd.DataFrame(np.hstack([said, leanings(cues)]), columns=[*SELF_REFERENCES, *leanings.names])


def split_cues(cues: Array, leanings: Leanings) -> tuple[Array, Array, Array]:
    """The columns of `gender_cues` for self-references, for lists in own posts, and for lists in reposts."""
    said, lists = np.split(cues, [len(SELF_REFERENCES)], axis=1)
    reposted = np.array([name.startswith("reposted") for name in leanings.names])
    return said, lists[:, ~reposted], lists[:, reposted]
