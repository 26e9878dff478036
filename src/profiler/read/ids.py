"""Keep ids exact. One that a spreadsheet or a float rounded is recovered or replaced, and never trusted."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import TEXT
from profiler.read.values import as_text, captured, concatenated, null_where, stated
from profiler.support.arrays import Array

ID_COLUMNS = ("post_id", "author_id", "repost_of_id", "repost_of_author", "reply_to_id", "quote_of_id")
STAND_IN = "(stand-in)"  # A column while reading: the post's id is not the input's.
TWITTER_EPOCH_MS = 1288834974657

_EXPONENT = r"^\d([.,]\d+)?([eE]\+\d+|E\d\d)$|^\d[.,]\d+e\d+$"
_DRESSING = np.isin(np.arange(256), list(".,+'= xE\xa0\u202f".encode()))
_GROUPED = r"^\d{1,3}([,. \x{a0}\x{202f}]\d{3}){2,}$"
# How spreadsheets, rtweet and this package's own CSV shield a long number, and what a float column adds to a short one.
_DRESSED = r"^(?:'(.+)|=\"(.*)\"|x(\d{5,})|(\d{1,15})\.0+)$"


def _may_be_dressed(text: pa.Array) -> bool:
    """Whether any id has a character that the patterns look for. Most columns have none, and patterns are slow."""
    return bool(_DRESSING[np.frombuffer(text.buffers()[2] or b"", np.uint8)].any())


def mark_rounded(column: pa.Array, files: Array | None = None) -> pa.Array:
    """Ids as text. If a file's long ones have passed through a float they get an exponent, which shows it.

    One id cannot tell, since a real one may end in zeros. A column can: nearly all of its long ids do. `files` numbers
    each row's file, where there are several.
    """
    text = stated(column)
    if _may_be_dressed(text):
        text = pc.if_else(pc.match_substring_regex(text, _GROUPED), pc.replace_substring_regex(text, r"\D", ""), text)
    long = pc.and_(pc.ascii_is_decimal(text), pc.is_in(pc.binary_length(text), pa.array([18, 19], pa.int64())))
    if not long.true_count:
        return text
    rows = long.fill_null(False).to_numpy(zero_copy_only=False)
    files = np.zeros(len(text), int) if files is None else files
    rounded = rows & np.isin(files, _rounded_files(text.filter(long).cast(pa.uint64()).to_numpy(), files[rows]))
    if not rounded.any():
        return text
    return pc.if_else(rounded, pc.replace_substring_regex(text, r"^(\d)(\d+)$", r"\1.\2e+18"), text)


def _rounded_files(ids: Array, files: Array) -> Array:
    """The files whose ids all have at most 17 significant digits, or are all floats, too often for chance."""
    short = ids % np.where(ids < 10**18, 10, 100).astype(np.uint64) == 0
    all_short, all_floats = (
        np.bincount(files, ~each) == 0 for each in (short, ids.astype(float).astype(np.uint64) == ids)
    )
    suspect = (all_short | all_floats)[files]
    files, ids = np.unique([files[suspect].astype(np.uint64), ids[suspect]], axis=1)
    zeros = np.sum([ids % np.uint64(10**place) == 0 for place in range(1, 5)], axis=0)
    zeros, distinct = (np.bincount(files.astype(int), each, len(all_short)) for each in (zeros, None))
    return np.flatnonzero((all_short & (zeros >= 4)) | (all_floats & (distinct >= 30)))


def exact_ids(column: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The ids that can be trusted, and a mask of those that were ruined."""
    text = stated(column)
    if not _may_be_dressed(text):
        return text, pa.array(np.zeros(len(text), bool))
    text = pc.replace_substring_regex(text, _DRESSED, r"\1\2\3\4")
    ruined = pc.match_substring_regex(text, _EXPONENT + r"|^\d{16,}\.0+$").fill_null(False)
    return null_where(text, ruined), ruined


def id_in_link(links: pa.Array) -> pa.Array:
    """The id in a link to a tweet."""
    return captured(as_text(links), r"/status(?:es)?/(?P<id>\d+)")


def time_in_id(ids: pa.Array) -> pa.Array:
    """When a tweet was posted, to the second, from an id given out since November 2010."""
    digits = captured(ids, r"^(?P<id>\d{15,18}|[1-8]\d{18})$").cast(pa.int64())
    seconds = pc.divide(pc.add(pc.shift_right(digits, 22), TWITTER_EPOCH_MS), 1000)
    return seconds.cast(pa.timestamp("s", "UTC"))


def with_post_ids(table: pd.DataFrame) -> pd.DataFrame:
    """With a stand-in for each missing post id: a hash of the text, the author and the time, which equal rows share."""
    table = table.assign(**{STAND_IN: table["post_id"].isna()})
    if not table["post_id"].hasnans:
        return table
    rows = table.loc[table[STAND_IN], ["text", "author_id", "created_at"]]
    author = pa.array(rows["author_id"].str.lower().fillna(""), TEXT)
    time = pa.array(rows["created_at"].dt.floor("s")).cast(pa.int64()).cast(TEXT).fill_null("")
    ids = stand_in_ids(rows["text"], author, time).to_pandas().set_axis(rows.index)
    return table.assign(post_id=table["post_id"].fillna(ids))


def stand_in_ids(texts: pd.Series, author: pa.Array | str = "", time: pa.Array | str = "") -> pa.Array:
    """Hashes, without what saving a file again may change: line ends and outer spaces."""
    text = pa.array(texts.str.replace("\r", "").str.strip(), TEXT)
    content = concatenated(text, "\0", author, "\0", time).cast(pa.large_binary())
    hashes = pd.util.hash_array(content.to_numpy(zero_copy_only=False), categorize=False)
    digits = pa.array(np.frombuffer(hashes.astype(">u8").tobytes().hex().encode(), "S16")).cast(TEXT)
    return concatenated("post-", digits)
