"""A ranking in a reader's words: its names and its split, who is ahead, and what published results can be held to."""

import re
from collections.abc import Sequence

import pandas as pd

from profiler.errors import listed
from profiler.evaluate.folds import TEST_SET
from profiler.evaluate.rankings import Ranking
from profiler.evaluate.significance import SIGNIFICANT
from profiler.plugins import registry
from profiler.plugins.declarations import Task

_LANGUAGES = {"ar": "Arabic", "en": "English", "es": "Spanish", "it": "Italian", "nl": "Dutch", "pt": "Portuguese"}
_SETTING = r",(\w+)=([\w.-]+)"  # As `name_suffix` writes one.


def plain_name(name: str) -> str:
    """A system's or a data set's name, from `linear,plus=affect-features` to `linear (plus affect-features)`."""

    def spelt(option: str, value: str) -> str:
        forms = {"True": f"with {option}", "False": f"without {option}"}
        if value.isdigit() and option.endswith("s"):
            return f"{value} {option}"
        return forms.get(value, f"{option} {value}")

    def bracketed(settings: re.Match[str]) -> str:
        pairs = re.findall(_SETTING, settings[0])
        return f" ({', '.join(spelt(option.replace('_', ' '), value) for option, value in pairs)})"

    return re.sub(f"(?:{_SETTING})+", bracketed, name)


def plain_metric(metric: str) -> str:
    """From `type_macro_f1` to `type macro F1`."""
    return re.sub(r"\b(f1|auc|rmse|mae|map|ndcg)\b", lambda short: short[0].upper(), metric.replace("_", " "))


def plain_split(split: str) -> str:
    """How the examples were tested, from the splitter as a result records it."""
    name, given = split.partition("(")[0], dict(re.findall(r"(\w+)='?([^,')]+)", split))
    given = {option: value for option, value in given.items() if value != "None"}
    since = f" from {given['start']}" if "start" in given else ""
    if name == "ByAuthor" and "folds" in given:
        repeats = given.get("repeats", "1")
        return f"{given['folds']}-fold cross-validation by author" + f", repeated {repeats} times" * (repeats != "1")
    if name == "ByTime" and "share" in given:
        return f"a test on the posts{since}" if since else f"a test on the latest {float(given['share']):.0%}"
    if name == "Daily" and "window" in given:
        until = f" to {given['end']}" if "end" in given else ""
        days = "all the days" if given["window"] == "0" else f"the {given['window']} days"
        return f"a test on each day{since}{until}, after training on {days} before it"
    options = ", ".join(f"{option} {value}" for option, value in given.items())
    return "a test set" if split == TEST_SET else f"the split {name.strip('_')}" + f" ({options})" * bool(options)


def heading(ranking: Ranking) -> str:
    """What its task is about, if that is installed, and its data unless that has the task's name."""
    about = next((task.description for task in registry.declared(Task) if task.name == ranking.task), "")
    dataset = plain_name(ranking.dataset)
    name = dataset if dataset.partition(" (")[0] == ranking.task else f"{ranking.task} on {dataset}"
    return name + ", overlapping the training data" * ranking.overlapping + f": {about}" * bool(about)


def _languages(codes: Sequence[str]) -> str:
    return " and ".join(listed((_LANGUAGES.get(code, code) for code in codes), 9).rsplit(", ", 1))


def why_apart(ranking: Ranking) -> str:
    """Why the published results that have no rank cannot be compared with ours."""
    ours, theirs = next(iter(ranking.results.values())).languages, ranking.published_languages
    data = "another test set" if ranking.split == TEST_SET else plain_split(ranking.split)
    said = f"Not comparable: published results are on the official test set, and ours are from {data}."
    if ranking.overlapping:
        said = "Not comparable: published results are on unseen data, and ours were tested on their training data."
    if not ours:
        return said
    only = " only" * (len(ours) == 1)
    if set(ours) == set(theirs):
        return f"{said} Both are for {_languages(ours)}{only}."
    whole = _languages(theirs) if theirs else "all of the task's languages"
    return f"{said} Ours are for {_languages(ours)}{only}, and theirs for {whole}."


def standings(table: pd.DataFrame) -> pd.Series:
    """For each row of a ranking's table, how it stands to the best of ours. It is null where nothing was tested."""
    words = pd.Series("not clearly behind", table.index, "str").mask(table["p"] < SIGNIFICANT, "clearly behind")
    ours = table.index[table["rank"].notna() & table["source"].isna()]
    return words.where(table["p"].notna()).mask(table.index.isin(ours[:1]), "best")


def duration(seconds: float) -> str:
    """A time in the unit that suits it."""
    if seconds < 100:
        return (
            f"{seconds:.{0 if seconds >= 10 else 1 if seconds >= 1 else 2}f} s" if seconds >= 0.01 else "under 0.01 s"
        )
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
