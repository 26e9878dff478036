"""Time reading invented v1.1 JSON Lines into a table, beside a `json.loads` loop and the fast JSON readers."""

import argparse
import json
import random
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from timing import median, timed

SAMPLE = Path(__file__).parents[1] / "tests/data/formats/v1_stream.jsonl"
LOOP = """
import sys, pandas as pd
from json import loads
rows = []
for line in open(sys.argv[1], "rb"):
    tweet = loads(line)
    shown, user = tweet.get("retweeted_status", tweet), tweet["user"]
    text = shown.get("extended_tweet", shown).get("full_text") or shown["text"]
    rows.append((tweet["id_str"], user["id_str"], user["screen_name"], tweet["created_at"], text, tweet["lang"],
                 shown["id_str"], tweet["in_reply_to_status_id_str"], user["followers_count"], tweet["retweet_count"]))
table = pd.DataFrame(rows)
"""
TIMES = 'table[3] = pd.to_datetime(table[3], format="%a %b %d %H:%M:%S %z %Y")'
READERS = {
    "profiler.read": "import sys, profiler; profiler.read(sys.argv[1])",
    "json.loads loop": LOOP + TIMES,
    "json.loads loop, times left as text": LOOP,
    "pyarrow.json, raw columns": "import sys, pyarrow.json; pyarrow.json.read_json(sys.argv[1])",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--megabytes", type=int, default=1000)
size = parser.parse_args().megabytes * 10**6

with tempfile.TemporaryDirectory() as folder:
    path, rng, count = Path(folder, "tweets.jsonl"), random.Random(0), 0
    tweets = [json.loads(line) for line in SAMPLE.read_text().splitlines()]
    with path.open("w") as file:
        while size > 0:
            tweet, user, count = rng.choice(tweets), rng.randrange(50_000), count + 1
            tweet["id_str"] = str(1625423379841851395 + 4097 * count)
            tweet["created_at"] = f"{datetime.fromtimestamp(1676366107 + count, UTC):%a %b %d %H:%M:%S %z %Y}"
            tweet["user"] |= {"id_str": str(user + 1), "screen_name": f"user{user}"}
            size -= file.write(json.dumps(tweet, separators=(",", ":")) + "\n")
    print(f"{count:,} tweets")
    rounds = [{name: timed(sys.executable, "-c", code, path) for name, code in READERS.items()} for _ in range(5)]
    costs = {name: median(each[name] for each in rounds) for name in READERS}
    for name, cost in costs.items():
        print(f"{name}: {cost}; {cost.seconds / costs['profiler.read'].seconds:.1f} times profiler's time")
