"""Time every command and its Python call on tiny, usual and ten-times inputs, and start-up."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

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
CORNERS = """
import sys, pandas as pd, pathlib
one, dated, labelled = (pd.read_csv(path, dtype=str) for path in (sys.argv[1], *sys.argv[3:5]))
(accounts := pathlib.Path(sys.argv[2], "accounts")).mkdir()
for author, posts in one.groupby("author_id"):
    posts.to_csv(accounts / f"{author}.csv", index=False)
spelled = pd.to_datetime(dated["created_at"]).dt.strftime("%B %d, %Y %I:%M:%S %p")
dated.assign(created_at=spelled).to_csv(accounts.with_name("months.csv"), index=False)
classes = labelled.assign(team="c" + labelled["author_id"].str[-2:]).drop(columns="author_id")
classes.to_csv(accounts.with_name("classes.csv"), index=False)
"""

SIZES = (100, 20_000, 200_000)


def jobs(posts: Path, folder: Path) -> dict[str, tuple[tuple[str | Path, ...], Callable[[Any], object]]]:
    """Each job on a dump, in an order in which they can run: its command, and its call of the package."""
    out, model, run, results = (folder / name for name in ("out", "model", "own", f"results-{posts.stem}"))
    given, flags, own = ("-i", posts), ("--target", "team", "--unit", "author"), {"target": "team", "unit": "author"}
    page, table, found = folder / "page.html", folder / "table.csv", folder / "found"
    studies = {"moods": {}, "trend": {"measure": "affect"}, "prevalence": {"measure": "type"}, "contrast": {}}
    return {
        "run": (("run", *given, "-o", out), lambda api: api.run(posts, out)),
        "validate": (("validate", "-i", out, "--input", posts), lambda api: api.validate(out, posts)),
        "run --explain": (
            ("run", *given, "--task", "bot-gender", "--explain", "-o", found),
            lambda api: api.run(posts, found, task="bot-gender", explain=True),
        ),
        "train": (("train", *given, *flags, "-o", model), lambda api: api.train(posts, model, **own)),
        "run --model": (("run", *given, "--model", model, "-o", run), lambda api: api.run(posts, run, model=model)),
        "evaluate": (("evaluate", "-i", run, "--truth", posts), lambda api: api.evaluate(run, posts)),
        "inspect": (("inspect", model, *given, "-o", found), lambda api: api.inspect(model, posts, found)),
        "compare": (
            ("compare", *given, *flags, "--system", "default", "-o", results),
            lambda api: api.compare(posts, results, system="default", **own),
        ),
        "leaderboard": (("leaderboard", results, "-o", page), lambda api: api.leaderboard(results, page)),
        "features": (("features", *given, "-o", table), lambda api: api.features(posts, table)),
        "convert": (("convert", *given, "-o", table), lambda api: api.convert(posts, table)),
        **{
            f"analyze {name}": (
                ("analyze", name, *given, "--by", "team", "-o", found, *(f"--set={k}={v}" for k, v in options.items())),
                lambda api, name=name, options=options: api.analyze(name, posts, found, by="team", settings=options),
            )
            for name, options in studies.items()
        },
        "report": (("report", *given, "-o", page), lambda api: api.report(posts, page)),
    }


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("pan", type=Path, help="One language's folder of PAN XML, to draw posts from.")
parser.add_argument("--only", nargs="+", default=["start", "commands", "corners", "large", "shapes", "report", "calls"])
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
        }
        rounds = [[timed(*command) for command in starts.values()] for _ in range(7)]
        for title, costs in zip(starts, zip(*rounds, strict=True), strict=True):
            print(f"{title}: {median(costs)}", flush=True)
    for posts in SIZES if "commands" in arguments.only else ():
        for title, (command, _) in jobs(dump(posts), folder).items():
            print(f"{title}, {posts:,} posts: {timed(*PROFILER, *command)}", flush=True)
    if "corners" in arguments.only:
        one, many = dump(10_000, 2000), folder / "accounts"
        timed(sys.executable, "-c", CORNERS, one, folder, dump(200_000), dump(20_000))
        own = ("--unit", "post", "--target", "team")
        compare = (*PROFILER, "compare", "-i", dump(20_000), *own)
        for title, command in {
            "convert, one file": ("convert", "-i", one, "-o", folder / "posts.parquet"),
            "convert, a file for each of 2,000 accounts": ("convert", "-i", many, "-o", folder / "posts.parquet"),
            "convert, ISO dates": ("convert", "-i", dump(200_000), "-o", folder / "posts.parquet"),
            "convert, month names": ("convert", "-i", folder / "months.csv", "-o", folder / "posts.parquet"),
        }.items():
            print(f"{title}: {median(timed(*PROFILER, *command) for _ in range(3))}", flush=True)
        cost = timed(*PROFILER, "train", "-i", folder / "classes.csv", *own, "-o", model := folder / "classes.model")
        print(f"train, 100 classes: {cost}; the model has {model.stat().st_size / 1e6:.1f} MB", flush=True)
        print(f"compare on one core: {timed(*compare, one_core=True)}; on all: {timed(*compare)}", flush=True)
    for posts in (500_000, 5_000_000) if "large" in arguments.only else ():
        print(f"run, {posts:,} posts: {timed(*PROFILER, 'run', '-i', dump(posts), '-o', out, *both)}", flush=True)
    for authors in (1, 1_000_000) if "shapes" in arguments.only else ():
        cost = timed(*PROFILER, "run", "-i", dump(1_000_000, authors), "-o", out, *both)
        print(f"run, a million posts by {authors:,}: {cost}", flush=True)
    if "report" in arguments.only:
        cost = timed(*PROFILER, "report", "-i", dump(1_000_000, 270_000), "-o", page := Path("build/million.html"))
        print(f"report, a million posts: {cost}; {page} has {page.stat().st_size / 1e6:.1f} MB")
    if "calls" in arguments.only:
        import profiler  # Last, since a child's peak memory starts from its parent's.

        for posts in (101, *SIZES):  # The first pays for the imports.
            for title, (_, call) in jobs(dump(posts), folder).items():
                start = time.perf_counter()
                call(profiler)
                print(f"{title} in Python, {posts:,} posts: {time.perf_counter() - start:.2f} s", flush=True)
