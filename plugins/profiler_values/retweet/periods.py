"""Split pairs into a training period and a test period. Importing this loads no numerical library."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import profiler
from profiler import ProfilerError

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger("profiler.retweet")


@dataclass(frozen=True)
class Periods:
    """Tests on the last `test_share` of root posts, or those from `start`, and on the candidates known before them."""

    split: str = "time"
    test_share: float = 0.3
    start: str | None = None

    def __call__(self, examples: profiler.Examples, truth: pd.DataFrame) -> Iterator[profiler.Fold]:
        import numpy as np
        import pandas as pd

        from profiler_values.retweet.reposts import linked_reposts

        if not 0 < self.test_share < 1:
            raise ProfilerError(f"test_share must be between 0 and 1, not {self.test_share}.")
        if self.split == "random" and not self.start:
            order, size = np.random.default_rng(0).permutation(len(truth)), round(len(truth) * self.test_share)
            yield np.sort(order[size:]), np.sort(order[:size])
            return
        history = examples.history
        stream = history.stream
        roots = stream.places[~stream.is_repost[stream.places]]
        cut = np.nanquantile(stream.times[roots], 1 - self.test_share, method="higher")
        cut = profiler.moment(self.start).timestamp() if self.start else cut
        tested = (history.moments >= cut) & (truth["candidate_since"].to_numpy() < cut)
        reposts = int((stream.times[stream.shared(linked_reposts)["root"]] >= cut).sum())
        covered = int((truth["retweet"][tested] == "yes").sum())
        moment = pd.Timestamp(cut, unit="s", tz="UTC")
        logger.info(
            f"From {moment:%Y-%m-%d %H:%M} there are {tested.sum():,} test pairs. They cover {covered:,} of the "
            f"{reposts:,} reposts of that period's posts ({covered / max(reposts, 1):.0%})."
        )
        yield np.flatnonzero(history.moments < cut), np.flatnonzero(tested), moment
