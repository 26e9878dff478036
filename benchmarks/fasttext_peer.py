"""The fastest alternative: a fastText model for each language, on words and their pairs.

fasttext_peer.py train CORPUS MODELS
fasttext_peer.py run CORPUS MODELS OUT
"""

import re
import sys
from pathlib import Path

import fasttext
from lxml import etree

TOKEN = re.compile(r"[\w#@]+|\S")
SETTINGS = {"dim": 16, "wordNgrams": 2, "bucket": 200_000, "minCount": 5, "epoch": 40, "lr": 1.0}
THREADS = 12  # With fewer, version 0.9.3 may stop at a NaN.


def document(path: Path) -> str:
    posts = (post.text or "" for post in etree.parse(path).iterfind(".//document"))
    return " ".join(TOKEN.findall(re.sub(r"https?://\S+", " xxurl ", " xxeot ".join(posts).lower())))


def train(corpus: Path, models: str) -> None:
    for truth in corpus.glob("*/truth.txt"):
        examples = Path(models, f"{truth.parent.name}.txt")
        examples.parent.mkdir(exist_ok=True)
        with examples.open("w", encoding="utf-8") as file:
            for author, _, gender in sorted(line.split(":::") for line in truth.read_text().splitlines()):
                print(f"__label__{gender}", document(truth.parent / f"{author}.xml"), file=file)
        fitted = fasttext.train_supervised(str(examples), thread=THREADS, verbose=0, **SETTINGS)
        fitted.save_model(str(examples.with_suffix(".bin")))


def run(corpus: Path, models: str, output: str) -> None:
    for path in Path(models).glob("*.bin"):
        files, folder = list(corpus.glob(f"{path.stem}/*.xml")), Path(output, path.stem)
        folder.mkdir(parents=True, exist_ok=True)
        fitted = fasttext.load_model(str(path))
        for file in files:
            (((label,),), _) = fitted.predict([document(file)])
            gender = label.removeprefix("__label__")
            labels = {"type": "bot" if gender == "bot" else "human", "gender": gender}
            (folder / file.name).write_bytes(
                etree.tostring(etree.Element("author", id=file.stem, lang=path.stem, **labels))
            )


if __name__ == "__main__":
    command, corpus, *rest = sys.argv[1:]
    {"train": train, "run": run}[command](Path(corpus), *rest)
