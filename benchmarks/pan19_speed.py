"""Time `train` and `run` on PAN 2019 beside the yardstick, as whole processes, and score both on the dev split."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from timing import PROFILER, Cost, median, shared_peak, timed

PARSE = """
import glob, sys
from lxml import etree
for path in glob.glob(glob.escape(sys.argv[1]) + "/*/*.xml"):
    [post.text for post in etree.parse(path).iter("document")]
"""

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "corpus", type=Path, help="The folder with en/ and es/, each with truth-train.txt and truth-dev.txt."
)
parser.add_argument("--yardstick", type=Path, default=Path(__file__).with_name("yardstick.py"))
arguments = parser.parse_args()
corpus, yardstick = arguments.corpus, [sys.executable, arguments.yardstick]


def cold(run: list[str | Path], folder: Path) -> Cost:
    """On one core, with no compiled code, and with the corpus out of the system's file cache."""
    for path in corpus.glob("*/*.xml"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return timed(*run, folder / "out", one_core=True, NUMBA_CACHE_DIR=str(folder / "compiled"))


with tempfile.TemporaryDirectory() as folder:
    work = Path(folder)
    train = [*PROFILER, "train", "-i", corpus, "--truth", "truth-train.txt", "-o", work / "ours.model"]
    run = [*PROFILER, "run", "-i", corpus, "--model", work / "ours.model", "-o"]
    their_train = timed(*yardstick, "train", corpus, work / "theirs.model", "truth-train.txt")
    their_run = timed(*yardstick, "run", corpus, work / "theirs.model", work / "theirs")
    rows = {
        "train": (their_train, median(timed(*train) for _ in range(3))),
        "run": (their_run, median(timed(*run, work / f"ours{i}") for i in range(5))),
        "only parsing the XML": (their_run, median(timed(sys.executable, "-c", PARSE, corpus) for _ in range(5))),
    }
    if sys.platform == "linux":
        rows["run, one core"] = their_run, median(timed(*run, work / f"one{i}", one_core=True) for i in range(3))
        rows["run, one core, cold caches"] = their_run, median(cold(run, work / f"cold{i}") for i in range(3))
        print(f"run, all its processes together: {shared_peak(*run, work / 'all'):,.0f} MB")
    for name, (theirs, ours) in rows.items():
        print(f"{name}: {ours}; yardstick {theirs}; {theirs.seconds / ours.seconds:.1f}x")

    import profiler  # Not before, since a child's peak memory starts from its parent's.

    for name in ("theirs", "ours0"):
        scores = profiler.evaluate(work / name, corpus, truth_name="truth-dev.txt")
        print(name, scores.metrics["value"].filter(regex="^e._.+_accuracy").round(4).to_dict())
