"""Time `train` and `run` on PAN 2019 beside the yardstick, as whole processes, and score both on the dev split."""

import argparse
import sys
import tempfile
from pathlib import Path

from timing import PROFILER, median, timed

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "corpus", type=Path, help="The folder with en/ and es/, each with truth-train.txt and truth-dev.txt."
)
parser.add_argument("--yardstick", type=Path, default=Path(__file__).with_name("yardstick.py"))
arguments = parser.parse_args()
corpus, yardstick = arguments.corpus, [sys.executable, arguments.yardstick]

with tempfile.TemporaryDirectory() as folder:
    work = Path(folder)
    train = [*PROFILER, "train", "-i", corpus, "--truth", "truth-train.txt", "-o", work / "ours.model"]
    run = [*PROFILER, "run", "-i", corpus, "--model", work / "ours.model", "-o"]
    their_train = timed(*yardstick, "train", corpus, work / "theirs.model", "truth-train.txt")
    their_run = timed(*yardstick, "run", corpus, work / "theirs.model", work / "theirs")
    rows = {
        "train": (their_train, median(timed(*train) for _ in range(3))),
        "run": (their_run, median(timed(*run, work / f"ours{i}") for i in range(5))),
        "run, cold cache": (their_run, timed(*run, work / "cold", NUMBA_CACHE_DIR=str(work / "cache"))),
    }
    if sys.platform == "linux":
        rows["run, one core"] = their_run, median(timed(*run, work / f"one{i}", one_core=True) for i in range(3))
    for name, (theirs, ours) in rows.items():
        print(f"{name}: yardstick {theirs}; profiler {ours}; {theirs.seconds / ours.seconds:.1f}x")

    import profiler  # Not before, since a child's peak memory starts from its parent's.

    for name in ("theirs", "ours0"):
        scores = profiler.evaluate(work / name, corpus, truth_name="truth-dev.txt")
        print(name, scores.metrics["value"].filter(regex="^e._.+_accuracy").round(4).to_dict())
