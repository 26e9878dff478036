"""Check `change` on real timelines: how often random dates give a finding, and whether a planted shift does."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import profiler
from profiler_affect import ANALYSES
from profiler_affect.change import change

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("dump", type=Path, help="Timelines with times.")
parser.add_argument("--trials", type=int, default=200)
parser.add_argument("--authors", type=int, default=85, help="In each trial. The paper has 85.")
arguments = parser.parse_args()
posts, random = profiler.read(arguments.dump).posts, np.random.default_rng(0)
spans = posts.groupby("author_id")["created_at"].agg(["min", "max", "size"]).query("size >= 50")
DEFAULTS = {
    option.name: option.default for analysis in ANALYSES if analysis.name == "change" for option in analysis.options
}


def trial(planted: bool) -> pd.DataFrame:
    """Authors, each with a random date. A planted shift saddens a tenth of the later posts."""
    chosen = spans.sample(arguments.authors, random_state=random)
    dates = (chosen["min"] + (chosen["max"] - chosen["min"]) * random.random(len(chosen))).rename("date").dt.floor("s")
    timelines = posts[posts["author_id"].isin(dates.index)]
    if planted:
        shifted = (timelines["created_at"] > timelines["author_id"].map(dates)) & (random.random(len(timelines)) < 0.1)
        timelines = timelines.assign(text=timelines["text"].mask(shifted, timelines["text"] + " I feel awful and sad."))
    with tempfile.TemporaryDirectory() as folder:
        dates.to_csv(Path(folder, "events.csv"))
        settings = DEFAULTS | {"events": str(Path(folder, "events.csv"))}
        return change(profiler.read(timelines), {}, date_order=None, **settings).tables["tests"].set_index("measure")


nulls = [trial(planted=False) for _ in range(arguments.trials)]
print(
    f"Random dates: some measure is significant in {sum(each['significant'].any() for each in nulls)} of {len(nulls)}"
)
plain = sum((each["p_plain"] * each["p_plain"].count() < 0.05).any() for each in nulls)
print(f"  with the plain paired test, also corrected: {plain}")
found = [trial(planted=True).loc["negative_affect", "significant"] for _ in range(arguments.trials // 5)]
print(f"Planted shift: found in {sum(found)} of {len(found)}")
