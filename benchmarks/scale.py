"""Time every command and its Python call on tiny, usual and ten-times inputs, and start-up."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from timing import PROFILER, median, timed

# Real posts under new authors and ids, in order of time, as a large dump would have them.
PREPARE = """
import sys, numpy as np, pandas as pd, pyarrow as pa, pyarrow.csv, profiler
output, size, authors = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
posts = profiler.read(sys.argv[4]).posts.query("not is_repost").sort_values("author_id")
random, writer = np.random.default_rng(0), None
for start in range(0, size, 250_000):
    numbers = np.arange(start, min(start + 250_000, size))
    author = numbers % authors if authors >= size else random.integers(authors, size=len(numbers))
    text = posts["text"].take((author * 100 + random.integers(100, size=len(numbers))) % len(posts))
    times = np.datetime64("2024-01-01") + (numbers * (30 * 86400 / size)).astype("timedelta64[s]")
    columns = {"post_id": numbers + 10**15, "author_id": author + 10**8, "created_at": times, "text": pa.array(text)}
    table = pa.table(columns | {"lang": ["en"] * len(numbers), "team": np.array(["a", "b"])[author % 2]})
    writer = writer or pyarrow.csv.CSVWriter(output, table.schema)
    writer.write(table)
writer.close()
"""

SIZES = (100, 20_000, 200_000)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("pan", type=Path, help="One language's folder of PAN XML, to draw posts from.")
parser.add_argument("--only", nargs="+", default=["start", "commands", "large", "shapes", "report", "calls"])
parser.add_argument("--shrink", type=int, default=1, help="Divide the sizes of the dumps by this.")
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    out, both = folder / "out", ("--task", "bot-gender", "--task", "affect")

    def dump(posts: int, authors: int = 0) -> Path:
        posts = max(posts // arguments.shrink, 100)
        path, authors = folder / f"{posts}-{authors}.csv", authors or max(posts // 100, 10)
        if not path.exists():
            timed(sys.executable, "-c", PREPARE, path, str(posts), str(authors), arguments.pan)
        return path

    if "start" in arguments.only:
        (folder / "en").mkdir()
        for path in sorted(arguments.pan.glob("*.xml"))[:10]:
            (folder / "en" / path.name).write_bytes(path.read_bytes())
        starts = {
            "--help": [*PROFILER, "--help"],
            "import pandas": [sys.executable, "-c", "import pandas"],
            "run on ten authors": [*PROFILER, "run", "-i", folder / "en", "-o", folder / "ten"],
            "import pandas, sklearn.svm": [sys.executable, "-c", "import pandas, sklearn.svm"],
        }
        rounds = [[timed(*command) for command in starts.values()] for _ in range(7)]
        for title, costs in zip(starts, zip(*rounds, strict=True), strict=True):
            print(f"{title}: {median(costs)}", flush=True)
    for posts in SIZES if "commands" in arguments.only else ():
        own, given = ("--target", "team", "--unit", "author"), ("-i", dump(posts))
        for title, command in {
            "run": ("run", *given, "-o", out),
            "train": ("train", *given, *own, "-o", folder / "model"),
            "run --model": ("run", *given, "--model", folder / "model", "-o", folder / "own"),
            "evaluate": ("evaluate", "-i", folder / "own", "--truth", given[1]),
            "validate": ("validate", "-i", out, "--input", given[1]),
            "compare": ("compare", *given, *own, "--system", "linear", "-o", folder / f"results{posts}"),
            "leaderboard": ("leaderboard", folder / f"results{posts}", "-o", folder / "board.html"),
            "features": ("features", *given, "-o", folder / "features.csv"),
            "convert": ("convert", *given, "-o", folder / "posts.parquet"),
            "analyze moods": ("analyze", "moods", *given, "-o", folder / "moods"),
            "report": ("report", *given, "-o", folder / "report.html"),
        }.items():
            print(f"{title}, {posts:,} posts: {timed(*PROFILER, *command)}", flush=True)
    for posts in (500_000, 5_000_000) if "large" in arguments.only else ():
        print(f"run, {posts:,} posts: {timed(*PROFILER, 'run', '-i', dump(posts), '-o', out, *both)}", flush=True)
    for authors in (1, 1_000_000) if "shapes" in arguments.only else ():
        cost = timed(*PROFILER, "run", "-i", dump(1_000_000, authors), "-o", out, *both)
        print(f"run, a million posts by {authors:,}: {cost}", flush=True)
    if "report" in arguments.only:
        cost = timed(*PROFILER, "report", "-i", dump(1_000_000, 50_000), "-o", page := Path("build/million.html"))
        print(f"report, a million posts: {cost}; {page} has {page.stat().st_size / 1e6:.1f} MB")
    if "calls" in arguments.only:
        import profiler  # Last, since a child's peak memory starts from its parent's.

        own, model, run = {"target": "team", "unit": "author"}, folder / "model", folder / "own"
        calls = {
            "run": lambda path: profiler.run(path, out),
            "train": lambda path: profiler.train(path, model, **own),
            "run --model": lambda path: profiler.run(path, run, model=model),
            "evaluate": lambda path: profiler.evaluate(run, path),
            "validate": lambda path: profiler.validate(out, path),
            "compare": lambda path: profiler.compare(path, folder / path.stem, system="linear", **own),
            "leaderboard": lambda path: profiler.leaderboard(folder / path.stem, folder / "board.html"),
            "features": lambda path: profiler.features(path, folder / "features.csv"),
            "convert": lambda path: profiler.convert(path, folder / "posts.parquet"),
            "analyze moods": lambda path: profiler.analyze("moods", path, folder / "moods"),
            "report": lambda path: profiler.report(path, folder / "report.html"),
        }
        for posts in (101, *SIZES):  # The first pays for the imports.
            for title, call in calls.items():
                path, start = dump(posts), time.perf_counter()
                call(path)
                print(f"{title} in Python, {posts:,} posts: {time.perf_counter() - start:.2f} s", flush=True)
