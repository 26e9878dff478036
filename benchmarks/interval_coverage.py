"""How often each metric's 95% interval holds the true value, on simulated test sets with a label of 1%.

The true value is the metric on 400,000 examples. A cell is the share of trials whose interval held it, and then the
median width as a multiple of the range that holds the middle 95% of the trials' scores.
"""

import argparse
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

import profiler
from profiler import Target
from profiler.evaluate import scores
from profiler_cascade.metrics import METRICS, SIZES
from profiler_pan import formulas

RARE, FLAGS = ("no", "yes"), ("a", "b", "c")
SHARES = {  # Of each label.
    Target("y", RARE): [0.99, 0.01],
    Target("gender", ("female", "male")): [0.5, 0.5],
    Target("age_group", ("18-24", "25-34", "35-49")): [0.6, 0.39, 0.01],
    Target("variety", tuple("abcdefghijkl")): [0.01, *[0.09] * 11],
    Target("size", SIZES): [0.8, 0.19, 0.01],
}
TARGETS = (*SHARES, Target("flags", FLAGS, "labels"), Target("open", kind="number"))
FAMILIES = {
    "labels": (
        profiler.accuracy("y"),
        profiler.macro_f1("y"),
        profiler.harmonic_f1("y"),
        *(profiler.of_label(measure, "y", "yes") for measure in ("precision", "recall", "f1")),
        profiler.auc("y", "yes"),
        profiler.average_precision("y", "yes"),
        profiler.macro_f1("variety"),
    ),
    "flags": (profiler.macro_f1("flags"), profiler.harmonic_f1("flags")),
    "numbers": (profiler.pearson("open"), profiler.rmse("open"), profiler.mae("open")),
    "pan": (
        formulas.joint_accuracy("gender", "age_group"),
        formulas.scored_accuracy("age_group"),
        formulas.mean_rmse(("open",)),
        formulas.ranking_2015(("open",)),
        formulas.average_2017(),
    ),
    "cascade": tuple(metric for metric in METRICS if metric.interval),
}
USES = {
    "labels": ("y", "variety"),
    "flags": ("flags",),
    "numbers": ("open",),
    "pan": ("gender", "age_group", "variety", "open"),
    "cascade": ("size",),
}


@dataclass(frozen=True)
class World:
    """`skill` is how far the model sets a true label apart. An author's `posts` share half of all chance."""

    skill: float
    posts: int

    def noise(self, random: np.random.Generator, size: int, columns: int = 1) -> np.ndarray:
        of_author = random.normal(size=(size // self.posts, columns)).repeat(self.posts, axis=0)
        return (of_author + random.normal(size=(size, columns))) / np.sqrt(2)

    def draw(self, random: np.random.Generator, size: int, targets: list[Target]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The truth and the predictions of one test set."""
        from scipy.special import ndtr, softmax

        days = pd.to_datetime(random.integers(3, size=size), unit="D", utc=True)
        truth = {"author_id": np.arange(size) // self.posts, "lang": "en", "created_at": days}
        said = {}
        for target in targets:
            name, labels = target.name, np.array(target.labels)
            if target.kind == "number":  # One error in a hundred is four times as large.
                truth[name] = 0.15 * self.noise(random, size)[:, 0]
                scale = np.where(random.random(size) < 0.01, 4, 1) * 0.2 / self.skill
                said[name] = truth[name] + scale * self.noise(random, size)[:, 0]
            elif target.kind == "labels":
                true = ndtr(self.noise(random, size, 3)) < [0.01, 0.1, 0.4]
                guessed = self.skill * true + self.noise(random, size, 3) > self.skill / 2 + np.array([1, 0.5, 0])
                truth[name], said[name] = (profiler.label_sets(each, FLAGS) for each in (true, guessed))
            else:
                true = np.searchsorted(np.cumsum(SHARES[target])[:-1], ndtr(self.noise(random, size)[:, 0]))
                evidence = self.skill * np.eye(len(labels))[true] + self.noise(random, size, len(labels))
                chances = softmax(evidence + np.log(SHARES[target]) / 2, axis=1)
                truth[name] = labels[true]
                said |= profiler.scored(name, target.labels, chances)
        return pd.DataFrame(truth), pd.DataFrame(said)


def coverage(family: str, world: World, sizes: list[int], trials: int) -> dict[int, pd.Series]:
    """For each size, a cell for each of a family's metrics. A trial in which a metric has no value is left out."""
    targets = [target for target in TARGETS if target.name in USES[family]]
    evaluator = profiler.Evaluator(FAMILIES[family], profiler.ByAuthor())
    task = profiler.Task("simulated", "post", tuple(targets), evaluator=evaluator)
    random, cells = np.random.default_rng([round(10 * world.skill), world.posts]), {}
    true = scores.score(task, *world.draw(random, 400_000, targets), intervals=False).metrics["value"]
    for size in sizes:
        found = pd.concat([scores.score(task, *world.draw(random, size, targets)).metrics for _ in range(trials)])
        found = found.dropna(subset=["value", "low"]).join(true.rename("true"))
        found = found.assign(
            held=found["true"].between(found["low"], found["high"]), width=found["high"] - found["low"]
        )
        trial = found.groupby("metric", sort=False)
        spread = trial["value"].quantile(0.975) - trial["value"].quantile(0.025)
        cells[size] = trial["held"].mean().map("{:.2f}".format) + (trial["width"].median() / spread).map(
            " {:.1f}".format
        )
    return cells


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 500, 2000])
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=list(FAMILIES))
    parser.add_argument("--resamples", type=int, default=scores.MOST_RESAMPLES, help="Fewer are faster, and noisier.")
    arguments = parser.parse_args()
    scores.MOST_RESAMPLES = scores.FEWEST_RESAMPLES = arguments.resamples
    for family in arguments.families:
        table = {}
        for (model, skill), posts in product({"good": 2.5, "poor": 1.0}.items(), (1, 10)):
            cells = coverage(family, World(skill, posts), arguments.sizes, arguments.trials)
            table |= {(model, f"{posts} an author", size): cell for size, cell in cells.items()}
        rows = pd.DataFrame(table).T
        shares = rows.map(lambda cell: float(cell.split()[0]), na_action="ignore")
        rows.loc[("mean", "", ""), :] = shares.mean().map("{:.3f}".format)
        print(rows.to_string(na_rep=""), end="\n\n", flush=True)
