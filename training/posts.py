"""The real posts that the shipped models are taught on, and our model-made labels for a few thousand of them."""

import hashlib
from pathlib import Path

import pandas as pd

import profiler

# By the first 12 digits of a text's SHA-256. `value` says whether it appeals to one. A large language model read each
# post once. `train` teaches, `dev` calibrates, and `test` only measures.
LABELS = Path(__file__).with_name("post_labels.csv")
CORPORA = (
    *("editions/pan17/en", "pan19/en", "streams/congress2022", "wild/accounts/crowdflower.parquet"),
    *("wild/accounts/reddit.parquet", "wild/pan17/es", "pan19/es"),
)


def own_posts(data: Path) -> pd.DataFrame:
    """`author_id`, `text`, `lang` and `source` of the distinct posts of the `CORPORA` in `data`, where it is kept."""
    if not (kept := data / "own-posts.parquet").exists():
        names = [name for name in CORPORA if (data / name).exists()]
        tables = [profiler.read(data / name).posts.query("not is_repost").assign(source=name) for name in names]
        table = pd.concat(tables, ignore_index=True)[["author_id", "text", "lang", "source"]]
        table = table.drop_duplicates("text").sample(frac=1, random_state=7)
        hashes = [hashlib.sha256(text.encode()).hexdigest()[:12] for text in table["text"]]
        table.assign(hash=hashes).to_parquet(kept, index=False)
    return pd.read_parquet(kept)


def labelled_posts(data: Path) -> pd.DataFrame:
    """The posts that `LABELS` has, with its columns."""
    return own_posts(data).merge(pd.read_csv(LABELS, dtype={"hash": str}).drop(columns="lang"), on="hash")
