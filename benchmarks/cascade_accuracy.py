"""Score `cascade` on the five streams with repost events, each with a prior that was fitted to the other four."""

import argparse
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import profiler
from profiler_cascade import size_distribution

sys.path.append(str(Path(__file__).parents[1] / "training"))
from cascade_prior import write_prior

CONFERENCES = ("bioc2020", "gi2018", "gi2019", "user_2020")
TEST_FROM = {"congress2020": "2020-11-08"}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="The folder that holds streams/.")
parser.add_argument("--systems", nargs="+", default=["standing", "log-linear", "author-mean", "daroczy"])
parser.add_argument("--observe", type=float, nargs="+", default=[0, 10])
parser.add_argument("--set", nargs="*", default=[], metavar="NAME=VALUE", help="Further options of the task.")
parser.add_argument("--only", nargs="+", help="Score only these streams.")
given = parser.parse_args()

corpora = {name: profiler.read(given.data / "streams/conferences" / f"{name}.parquet") for name in CONFERENCES}
corpora["congress2020"] = profiler.read(given.data / "streams/congress2020")
scores = {}
with tempfile.TemporaryDirectory() as folder, patch.object(size_distribution, "PRIOR", Path(folder) / "prior.json"):
    for name in given.only or corpora:
        write_prior([corpus.stream for other, corpus in corpora.items() if other != name], size_distribution.PRIOR)
        for minutes in given.observe:
            settings = {"cuts": "0,3", "observe": minutes} | dict(each.split("=") for each in given.set)
            systems = [each for each in given.systems if not minutes or each in ("standing", "log-linear")]
            for result in profiler.compare(
                corpora[name],
                task="cascade",
                system=systems,
                test_from=TEST_FROM.get(name),
                settings=settings,
                intervals=False,
            ):
                for metric in ("weighted_auc", "reposts_msle", "interval_coverage"):
                    scores[metric, minutes, result.system, name] = result.scores[metric]
print(pd.Series(scores).unstack().round(3).to_string())
