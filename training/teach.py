"""Let an encoder label tweets, train a task's light default on those too, and score it on data that neither saw."""

import argparse
from pathlib import Path

import pandas as pd

import profiler

SHORTEST, LONGEST = 25, 200


def taught(teacher: profiler.Model, corpora: list[Path], posts: int, untaught: list[str]) -> pd.DataFrame:
    """English posts with the teacher's labels, in the columns of the task's training table."""
    samples = []
    for path in corpora:
        texts = profiler.read(path).posts.query("lang == 'en' and not is_repost")["text"]
        texts = texts.str.replace(r"https?://\S+|^(?:@\w+ )+", "", regex=True).str.strip().drop_duplicates()
        samples.append(texts[texts.str.len().between(SHORTEST, LONGEST)].sample(posts // len(corpora), random_state=0))
    table = pd.DataFrame({"text": pd.concat(samples, ignore_index=True), "lang": "en"})
    (said,) = profiler.run(table, model=teacher).values()
    for target in teacher.task.targets:
        if target.kind == "labels":
            table[list(target.labels)] = profiler.label_flags(said[target.name], target.labels).astype(int)
        else:
            table[target.name] = said[target.name]
    if untaught:  # The shipped model's own answers teach it nothing new.
        table[untaught] = profiler.run(table[["text", "lang"]], task=teacher.task.name)[teacher.task.name][untaught]
    return table[said["reason"].isna()]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("teacher", type=Path, help="A model of the system encoder.")
parser.add_argument("data", type=Path, help="A folder with the task's train.csv and dev.csv.")
parser.add_argument("output", type=Path, help="A CSV of the training table and the taught posts, to train on.")
parser.add_argument("--tweets", type=Path, nargs="+", required=True)
parser.add_argument("--posts", type=int, default=12_000)
parser.add_argument("--untaught", nargs="+", default=[], help="Numbers that the teacher is not to label.")
arguments = parser.parse_args()

teacher, train = profiler.load_model(arguments.teacher), arguments.data / "train.csv"
labelled = pd.read_csv(train, keep_default_na=False).drop(columns="post_id")
pd.concat([labelled, taught(teacher, arguments.tweets, arguments.posts, arguments.untaught)]).to_csv(
    arguments.output, index=False
)
for name, table in {"before": train, "after": arguments.output}.items():
    (result,) = profiler.compare(
        table, test=arguments.data / "dev.csv", task=teacher.task.name, system="default", intervals=False
    )
    print(name, result.scores.metrics["value"].round(4).to_dict(), flush=True)
