"""Train the three shipped affect models."""

import argparse
from pathlib import Path

from affect_examples import affect_examples

import profiler
import profiler_affect

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--goemotions", type=Path, required=True, help="Its training split: text, and a column for each emotion."
)
parser.add_argument("--emobank", type=Path, required=True, help="Its training split, as teach.py extends it.")
parser.add_argument("--taught", type=Path, help="For emotion alone: GoEmotions as teach.py extends it.")
parser.add_argument("--tweets", type=Path, nargs="+", required=True, help="English corpora to mine.")
parser.add_argument("--only", choices=["emotion", "circumplex", "affect"], action="append")
arguments = parser.parse_args()
folder = Path(profiler_affect.__file__).parent

for task in arguments.only or ["emotion", "circumplex", "affect"]:  # The second builds on the first.
    data = {"emotion": arguments.taught or arguments.goemotions, "circumplex": arguments.emobank}.get(task)
    if data is None:
        data = affect_examples(arguments.goemotions, arguments.tweets)
    profiler.train(data, folder / f"{task}.model", task=task)
