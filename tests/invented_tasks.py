"""Invented files in the layouts of the shared tasks that are JSON."""

import json
import random

import invented

OWN_TASK = """\
name = "sarcasm27"
unit = "post"
id = "item"
text = "body"
output = "answers.jsonl"
metrics = ["matthews", "macro_f1"]

[targets]
sarcastic = [0, 1]
"""
_CELEBRITIES = (
    {"gender": "female", "occupation": "sports", "birthyear": 1990},
    {"gender": "male", "occupation": "politics", "birthyear": 1950},
)


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def _records(name, number, posts):
    """The input's and the truth's record of one example. Even numbers have one label, and odd ones the other."""
    odd, key, text = number % 2, f"x{number}", " ".join(posts)
    if name.startswith("celebrity"):
        fame = {"fame": ["rising", "star"][odd]} if name == "celebrity19" else {}
        return {"id": number, "text": posts if fame else [posts[:3], posts[3:]]}, {"id": number} | _CELEBRITIES[
            odd
        ] | fame
    if name.startswith("pan23"):
        labels = ["no influencer", "mega"] if name == "pan23" else ["gaming", "other"]
        key = {"twitter user id": key}
        return key | {"texts": [{"text": post} for post in posts], "tweet ids": []}, key | {"class": labels[odd]}
    if name == "oppositional":
        truth = {"id": key, "category": ["CONSPIRACY", "CRITICAL"][odd], "annotations": [{"category": "AGENT"}]}
        return {"id": key, "text": text, "spacy_tokens": "abc="}, truth
    if name == "voight-kampff":
        return {"id": key, "text": text}, {"id": key, "label": odd}
    return {"item": key, "body": text}, {"item": key, "sarcastic": odd}


FILES = {
    "celebrity19": ("feeds.ndjson", "labels.ndjson"),
    "celebrity20": ("follower-feeds.ndjson", "labels.ndjson"),
    "pan23": ("train_text.json", "train_truth.json"),
    "pan23-2": ("input.json", "test_truth.json"),
    "oppositional": ("dataset_en.json", "truth_en.json"),
    "voight-kampff": ("dataset.jsonl", "smoke-truth.jsonl"),
    "own": ("items.jsonl", "gold.jsonl"),
}


def write_task(folder, name, count, seed=0):
    """A folder with a task's input and its truth."""
    genders = ["female", "male"]
    pairs = [_records(name, i, invented.timeline("en", genders[i % 2], random.Random(seed + i))) for i in range(count)]
    folder.mkdir(parents=True, exist_ok=True)
    for file, records in zip(FILES[name], zip(*pairs, strict=True), strict=True):
        (folder / file).write_text(json.dumps(records, indent=1) if name == "oppositional" else lines(records))
    return folder
