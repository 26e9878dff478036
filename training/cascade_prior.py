"""Fit the weights that `standing` starts from, which serve it until a stream has taught it better."""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

import profiler
from profiler_cascade.early import SEEN, first_reposts
from profiler_cascade.size_distribution import PRIOR
from profiler_cascade.sizes import Sizing, sizes_at
from profiler_cascade.standing import BLANK, in_context

POSTS_EACH, PENALTY = 1000, 700.0
MOST_POSTS = 10_000  # The latest of a large stream are enough.
MINUTES = {"posted": [0], "observed": [5, 15, 60]}


def _examples(stream: profiler.Stream, minutes: float) -> pd.DataFrame:
    """Root posts' numbers, and how far their log size was `above` their level, as differences from the means."""
    sizing = Sizing().on(stream)
    table = stream.shared(in_context, sizing).drop(columns=BLANK).tail(MOST_POSTS)
    sizes = sizes_at(stream, sizing)[table.index]
    if minutes:
        table = table.join(first_reposts(stream, sizing, minutes))
        sizes = (sizes - table.pop(SEEN)).clip(0)
    table = table.assign(above=np.log1p(sizes) - table["level"]).dropna()
    return table - table.mean()


def _weights(tables: list[pd.DataFrame], posts_each: float) -> dict[str, float]:
    table = pd.concat(tables)
    above, weights = table.pop("above"), np.concatenate([np.full(len(each), posts_each / len(each)) for each in tables])
    scale = np.sqrt(np.average(table**2, axis=0, weights=weights)) + 0.05
    found = Ridge(PENALTY).fit(table / scale, above, weights).coef_ / scale
    return dict(zip(table, found.astype(float).round(4), strict=True))


def write_prior(streams: list[profiler.Stream], path: Path) -> None:
    """Fit to streams with repost events. Each counts the same, and only by how its posts differ."""
    priors = {
        name: _weights([_examples(stream, each) for stream in streams for each in minutes], POSTS_EACH / len(minutes))
        for name, minutes in MINUTES.items()
    }
    path.write_text(json.dumps(priors, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streams", type=Path, nargs="+")
    write_prior([profiler.read(path).stream for path in parser.parse_args().streams], PRIOR)
