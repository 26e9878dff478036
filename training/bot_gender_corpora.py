"""The corpora that the shipped bot-gender model learns from, as one table of posts and one of authors."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import profiler
from profiler.corpus.examples import every
from profiler_bot_gender.accounts import related_authors

COLUMNS = ["author_id", "text", "lang", "is_repost", "repost_of_author", "created_at"]
MOST_POSTS = 100
PAN_FOLDERS = {
    "pan19-en": "pan19/en",
    "pan19-es": "pan19/es",
    "pan17-en": "editions/pan17/en",
    "pan17-es": "wild/pan17/es",
    "pan15-en": "editions/pan15/en",
    "pan15-es": "editions/pan15/es",
}
ACCOUNT_TABLES = "bot-or-not-en", "bot-or-not-fr", "chirper", "reddit", "crowdflower"
ALSO_IN_PAN19 = "wild/pan17-en-also-in-pan19.txt"
GENDERS = {"female": "female", "f": "female", "male": "male", "m": "male", "bot": "bot"}


@dataclass(frozen=True)
class Accounts:
    """Posts, and their authors by `author_id`: `source`, `type`, `gender`, `group`, and `dev` for PAN 2019's split."""

    posts: pd.DataFrame
    authors: pd.DataFrame

    def where(self, chosen: pd.Series) -> "Accounts":
        """The authors in a mask, with their posts."""
        authors = self.authors[chosen]
        return Accounts(self.posts[self.posts["author_id"].isin(authors.index)], authors)


def accounts(source: str, posts: pd.DataFrame, authors: pd.DataFrame | None = None) -> Accounts:
    """One source's, with ids that no other source has. Without a table of `authors`, they are all people."""
    if authors is None:
        authors = pd.DataFrame({"type": "human"}, posts["author_id"].unique())
    posts = posts.loc[posts["author_id"].isin(authors.index), COLUMNS].groupby("author_id").head(MOST_POSTS)
    authors = authors[authors.index.isin(posts["author_id"])].rename(lambda name: f"{source}/{name}")
    usual = {"gender": None, "group": np.arange(len(authors)), "dev": False}
    authors = authors.assign(source=source, **{name: value for name, value in usual.items() if name not in authors})
    authors["group"] = source + "/" + authors["group"].astype(str)
    return Accounts(posts.assign(author_id=source + "/" + posts["author_id"]), authors)


def together(parts: list[Accounts]) -> Accounts:
    """Several sources as one."""
    posts = pd.concat([part.posts for part in parts], ignore_index=True)
    return Accounts(posts, pd.concat([part.authors for part in parts]))


def _truth(path: Path) -> pd.DataFrame:
    return pd.DataFrame([line.split(":::") for line in path.read_text(encoding="utf-8").split()]).set_index(0)


def pan(source: str, folder: Path, left_out: frozenset[str] = frozenset()) -> Accounts:
    """A PAN folder. Every edition but 2019's is taken to hold only people."""
    corpus, truth = profiler.read(folder), _truth(folder / "truth.txt")
    if not source.startswith("pan19"):
        authors = pd.DataFrame({"type": "human", "gender": truth[1].str.lower().map(GENDERS)})
        return accounts(source, corpus.posts, authors[~authors.index.isin(left_out)])
    groups = pd.Series(related_authors(every("author", corpus)), corpus.authors["author_id"])
    dev = truth.index.isin(_truth(folder / "truth-dev.txt").index)
    authors = pd.DataFrame({"type": truth[1], "gender": truth[2], "dev": dev})
    return accounts(source, corpus.posts, authors.assign(group=groups))


def account_table(source: str, path: Path) -> Accounts:
    """A table of posts with `type`, and perhaps `gender`."""
    authors = pd.read_parquet(path).groupby("author_id").first().filter(["type", "gender"])
    return accounts(source, profiler.read(path).posts, authors)


def dealt_out(source: str, texts: pd.Series, most: int) -> Accounts:
    """English texts by people, whose authors are not known, dealt out to made-up authors of 1 to `most` posts."""
    sizes = np.exp(np.random.default_rng(0).uniform(0, np.log(most + 1), len(texts))).astype(int)
    owners = np.repeat(np.arange(len(texts)), sizes)[: len(texts)].astype(str)
    table = pd.DataFrame({"author_id": owners, "text": texts.to_numpy(), "lang": "en"})
    return accounts(source, profiler.read(table).posts)


def paragraphs(sentences: pd.Series, length: int) -> pd.Series:
    """Runs of neighbouring sentences, joined."""
    return sentences.groupby(np.arange(len(sentences)) // length).agg(" ".join)


def conference(folder: Path, name: str) -> Accounts:
    """A conference's hashtag stream. Its authors are taken to be people, though a few are not."""
    return accounts(f"conference-{name}", profiler.read(folder / f"streams/conferences/{name}.parquet").posts)


def read_corpora(folder: Path) -> Accounts:
    """Every source that training uses."""
    left_out = frozenset((folder / ALSO_IN_PAN19).read_text(encoding="utf-8").split())
    parts = [pan(source, folder / path, left_out) for source, path in PAN_FOLDERS.items()]
    parts += [account_table(source, folder / f"wild/accounts/{source}.parquet") for source in ACCOUNT_TABLES]
    congress = profiler.read(folder / "streams/congress2022/posts.parquet").posts
    parts.append(accounts("congress", congress.assign(lang="en")))
    parts.append(conference(folder, "gi2019"))
    comments, prose = (
        pd.read_csv(folder / f"labelled/{name}/train.csv", keep_default_na=False)["text"]
        for name in ("goemotions", "emobank")
    )
    parts.append(dealt_out("reddit-comments", comments.head(6000), 60))
    parts.append(dealt_out("prose", paragraphs(prose, 6), 30))
    return together(parts)
