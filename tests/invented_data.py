"""A small invented copy of every input that the docs' commands name."""

import shutil
from importlib.util import find_spec

import numpy as np
import pandas as pd

import invented
import invented_tasks

# A woman's and a man's truth.
EDITIONS = {
    "pan15": ("F:::50-XX:::0.1:::0.2:::0.3:::0.4:::-0.1", "M:::18-24:::0.1:::0:::0:::0:::0.3"),
    "pan17": ("female:::ireland", "male:::canada"),
    "pan20": ("1", "0"),
    "pan21": ("1", "0"),
    "pan22": ("I", "NI"),
}
ENCODERS = (
    "FacebookAI/roberta-base",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)


def _csv(table, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(path, index=False)


def _edition(folder, truths):
    (folder := folder / "en").mkdir(parents=True)
    lines = []
    for lang, author, kind, gender, texts in invented.authors(24):
        if lang == "en" and kind == "human":
            texts = [*texts, "I feel so tired of this train and the rain today", f"the rain again {author} #tired"]
            (folder / f"{author}.xml").write_text(invented.author_xml(lang, texts), encoding="utf-8")
            lines.append(f"{author}:::{truths[gender == 'male']}\n")
    (folder / "truth.txt").write_text("".join(lines))


def _pan19(folder):
    for truth in invented.write_pan(folder).glob("*/truth.txt"):
        lines = truth.read_text().splitlines(keepends=True)
        truth.with_name("truth-train.txt").write_text("".join(lines[:16]))
        truth.with_name("truth-dev.txt").write_text("".join(lines[16:]))
    sad = [f"hoy tengo mucho trabajo otra vez {number} 😭" for number in range(9)]
    (folder / "es/es0x1.xml").write_text(invented.author_xml("es", sad * 3), encoding="utf-8")


def _congress():
    """Timelines with parties, and with repost counts up to the 19th of April 2022."""
    posts = invented.timelines(10)
    times = posts["created_at"] - pd.Timestamp("2024-04-10") + pd.Timestamp("2022-04-20")
    number = posts["user"].str[1:].astype(int)
    counts = np.random.default_rng(0).lognormal(number / 2).astype(int)
    return posts.assign(created_at=times, party=np.array(["D", "R"])[number % 2], repost_count=counts)


def _labelled(folder):
    rated = invented.rated_posts().rename_axis("post_id").reset_index()
    tables = {
        "goemotions": rated.drop(columns=["valence", "activation"]),
        "emobank": rated[["post_id", "text", "lang", "valence", "activation"]],
        "valueeval": invented.arguments(),
    }
    for name, table in tables.items():
        _csv(table[:90], folder / name / "train.csv")
        _csv(table[90:], folder / name / "dev.csv")
    for name, (up, down) in {"emoevent": ("joy", "sadness"), "empathetic": ("joyful", "sad")}.items():
        _csv(rated[["text", "lang"]].assign(emotion=np.where(rated["joy"], up, down)), folder / f"{name}.csv")
    wild, said = folder.parent / "wild/labelled", rated[["text", "lang"]]
    _csv(said.assign(emotion=np.where(rated["joy"], "joy", "sadness"), lang="es"), wild / "emoevent-es.csv")
    _csv(said.assign(rating=rated["valence"] - 2), wild / "vader.csv")
    _csv(said.assign(**{"non-moral": rated["joy"].astype(int)}), wild / "mfrc.csv")


def write_inputs(folder):
    """`data`, as benchmarks/suite.toml takes it, and the files that stand for a user's own."""
    data = folder / "data"
    _pan19(data / "pan19")
    _labelled(data / "labelled")
    for name, truths in EDITIONS.items():
        _edition(data / "editions" / name, truths)
    shutil.copytree(data / "editions/pan17/en", data / "wild/pan17/es")
    _csv(_congress(), data / "streams/congress2022/posts.csv")
    _csv(network := invented.network(3), data / "streams/congress2020/posts.csv")
    (data / "streams/conferences").mkdir()
    for name in ("bioc2020", "gi2018", "gi2019", "user_2020"):
        network.to_parquet(data / f"streams/conferences/{name}.parquet")
    for split in ("train", "test"):
        shutil.copytree(data / "editions/pan20", folder / "pan20" / split)
        invented_tasks.write_task(folder / "sarcasm" / split, "own", 8)
    (folder / "sarcasm.toml").write_text(invented_tasks.OWN_TASK)
    invented_tasks.write_task(data / "pan23", "pan23", 10)
    for name in ("labelled", "new", "posts"):
        _csv(invented.labelled_posts().rename(columns={"team": "party"}), folder / f"{name}.csv")
    _csv(pd.DataFrame({"word": ["sister*", "work"], "category": ["kin", "job"]}), folder / "words.csv")
    _csv(invented.timelines(12), folder / "dump/timelines.csv")
    _csv(invented.tagged_posts(), folder / "dump/tagged.csv")
    _csv(
        pd.DataFrame({"author": [f"u{number}" for number in range(12)], "date": "2024-02-20"}), folder / "reviewed.csv"
    )
    for name in ENCODERS if find_spec("torch") else ():  # A folder of the same name is taken in place of a download.
        invented.tiny_encoder(folder / name, invented.labelled_posts()["text"])
    return folder
