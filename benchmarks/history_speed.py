"""Time the as-of features of `cascade` on invented streams of growing size, with reposts and a follow graph."""

import argparse
import time

import numpy as np
import pandas as pd

import profiler
from profiler_cascade.network import network
from profiler_cascade.sizes import Sizing
from profiler_cascade.standing import in_context

POSTS_EACH, FOLLOWS_EACH, REPOSTS, WORDS = 50, 40, 0.4, 25


def invented(size: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Activity, popularity and the sizes of cascades all have long tails."""
    random, accounts = np.random.default_rng(0), size // POSTS_EACH

    def skewed(number: int, among: int) -> np.ndarray:
        return (among * random.random(number) ** 3).astype(int)

    is_repost = np.append(False, random.random(size - 1) < REPOSTS)
    roots = np.flatnonzero(~is_repost)
    latest = np.searchsorted(roots, np.arange(size), "right") - 1
    reposted = roots[latest >> (bits := random.geometric(0.4, size) - 1) << bits]
    texts = np.array([" ".join(f"w{word}" for word in skewed(WORDS, 20_000)) for _ in range(10_000)], object)
    posts = pd.DataFrame(
        {
            "post_id": np.char.add("p", np.arange(size).astype(str)),
            "author_id": np.char.add("u", skewed(size, accounts).astype(str)),
            "created_at": pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta(np.arange(size) * 5, "s"),
            "text": texts[random.integers(len(texts), size=size)],
            "repost_of_id": np.where(is_repost, np.char.add("p", reposted.astype(str)), None),
            "lang": "en",
        }
    )
    ends = {
        "follower_id": np.repeat(np.arange(accounts), FOLLOWS_EACH),
        "followee_id": skewed(accounts * FOLLOWS_EACH, accounts),
    }
    return profiler.read(posts).posts, "u" + pd.DataFrame(ends).drop_duplicates().astype("str")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--posts", type=int, nargs="+", default=[10_000, 250_000, 500_000, 1_000_000, 2_000_000])
for size in parser.parse_args().posts:
    posts, follows = invented(size)
    took = {}
    for features in (network, in_context):
        start = time.perf_counter()
        features(profiler.Stream(posts, None, follows), Sizing("events"))
        took[features.__name__] = f"{time.perf_counter() - start:.1f} s"
    print(f"{size:,} posts: {took}", flush=True)
