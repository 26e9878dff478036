"""What the student learns from: the teacher's labels, the labelled sets, and posts in other languages."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from language_lists import LANGUAGES, list_examples
from teacher import COLUMNS, HEADS, loss
from teacher_examples import RATING_SPREAD, emobank, model_labelled, stated_moods, with_heads
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import profiler
from profiler_affect import NEUTRAL

# The share of an English label that comes from a model of the system `cued`, which errs elsewhere than the teacher.
CUED_SHARES = {"emotions": 0.7, "circumplex:valence": 0.3, "circumplex:activation": 0.7, "affect": 0.3}
VADER_WEIGHT = 0.6  # Of its compound score, in the log-odds of an English post's sentiment.
FOREIGN_POSTS = ("editions/pan15/it", "editions/pan15/nl", "wild/accounts/bot-or-not-fr.parquet")


def columns(head: str) -> list[str]:
    return [f"{head}:{label}" for label in HEADS[head]]


def adaptation(work: Path) -> profiler.Linear:
    """What to add to the teacher's scores, from its vectors, so that they fit our labelled posts and the word lists."""
    parts = []
    for name, weight in (("labelled", 1.0), ("lists", 0.25)):
        table, vectors = pd.read_parquet(work / f"{name}.parquet"), np.load(work / f"{name}.npy")
        rows = np.flatnonzero(table["split"] == "train") if "split" in table else np.arange(len(table))
        truth = with_heads(table.loc[rows, ["text", "sentiment", "affect"]]).reindex(columns=COLUMNS)
        arrays = vectors[rows], table.loc[rows, COLUMNS], truth
        parts.append((weight, *(torch.tensor(np.asarray(each, np.float32)) for each in arrays)))
    weights, bias = (
        torch.zeros(shape, requires_grad=True) for shape in ((vectors.shape[1], len(COLUMNS)), len(COLUMNS))
    )
    optimiser = torch.optim.Adam([weights, bias], lr=0.004)
    for _ in range(120):
        costs = [weight * loss(raw + inputs @ weights + bias, truth) for weight, inputs, raw, truth in parts]
        (sum(costs) + 0.03 * weights.square().sum()).backward()
        optimiser.step()
        optimiser.zero_grad()
    return profiler.Linear(weights.detach().numpy(), bias.detach().numpy())


def adapted(path: Path, added: profiler.Linear) -> pd.DataFrame:
    """A file of the teacher's raw scores, with the adaptation."""
    table = pd.read_parquet(path)
    table[COLUMNS] = table[COLUMNS] + added(np.load(path.with_suffix(".npy")).astype(np.float32))
    return table


def probabilities(raw: pd.DataFrame) -> pd.DataFrame:
    """The teacher's raw scores as targets."""
    table, english = raw[["text", "lang", *COLUMNS]].astype(dict.fromkeys(COLUMNS, float)), raw["lang"] == "en"
    vader = SentimentIntensityAnalyzer()
    compound = [vader.polarity_scores(text)["compound"] for text in table["text"][english]]
    table.loc[english, columns("sentiment")] += VADER_WEIGHT * np.outer(compound, [-1, 0, 1])
    for head in HEADS.keys() - {"circumplex"}:
        squash = profiler.softmax if head in ("sentiment", "affect") else profiler.sigmoid
        table[columns(head)] = squash(table[columns(head)].to_numpy())
    return table


def cued_labels(texts: pd.Series, folder: Path, pattern: str = "*") -> pd.DataFrame:
    """What the models in a folder say of English posts, in the teacher's columns."""
    corpus = profiler.read(texts.to_frame("text").assign(lang="en"))
    said = pd.concat(
        profiler.predict(corpus, *map(profiler.load_model, folder.glob(f"{pattern}.model")), jobs=1).values(), axis=1
    )
    said = said.loc[:, ~said.columns.duplicated()]
    ratings = (said.filter(HEADS["circumplex"]) - 3) / RATING_SPREAD
    return pd.concat([said.filter(COLUMNS), ratings.add_prefix("circumplex:")], axis=1).set_axis(texts.index)


def taught(work: Path, added: profiler.Linear, cued: Path) -> pd.DataFrame:
    """Every post that the teacher labelled. The targets of English ones are averaged with the `cued` models'."""
    table = probabilities(
        pd.concat([adapted(path, added) for path in sorted(work.glob("posts-*.parquet"))], ignore_index=True)
    )
    english = table[table["lang"] == "en"]
    theirs = cued_labels(english["text"], cued)
    for name, share in CUED_SHARES.items():
        names = [column for column in COLUMNS if column.startswith(name)]
        table.loc[english.index, names] += share * (theirs[names] - english[names]).fillna(0)
    return table


def listed(raw: pd.DataFrame, posts: pd.DataFrame) -> pd.DataFrame:
    """The sentences from the word lists, alone and after a plain post. The teacher fills in what the lists lack."""
    alone = probabilities(raw.assign(lang=""))
    alone.update(with_heads(raw[["text", "sentiment", "affect"]]))
    lean = raw["sentiment"].map({"negative": -1, "positive": 1})
    alone["circumplex:valence"] = alone["circumplex:valence"].mask(alone["circumplex:valence"] * lean < 0.5, lean)
    alone["lang"] = [lang for lang in LANGUAGES for _ in range(len(list_examples(lang)))]
    plain = posts[(posts[f"sentiment:{NEUTRAL}"] > 0.85) & (posts["text"].str.len() < 90)]
    felt = alone[alone[f"sentiment:{NEUTRAL}"] + alone[f"affect:{NEUTRAL}"] < 2]
    felt = pd.concat([felt, *[felt[felt["text"].str.len() < 4]] * 6], ignore_index=True)  # Those are emoji.
    for lang, rows in felt.groupby("lang").groups.items():
        before = plain["text"][plain["lang"] == lang].sample(len(rows), replace=True, random_state=0).to_numpy()
        felt.loc[rows, "text"] = before + ". " + felt["text"][rows]
    return pd.concat([alone, alone, felt])


def foreign(data: Path) -> pd.DataFrame:
    """Subtitles and tweets in other languages, and subtitles in ours, so that it is not the genre that tells."""
    subtitles = pd.read_csv(data / "wild/labelled/xed.csv", keep_default_na=False)
    table = pd.concat([subtitles, *(profiler.read(data / name).posts for name in FOREIGN_POSTS)])[["text", "lang"]]
    table = table[table["text"].str.contains(r"(?:^|\s)[a-z]{2,} [a-z]{2}")].dropna().sample(frac=1, random_state=0)
    table = table.groupby("lang").head(2500)
    starts = table["text"].str.extract(r"^\W*(\w+ [a-z]+ [^\W\d]+)")[0]  # Short posts are the hard ones.
    table = pd.concat([table, table.assign(text=starts.to_numpy()).dropna().groupby("lang").head(1500)])
    return table.assign(foreign=1.0 - table["lang"].isin(LANGUAGES))


def student_examples(data: Path, work: Path, cued: Path, comments: pd.DataFrame) -> pd.DataFrame:
    """All of them, where a set that counts for more is repeated. `comments` are GoEmotions'."""
    added = adaptation(work)
    posts = taught(work, added, cued)
    comments = comments.drop(columns=columns("sentiment")).join(cued_labels(comments["text"], cued, "circumplex"))
    labelled = [comments, stated_moods(data, 400), emobank(data), *[model_labelled(data)] * 2]
    parts = [posts, listed(adapted(work / "lists.parquet", added), posts), *labelled, foreign(data)]
    return pd.concat(parts, ignore_index=True).fillna({"foreign": 0.0})
