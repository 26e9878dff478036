"""Time `train` and `run` on PAN 2019 beside the yardstick and fastText, as whole processes, and score the dev split."""

import argparse
import os
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from timing import PROFILER, Cost, median, shared_peak, timed

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "corpus", type=Path, help="The folder with en/ and es/, each with truth-train.txt and truth-dev.txt."
)
parser.add_argument("--yardstick", type=Path, default=Path(__file__).with_name("yardstick.py"))
parser.add_argument("--peer", type=Path, default=Path(__file__).with_name("fasttext_peer.py"))
parser.add_argument("--rounds", type=int, default=5)
parser.add_argument("--without", nargs="+", default=[], choices=["fasttext", "cold"], help="What to leave out.")
arguments = parser.parse_args()
corpus, rounds = arguments.corpus, range(arguments.rounds)
yardstick, peer = ([sys.executable, script] for script in (arguments.yardstick, arguments.peer))
has_peer = "fasttext" not in arguments.without and find_spec("fasttext")


def evict(*folders: Path) -> None:
    """Take these folders' files out of the system's file cache."""
    os.sync()
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def as_in_tira(run: list[str | Path], output: Path) -> Cost:
    """On one core, with a submission's code for any processor, and the input and all libraries on the disk alone."""
    image = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(output.parent / "image")}
    timed(*run, output.with_name("warm"), **image)
    evict(corpus, output.parent / "image", *{Path(each) for each in sys.path if each})
    return timed(*run, output, one_core=True, **image)


with tempfile.TemporaryDirectory() as folder:
    work = Path(folder)
    train = [*PROFILER, "train", "-i", corpus, "--truth", "truth-train.txt", "-o", work / "ours.model"]
    run = [*PROFILER, "run", "-i", corpus, "-o"]
    their_train = timed(*yardstick, "train", corpus, work / "theirs.model", "truth-train.txt")
    our_train = median(timed(*train) for _ in rounds[:3])
    print(f"train: {our_train}; yardstick {their_train}; {their_train.seconds / our_train.seconds:.1f}x", flush=True)
    if has_peer:
        timed(*peer, "train", corpus, work / "peer")
    their_run = timed(*yardstick, "run", corpus, work / "theirs.model", work / "theirs")
    ways = {"run": lambda out: timed(*run, out)}
    if has_peer:
        ways["fastText"] = lambda out: timed(*peer, "run", corpus, work / "peer", out)
    ways["run, the first after installing"] = lambda out: timed(*run, out, NUMBA_CACHE_DIR=f"{out}-compiled")
    if sys.platform == "linux":
        ways["run, one core"] = lambda out: timed(*run, out, one_core=True)
    if sys.platform == "linux" and "cold" not in arguments.without:
        ways["run, one core, cold caches"] = lambda out: as_in_tira(run, out)
    costs = {name: median(way(work / f"{name}{i}") for i in rounds) for name, way in ways.items()}
    print(f"yardstick: {their_run}")
    for name, cost in costs.items():
        beside = f", {costs['fastText'].seconds / cost.seconds:.1f}x fastText" if has_peer else ""
        print(f"{name}: {cost}; {their_run.seconds / cost.seconds:.1f}x the yardstick{beside}")
    if sys.platform == "linux":
        print(f"run, all its processes together: {shared_peak(*run, work / 'all'):,.0f} MB")

    import profiler  # Not before, since a child's peak memory starts from its parent's.

    profiler.run(corpus, work / "ours", model=work / "ours.model")
    for name in ("theirs", "ours"):
        scores = profiler.evaluate(work / name, corpus, truth_name="truth-dev.txt")
        print(name, scores.metrics["value"].filter(regex="^e._.+_accuracy").round(4).to_dict())
