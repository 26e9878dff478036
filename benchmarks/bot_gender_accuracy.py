"""Measure the recipe of the shipped bot-gender model, on authors that no step of its training saw.

It trains once for each fold. Every fit leaves out PAN 2019's dev split, and its fold of every other source's authors.
With --sources, it also trains without whole sources.
"""

import argparse
import logging
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import profiler
from profiler_bot_gender import BOT_SHARE

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))
from bot_gender_corpora import Accounts, conference, dealt_out, pan, paragraphs, read_corpora, together
from bot_gender_model import train

FOLDS = 4
LENGTHS = 1, 2, 5, 10, 20, 100
MOST_DRAWS = 10
# The sources that a pattern matches are left out together.
SOURCES = "reddit", "crowdflower", "reddit|crowdflower|congress", "pan17|bot-or-not-fr|chirper"
MENTION_OR_LINK = r"@\w+|https?://\S+"


def predict(model: profiler.Model, tested: Accounts, posts: pd.DataFrame | None = None) -> pd.DataFrame:
    """The table that `run` gives, beside the truth (`true_type`, `true_gender`) and PAN's answers (`pan_type`, …)."""
    examples = model.examples(profiler.read(tested.posts if posts is None else posts))
    proposed = model.propose(examples)
    table = model.withhold(proposed).join(model.guess(proposed)[["type", "gender"]].add_prefix("pan_"))
    truth = tested.authors.rename(columns={"type": "true_type", "gender": "true_gender"})
    return table.join(truth, on=table["author_id"].str.replace(r"#\d+$", "", regex=True))


def runs_of(posts: pd.DataFrame, length: int) -> pd.DataFrame:
    """Each timeline's first few runs of `length` posts, as authors of their own."""
    run = posts.groupby("author_id").cumcount() // length
    return posts.assign(author_id=posts["author_id"] + "#" + run.astype(str))[run < max(1, MOST_DRAWS // length)]


def measure(model: profiler.Model, tested: Accounts) -> pd.DataFrame:
    """Predictions for each `view` of the authors: `whole`, `stripped` of mentions and links, or of a length."""
    views = {"whole": tested.posts}
    people = tested.where(tested.authors["type"].eq("human") & tested.authors["source"].str.match("pan1[79]|congress"))
    views["stripped"] = people.posts.assign(text=people.posts["text"].str.replace(MENTION_OR_LINK, "", regex=True))
    timelines = tested.where(tested.authors["source"].str.match("pan1[79]")).posts
    views |= {str(length): runs_of(timelines, length) for length in LENGTHS}
    return pd.concat(predict(model, tested, posts).assign(view=view) for view, posts in views.items() if len(posts))


def never_trained_on(folder: Path) -> Accounts:
    """People from corpora that the recipe does not use."""
    editions = ("pan15/it", "pan15/nl", "pan21/en", "pan22/en")
    parts = [pan(name.replace("/", "-"), folder / "editions" / name) for name in editions]
    for name, path in {"mfrc": "wild/labelled/mfrc.csv", "empathetic": "labelled/empathetic.csv"}.items():
        texts = pd.read_csv(folder / path, keep_default_na=False)["text"].head(8000)
        parts += [dealt_out(name, texts, 60), dealt_out(f"{name}-joined", paragraphs(texts, 5), 30)]
    parts += [conference(folder, name) for name in ("bioc2020", "user_2020")]
    return together(parts)


def gender_row(people: pd.DataFrame) -> pd.Series:
    """With women and men weighed equally."""
    weights = 1 / people.groupby("true_gender")["true_gender"].transform("size")
    female, given = people["gender:female"] / people["type:human"], people["gender"].isin(["female", "male"])

    def mean(values: pd.Series, among: pd.Series) -> float:
        return float(np.average(values[among], weights=weights[among])) if among.any() else np.nan

    return pd.Series(
        {
            "mean female": mean(female, np.isfinite(female)),
            "labelled": given.mean(),
            "labelled female": mean(people["gender"].eq("female"), given),
            "right": mean(people["gender"].eq(people["true_gender"]), given),
        }
    )


def type_row(authors: pd.DataFrame) -> pd.Series:
    """`bot right` is the share of bot labels that would be right if the default share of accounts were bots."""
    bot, called = authors["true_type"].eq("bot"), authors["type"].eq("bot")
    found, mistaken = called[bot].mean(), called[~bot].mean()
    scored = authors["type:bot"].notna()
    return pd.Series(
        {
            "authors": authors["author_id"].nunique(),
            "open": authors["type"].isna().mean(),
            "people called bot": mistaken,
            "bots found": found,
            "bot right": BOT_SHARE * found / (BOT_SHARE * found + (1 - BOT_SHARE) * mistaken + 1e-12),
            "AUC": roc_auc_score(bot[scored], authors["type:bot"][scored]) if bot.nunique() == 2 else np.nan,
        }
    )


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.round(3).to_string(na_rep='')}", flush=True)


def report(found: pd.DataFrame) -> None:
    """Print each table. Authors that every fit leaves out count once for each fit."""
    whole, cut = found[found["view"] == "whole"], found[found["view"].str.isdigit()]
    cut = cut.assign(length=cut["view"].astype(int))
    dev = whole[whole["dev"]]
    right = pd.DataFrame({target: dev[f"pan_{target}"] == dev[f"true_{target}"] for target in ("type", "gender")})
    show("PAN 2019 dev, as PAN output", right.groupby(dev["source"]).mean())
    show("Type in tables", whole.groupby("source").apply(type_row))
    show("Type on PAN 2019 dev, by posts", cut[cut["dev"]].groupby("length").apply(type_row))
    stripped = found[found["view"] == "stripped"]
    show("People without mentions and links", stripped.groupby("source").apply(type_row))
    people = cut[cut["true_type"] == "human"]
    show("Gender, PAN 2017 and PAN 2019 dev", people.groupby(["lang", "length"]).apply(gender_row))
    show("Gender, PAN 2019 dev alone", people[people["dev"]].groupby(["lang", "length"]).apply(gender_row))
    show("Gender, CrowdFlower", whole[whole["source"] == "crowdflower"].groupby("source").apply(gender_row))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="The folder with pan19, editions, wild, streams and labelled.")
    parser.add_argument("--folds", type=int, default=FOLDS, help=f"How many of the {FOLDS} folds to run.")
    parser.add_argument("--sources", nargs="*", help=f"Patterns of sources to leave out; with none, {SOURCES}.")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    everyone = read_corpora(arguments.corpora)
    strangers = [never_trained_on(arguments.corpora)] if arguments.folds else []
    authors = everyone.authors
    dev, pan19 = authors["dev"], authors["source"].str.match("pan19")
    found = []
    folds = profiler.grouped_folds(pd.factorize(authors["group"])[0], (authors["source"] + authors["type"]), FOLDS)
    for _, rows in folds[: arguments.folds]:
        held_out = np.isin(np.arange(len(authors)), rows) & ~pan19
        model = train(everyone.where(~dev & ~held_out))
        found.append(measure(model, together([everyone.where(dev | held_out), *strangers])))
    if found:
        report(pd.concat(found, ignore_index=True))
    for source in [] if arguments.sources is None else arguments.sources or SOURCES:
        held_out = authors["source"].str.match(source)
        table = predict(train(everyone.where(~dev & ~held_out)), everyone.where(dev | held_out))
        show(f"Trained without {source}", table.groupby("source").apply(type_row))


if __name__ == "__main__":
    main()
