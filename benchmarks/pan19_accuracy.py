"""Train on PAN 2019's training split. Score its dev split whole, cut short, without reposts and in other formats."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import profiler

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "corpus", type=Path, help="The folder with en/ and es/, each with truth-train.txt and truth-dev.txt."
)
parser.add_argument(
    "--humans", type=Path, help="A dump of accounts that people run, to count how many are not called human."
)
arguments = parser.parse_args()


def calibration_error(confidence: pd.Series, right: pd.Series) -> float:
    """The expected calibration error, over ten bins of the predicted label's probability."""
    bins = np.minimum(confidence * 10, 9).astype(int)
    return (confidence - right).groupby(bins).sum().abs().sum() / len(confidence)


def measure(posts: pd.DataFrame) -> dict[str, float]:
    found = profiler.run(posts, model=model)["bot-gender"].set_index("author_id").reindex(truth.index)
    row = {"answered": found["type"].notna().mean()}
    for target in ("type", "gender"):
        answered = found[found[target].notna()]
        right = answered[target] == truth[target][answered.index]
        confidence = answered.apply(lambda each, target=target: each[f"{target}:{each[target]}"], axis=1)
        row |= {f"{lang} {target}": each.mean() for lang, each in right.groupby(truth["lang"])}
        row[f"{target} ECE"] = calibration_error(confidence, right)
    return row


def as_v1(post: dict[str, str]) -> str:
    tweet = {
        "id_str": post["post_id"],
        "full_text": post["text"],
        "lang": post["lang"],
        "user": {"id_str": post["author_id"]},
    }
    return json.dumps(tweet)


model = profiler.train(arguments.corpus, truth="truth-train.txt")
lines = [
    (path.parent.name, *line.split(":::"))
    for path in arguments.corpus.glob("*/truth-dev.txt")
    for line in path.read_text().split()
]
truth = pd.DataFrame(lines, columns=["lang", "id", "type", "gender"])
truth = truth.set_index(truth["lang"] + truth["id"])
posts = profiler.read(arguments.corpus).posts
posts = posts.assign(author_id=posts["lang"] + posts["author_id"]).query("author_id in @truth.index")
rows = {f"first {size} posts": measure(posts.groupby("author_id").head(size)) for size in (100, 25, 10, 5)}
own = posts[~posts["is_repost"]]
rows |= {"reposts removed": measure(own), "no reposts, first 5": measure(own.groupby("author_id").head(5))}
print(pd.DataFrame(rows).T.round(3).to_string())

from_xml = profiler.run(arguments.corpus, model=model)["bot-gender"]
from_xml = from_xml.set_index(from_xml["lang"] + from_xml["author_id"])["type"][truth.index]
raw = posts["text"].str.replace("&", "&amp;").str.replace("<", "&lt;").str.replace(">", "&gt;")
raw = ("RT @" + posts["repost_of_author"] + ": ").fillna("") + raw
tweets = posts[["post_id", "author_id", "lang"]].assign(text=raw)
with tempfile.TemporaryDirectory() as folder:
    tweets.to_csv(Path(folder, "with_lang.csv"), index=False)
    tweets.drop(columns="lang").to_csv(Path(folder, "without_lang.csv"), index=False)
    Path(folder, "v1.jsonl").write_text("\n".join(map(as_v1, tweets.to_dict("records"))))
    for path in sorted(Path(folder).iterdir()):
        found = profiler.run(path, model=model)["bot-gender"].set_index("author_id")["type"][truth.index]
        print(f"{path.name}: {(found == from_xml).mean():.2%} have the XML's type")

if arguments.humans:
    sizes = profiler.read(arguments.humans).posts["author_id"].value_counts()
    found = profiler.run(arguments.humans, task="bot-gender")["bot-gender"].set_index("author_id")["type"][
        sizes.index[sizes >= 25]
    ]
    print(f"The shipped model does not call {(found != 'human').sum()} of {len(found)} human")
