"""Fit the weights that `standing` starts from, which serve it until a stream has taught it better."""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

import profiler
from profiler_cascade.size_distribution import PRIOR
from profiler_cascade.sizes import Sizing, sizes_at
from profiler_cascade.standing import BLANK, standing

POSTS_EACH = 1000


def fitted_prior(streams: list[profiler.Stream]) -> dict[str, float]:
    """Each stream counts the same, and only through how its posts differ from each other."""
    tables = []
    for stream in streams:
        sizing = Sizing().on(stream)
        table = standing(stream, sizing).drop(columns=BLANK)
        table = table.assign(above=np.log1p(sizes_at(stream, sizing)[table.index]) - table["level"]).dropna()
        tables.append((table - table.mean()).assign(weight=POSTS_EACH / len(table)))
    table = pd.concat(tables)
    above, weights = table.pop("above"), table.pop("weight")
    scale = table.std() + 0.05
    return (Ridge(150.0).fit(table / scale, above, weights).coef_ / scale).astype(float).round(4).to_dict()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streams", type=Path, nargs="+")
    streams = [profiler.read(path).stream for path in parser.parse_args().streams]
    PRIOR.write_text(json.dumps(fitted_prior(streams), indent=1) + "\n")
