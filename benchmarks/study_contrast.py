"""`contrast` on real posts: false findings, planted words, and agreement with statsmodels. The dump needs `party`."""

import argparse
import logging
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.stats import false_discovery_control
from statsmodels.stats.multitest import multipletests
from timing import PROFILER, timed

import profiler
from profiler.analyze.contrast import USUAL_SETS
from profiler.analyze.regression import Design
from profiler.analyze.speakers import Speakers
from profiler.analyze.study import Study

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("dump", type=Path)
parser.add_argument("--trials", type=int, default=300)
parser.add_argument("--only", nargs="+", default=["random", "planted", "reference"])
arguments = parser.parse_args()
logging.disable()
corpus, random = profiler.read(arguments.dump), np.random.default_rng(0)
posts = corpus.posts[["post_id", "author_id", "text", "lang"]].assign(party=corpus.labels["party"])


def terms_of(table: pd.DataFrame) -> tuple[Speakers, list]:
    """The usual features of each author, counted once for many trials."""
    study = Study(table, None, None, None, None, {})
    study.select("The benchmark")
    speakers = Speakers(study, np.zeros(len(table), int))
    fewest = int(np.clip(len(speakers.authors) // 5, 3, 10))
    return speakers, [each for each in speakers.features(USUAL_SETS, fewest, {}) if each.names]


def some(authors: int, most_posts: int) -> pd.DataFrame:
    chosen = random.permutation(posts["author_id"].unique())[:authors]
    return posts[posts["author_id"].isin(chosen)].groupby("author_id").head(most_posts)


if "random" in arguments.only:
    single = posts.sample(min(3000, len(posts)), random_state=0)
    shapes = {
        "whole timelines": (posts, (0.5, 0.06)),
        "up to 100 posts each": (some(40, 100), (0.5, 0.1)),
        "up to 20 posts each": (some(200, 20), (0.5, 0.1)),
        "one post each": (single.assign(author_id=single["post_id"]), (0.5, 0.05)),
    }
    for shape, (table, shares) in shapes.items():
        speakers, sets = terms_of(table)
        size = len(speakers.authors)
        for share in (*shares, None):
            first, false = max(2, round(size * (share or 0))), 0
            for _ in range(arguments.trials):
                tested = 1.0 * (random.permutation(size) < first) if share else random.lognormal(size=size)
                design = Design(tested, np.zeros((size, 1)), speakers.authors)
                p = pd.concat(design.fit(each.values)["p"] for each in sets).dropna()
                false += false_discovery_control(p).min() < profiler.SIGNIFICANT
            split = f"{first} authors against {size - first}" if share else f"a skewed number for {size} authors"
            print(f"{shape}, {split}: a finding in {false} of {arguments.trials}", flush=True)

if "planted" in arguments.only:
    trials, found = -(-arguments.trials // 10), []
    for _ in range(trials):
        table = some(100, 50)
        owners, ids = pd.factorize(table["author_id"])
        first = (random.permutation(len(ids)) % 2 == 0)[owners]
        north = (random.random(len(ids))[owners] < 0.85) == first
        text = table["text"]
        for word, among in {"zyzzyva": first, "quokka": north}.items():
            text = text.mask(among & (random.random(len(table)) < 0.1), text + f" {word}")
        table = table.assign(text=text, side=np.where(first, "a", "b"), region=np.where(north, "north", "south"))
        for covariates in ("", "region"):
            rows = profiler.analyze("contrast", table, by="side", settings={"covariates": covariates}).tables[
                "features"
            ]
            said = set(rows.query("significant and group == 'a'")["feature"])
            found.append({"covariates": covariates, "planted": "zyzzyva" in said, "the region's": "quokka" in said})
    print(f"Found, in {trials} trials:\n{pd.DataFrame(found).groupby('covariates').sum()}")

if "reference" in arguments.only:
    with tempfile.TemporaryDirectory() as folder:
        cost = timed(*PROFILER, "analyze", "contrast", "-i", arguments.dump, "-o", folder, "--by", "party")
    start = time.process_time()
    ours = profiler.analyze("contrast", arguments.dump, by="party").tables["features"]
    seconds = time.process_time() - start
    speakers, sets = terms_of(posts)
    parties = posts["party"].groupby(speakers.owners).first()
    values = {
        (each.name, name): column
        for each in sets
        for name, column in zip(each.names, each.values.toarray().T, strict=True)
    }
    designs = {party: sm.add_constant(1.0 * (parties == party).to_numpy()) for party in parties.unique()}
    start = time.process_time()
    for design, each in product(designs.values(), sets):
        Design(design[:, 1], design[:, :1], speakers.authors).fit(each.values)
    print(f"Our regressions alone: {time.process_time() - start:.2f} CPU s.")
    start, theirs = time.process_time(), []
    for row in ours.itertuples():
        rates, design = values[row.set, row.feature].astype(float), designs[row.group]
        fit = sm.OLS(rates, design).fit()
        pulls = fit.model.pinv_wexog[1]
        freedom = np.clip((pulls**2).sum() ** 2 / (pulls**4).sum() - 1, 1, fit.df_resid)
        fit._results.df_resid_inference = freedom  # Its wrapper would keep this to itself.
        test = fit.t_test([0, 1], cov_p=max(fit.cov_params(), fit.cov_HC3, key=lambda each: each[1, 1]))
        theirs.append([*np.append(test.effect, test.conf_int()) / rates.std(ddof=1), float(test.pvalue)])
    reference = pd.DataFrame(theirs, columns=["effect", "low", "high", "p"])
    significant, reference["q"] = multipletests(reference["p"], method="fdr_bh")[:2]
    their_seconds = time.process_time() - start
    start = time.process_time()
    for row in ours.itertuples():
        _ = sm.OLS(values[row.set, row.feature], designs[row.group]).fit(cov_type="HC3").pvalues
    print(f"The command: {cost}. The Python call, from the file: {seconds:.1f} CPU s for {len(ours):,} tests.")
    print(f"statsmodels, given the counts: {their_seconds:.1f} CPU s; only fits: {time.process_time() - start:.1f}.")
    print(f"Largest difference: {(reference - ours[list(reference)]).abs().max().max():.1e}.")
    print(f"Verdicts that differ: {(significant != ours['significant']).sum()}.")
