"""The hand-written alternative: word and character TF-IDF with linear SVMs, in plain scikit-learn.

yardstick.py train CORPUS MODEL [TRUTH_NAME]
yardstick.py run CORPUS MODEL OUT
"""

import pickle
import re
import sys
from pathlib import Path

from lxml import etree
from nltk.tokenize import TweetTokenizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import FeatureUnion
from sklearn.svm import LinearSVC

TOKENIZER = TweetTokenizer(preserve_case=False, reduce_len=True)
MASKS = {r"https?://\S+": "xxurl", r"@\w+": "xxuser"}


def document(path: Path) -> str:
    text = " xxeot ".join(post.text or "" for post in etree.parse(path).iterfind(".//document"))
    for pattern, mask in MASKS.items():
        text = re.sub(pattern, mask, text)
    return " ".join(TOKENIZER.tokenize(text))


def train(corpus: Path, model: str, truth_name: str = "truth.txt") -> None:
    languages = {}
    for truth in corpus.glob(f"*/{truth_name}"):
        rows = [line.split(":::") for line in truth.read_text().splitlines()]
        shared = {"min_df": 2, "sublinear_tf": True}
        words = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), **shared)
        characters = TfidfVectorizer(analyzer="char", ngram_range=(3, 5), **shared)
        union = FeatureUnion([("words", words), ("characters", characters)])
        matrix = union.fit_transform([document(truth.parent / f"{row[0]}.xml") for row in rows])
        humans = [i for i, row in enumerate(rows) if row[1] == "human"]
        type_svm = LinearSVC(random_state=0).fit(matrix, [row[1] for row in rows])
        gender_svm = LinearSVC(random_state=0).fit(matrix[humans], [rows[i][2] for i in humans])
        languages[truth.parent.name] = union, type_svm, gender_svm
    Path(model).write_bytes(pickle.dumps(languages))


def run(corpus: Path, model: str, output: str) -> None:
    for lang, (union, type_svm, gender_svm) in pickle.loads(Path(model).read_bytes()).items():
        files, folder = list(corpus.glob(f"{lang}/*.xml")), Path(output, lang)
        folder.mkdir(parents=True, exist_ok=True)
        matrix = union.transform([document(file) for file in files])
        for file, kind, gender in zip(files, type_svm.predict(matrix), gender_svm.predict(matrix), strict=True):
            labels = {"type": kind, "gender": "bot" if kind == "bot" else gender}
            (folder / file.name).write_bytes(etree.tostring(etree.Element("author", id=file.stem, lang=lang, **labels)))


if __name__ == "__main__":
    command, corpus, *rest = sys.argv[1:]
    {"train": train, "run": run}[command](Path(corpus), *rest)
