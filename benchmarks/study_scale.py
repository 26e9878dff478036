"""The time and memory of each study on a million posts, beside `run` of the models that it needs."""

import argparse
import resource
import sys
import tempfile
from pathlib import Path

from timing import PROFILER, timed

# Real posts under new authors and ids. It runs apart, since a child's peak memory starts from its parent's.
PREPARE = """
import sys, numpy as np, profiler
corpus, numbers = profiler.read(sys.argv[1]), np.arange(int(sys.argv[3]))
posts = corpus.posts[["author_id", "created_at", "text", "lang"]].assign(party=corpus.labels["party"])
posts = posts.take(numbers % len(posts))
authors = posts["author_id"] + "-" + (numbers // 50_000).astype(str)
posts.assign(post_id=numbers + 10**15, author_id=authors).to_parquet(sys.argv[2])
"""
STUDIES = {
    "affect": ["trend --by party --set measure=affect", "prevalence --by party --set measure=affect"],
    "bot-gender": ["contrast --by party --where type=human", "prevalence --by party --set measure=type"],
    "emotion bot-gender": ["trend --by party --where type=human --set measure=emotions --set every=day"],
    "": ["contrast --by party"],
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("dump", help="Posts with a column party.")
parser.add_argument("--posts", default="1000000")
parser.add_argument("--only", nargs="+", default=list(STUDIES))
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    dump = Path(folder, "posts.parquet")
    timed(sys.executable, "-c", PREPARE, arguments.dump, dump, arguments.posts)
    for task in arguments.only:
        for command in ["run --task " + " --task ".join(task.split())] * bool(task) + [
            f"analyze {each}" for each in STUDIES[task]
        ]:
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            cost = timed(*PROFILER, *command.split(), "-i", dump, "-o", Path(folder, "out"))
            seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            print(f"{command}: {seconds:.1f} CPU s, {cost}", flush=True)
