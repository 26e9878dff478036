"""Fine-tune the teacher, and let it label posts and words. A step whose file is in the work folder is skipped."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from language_lists import LANGUAGES, list_examples, lists
from posts import labelled_posts, own_posts
from student import documents, vocabulary
from teacher import COLUMNS, Teacher
from teacher_examples import labelled_sets

import profiler

CHUNK = 2500  # Posts of each language.
CUED_SHARE = 0.25  # Chosen for a word of one of the rarer affects.
SOURCE_WEIGHTS = {
    "pan19/en": 0.15,
    "pan19/es": 0.25,
    "streams/congress2022": 0.6,
    "wild/accounts/crowdflower.parquet": 4,
}


def fine_tune(data: Path, work: Path) -> Teacher:
    if not (path := work / "teacher.pt").exists():
        teacher = Teacher()
        for step, steps, cost in teacher.learn(labelled_sets(data)):
            if step % 100 == 0:
                print(f"Step {step} of {steps}: loss {cost:.2f}", flush=True)
        teacher.save(path)
    return Teacher(path)


def chosen_posts(data: Path, lang: str, count: int) -> pd.DataFrame:
    """Unlabelled posts in random order, of which `CUED_SHARE` are chosen for a cue."""
    posts = own_posts(data)
    posts = posts[(posts["lang"] == lang) & ~posts["hash"].isin(labelled_posts(data)["hash"])]
    weights = posts["source"].map(SOURCE_WEIGHTS).fillna(1)
    posts = posts.iloc[np.argsort(np.random.default_rng(0).exponential(1 / weights))]
    posts = posts[posts["text"].str.replace(r"https?://\S+|@\w+", "", regex=True).str.strip().str.len() > 3]
    words, plain = lists(lang), round(count * (1 - CUED_SHARE))
    cues = [
        each
        for name in ("moods", "cues")
        for affect in words[name].keys() - {"joviality"}
        for each in words[name][affect]
    ]
    lexicon = profiler.Lexicon({"cue": [cue.format(o=ending) for cue in cues for ending in words.get("endings", [""])]})
    rest = posts[plain:]
    cued = rest[lexicon.count(documents(rest["text"]))[:, 0] > 0]
    return pd.concat([posts[:plain], cued[: count - plain]]).sample(frac=1, random_state=0)[["text", "lang"]]


def label(teacher: Teacher, table: pd.DataFrame, path: Path) -> None:
    """Write the table with the teacher's raw scores, and its vectors beside it."""
    if len(table) and not path.exists():
        vectors = teacher.vectors(table["text"])
        np.save(path.with_suffix(".npy"), vectors)
        scores = teacher.head(torch.tensor(vectors).float()).detach().numpy()
        pd.concat([table.reset_index(drop=True), pd.DataFrame(scores, columns=COLUMNS)], axis=1).to_parquet(path)
        print(f"Labelled {path.name}", flush=True)


def words(data: Path, work: Path) -> pd.DataFrame:
    """The student's vocabulary. A few words of other languages help it to know a foreign post."""
    if not (path := work / "vocabulary.parquet").exists():
        sets = [
            data / "labelled/goemotions/train.csv",
            data / "labelled/emobank/train.csv",
            data / "wild/labelled/xed.csv",
        ]
        more = [pd.read_csv(each, keep_default_na=False)[["text", "lang"]] for each in sets]
        more = pd.concat(
            [*more, *(list_examples(lang)[["text"]].assign(lang=lang) for lang in LANGUAGES)], ignore_index=True
        )
        more["author_id"] = np.where(more["lang"].isin(LANGUAGES), more.index, more.index // 4000).astype(str)
        vocabulary(pd.concat([own_posts(data), more], ignore_index=True)).to_parquet(path)
    table = pd.read_parquet(path)
    return table.assign(text=table["spelling"].str.lower())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of corpora.")
    parser.add_argument("work", type=Path, help="A folder for the teacher and its labels.")
    parser.add_argument("--posts", type=int, default=70_000, help="How many to label in each language.")
    parser.add_argument("--languages", nargs="+", default=LANGUAGES)
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    work.mkdir(exist_ok=True)
    torch.manual_seed(0)
    teacher = fine_tune(data, work)
    label(teacher, labelled_posts(data), work / "labelled.parquet")
    label(teacher, pd.concat(map(list_examples, LANGUAGES)), work / "lists.parquet")
    label(teacher, words(data, work), work / "words.parquet")
    chosen = {lang: chosen_posts(data, lang, arguments.posts) for lang in arguments.languages}
    for start in range(0, arguments.posts, CHUNK):
        for lang, posts in chosen.items():
            label(teacher, posts[start : start + CHUNK], work / f"posts-{lang}-{start}.parquet")
