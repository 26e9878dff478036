"""What `affect` adds to 200 coded posts in `prevalence`. A corpus's labels stand in for the user's codes."""

import argparse

import numpy as np
import pandas as pd
from scipy.stats import binomtest

import profiler
from profiler.analyze.estimates import Cells

# The labels of EmoEvent and of EmpatheticDialogues that mean each affect. Model-labelled.
MEANINGS = {
    "joviality": "joy joyful excited",
    "hostility": "anger disgust angry annoyed furious disgusted",
    "sadness": "sadness sad lonely devastated disappointed",
    "fear": "fear afraid terrified anxious apprehensive",
    "surprise": "surprise surprised",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpora", nargs="+", help="Tables of text and emotion.")
parser.add_argument("--trials", type=int, default=1000)
arguments = parser.parse_args()

random = np.random.default_rng(0)
for path in arguments.corpora:
    corpus, results = profiler.read(path), {}
    said = profiler.predict(corpus, profiler.shipped_model("affect"))["affect"].dropna(subset="affect")
    cells, size = Cells(np.zeros(len(said), int), np.arange(len(said)), by_author=False), min(200, len(said))
    for label, theirs in MEANINGS.items():
        true = 1.0 * corpus.labels["emotion"][said.index].isin(theirs.split()).to_numpy()
        scores, trials = said[f"affect:{label}"].to_numpy(), []
        for _ in range(arguments.trials):
            coded = random.permutation(len(said))[:size]
            estimate, low, high = np.ravel(cells.corrected(scores, coded, true[coded], share=True))
            alone = binomtest(int(true[coded].sum()), size).proportion_ci(method="wilson")
            trials.append([estimate, low <= true.mean() <= high, high - low, alone.high - alone.low])
        estimate, held, width, alone_width = np.mean(trials, axis=0)
        shares = {"truth": true.mean(), "counted": (said["affect"] == label).mean(), "estimate": estimate}
        results[label] = shares | {"held": held, "width": width, "over the sample's alone": width / alone_width}
    print(path, pd.DataFrame(results).T.round(3).to_string(), sep="\n")
