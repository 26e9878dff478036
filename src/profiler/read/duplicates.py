"""Collapse the copies of a post into one row, and give different posts different ids, whatever the rows' order."""

import logging
import re
from collections.abc import Sequence

import pandas as pd

from profiler.corpus.posts import COLUMNS, LABEL_PREFIX
from profiler.errors import counted, listed
from profiler.read.fields import DELETED, EDIT_COLUMNS, FRAME_ROWS, LATEST_ID, VERSION
from profiler.read.ids import STAND_IN
from profiler.read.values import matching_names

logger = logging.getLogger(__name__)

# Twitter cuts a text near 140 characters with an ellipsis, or near 280 without. Half a word and a link may end it.
_CUT_WITH_ELLIPSIS, _CUT_WITHOUT = 100, 250
_CUT_END = r"\S{0,30}\s*(?:https?://\S*)?$"
_ELLIPSIS = r"(?:…|\.\.\.)\s*(?:https?://\S*)?$"
_SPELLING = r"^(?:@\w+\s+)+|\s+"  # What one tool saves and another does not: a reply's mentions, and line breaks.
_ROWS = LABEL_PREFIX + FRAME_ROWS
# What differs between two collections of one post.
_COUNTER = re.compile(r"count|like|favou?rite|retweets|replies|views|follow|friends|^label:(score|index|unnamed)", re.I)


def collapse(table: pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
    """The table with one row for each post: its fullest copy, at the place of its first.

    Different posts with one id all stay, and get `~2` and so on in order of time, author and text. A label on which
    copies disagree is left empty, and so is a counter such as `like_count` if one of `labels` names it.
    """
    if table["post_id"].is_unique:
        return table
    repeated = table[table["post_id"].duplicated(keep=False)]
    rows = _latest_versions(repeated.assign(length=repeated["text"].str.len(), place=repeated.index))
    rows = rows.sort_values(["length", "repost_count", "followers", "text", "created_at"], ascending=False)
    post = _post_numbers(rows)
    posts = rows[table.columns].groupby(post).first()
    _empty_disputed_labels(posts, rows, post, labels)
    if _ROWS in rows:
        posts[_ROWS] = (rows[_ROWS] + " ").groupby(post).sum()
    posts = posts.set_axis(rows["place"].groupby(post).min().to_numpy())
    return pd.concat([table.drop(repeated.index), _with_suffixes(posts)]).sort_index()


def _latest_versions(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the versions that an edit or a deletion replaced. One that kept its id keeps its place."""
    if VERSION not in rows:
        return rows
    version = rows[VERSION].fillna("").rank(method="dense")
    place = rows.groupby(["post_id", *rows.columns.intersection([LATEST_ID])], dropna=False)["place"].transform("min")
    rows = rows.assign(place=place.where(rows[VERSION].notna(), rows["place"]))
    return rows[version == version.groupby(rows["post_id"]).transform("max")]


def as_last_edited(table: pd.DataFrame) -> pd.DataFrame:
    """A collapsed table without its deleted posts, and with each edited post under its latest id."""
    if DELETED in table:
        table = table[~table[DELETED].isin([True])]
    if LATEST_ID in table:
        table = table.assign(post_id=table[LATEST_ID].fillna(table["post_id"]))
    return table.drop(columns=[*EDIT_COLUMNS, STAND_IN], errors="ignore")


def _post_numbers(rows: pd.DataFrame) -> pd.Series:
    """A number for each row, which copies of one post share. The rows come longest text first."""

    def numbered(*keys: str | pd.Series) -> pd.Series:
        return rows.groupby(list(keys), dropna=False, sort=False).ngroup()

    # Without an id, only an author and a time can show that a text was seen twice and not said twice.
    unidentified = rows[STAND_IN] & (rows["author_id"].isna() | rows["created_at"].isna())
    by_id = numbered("post_id", "author_id", rows.index.to_series().where(unidentified, -1))
    fullest = rows["text"].groupby(by_id).transform("first")
    differing = rows["text"] != fullest
    same = _same_text(rows[differing], fullest[differing])
    # An id that has different texts is a thread's or an article's, so under it the text and the time must be the same.
    shared = by_id.isin(by_id[same.index[~same]])
    return numbered(by_id, rows["text"].where(shared), rows["created_at"].where(shared)) if shared.any() else by_id


def _same_text(rows: pd.DataFrame, fullest: pd.Series) -> pd.Series:
    """Whether each row's text is the fullest one, spaced another way or cut short."""
    text, length = rows["text"], rows["length"]
    cut = rows["truncated"] | (rows["is_repost"] & (length == 0)) | (length >= _CUT_WITHOUT)
    cut |= (length >= _CUT_WITH_ELLIPSIS) & text.str.contains(_ELLIPSIS)
    starts = text[cut].str.replace(_CUT_END, "", n=1, regex=True).str.replace(_SPELLING, "", regex=True)
    wholes = fullest[cut].str.replace(_SPELLING, "", regex=True)
    begun = pd.Series(list(map(str.startswith, wholes, starts)), starts.index, bool)
    respaced = text.str.replace(r"\s+", "", regex=True) == fullest.str.replace(r"\s+", "", regex=True)
    return respaced | begun.reindex(rows.index, fill_value=False)


def _empty_disputed_labels(posts: pd.DataFrame, rows: pd.DataFrame, post: pd.Series, wanted: Sequence[str]) -> None:
    columns = [name for name in posts if name.startswith(LABEL_PREFIX) and name != _ROWS]
    named = matching_names(columns, [LABEL_PREFIX + name for name in wanted])
    for name in [name for name in columns if name in named or not _COUNTER.search(name)]:
        disputed = rows[name].str.lower().str.removesuffix(".0").groupby(post).nunique() > 1
        if disputed.any():
            ids, label = listed(posts["post_id"][disputed]), name.removeprefix(LABEL_PREFIX)
            logger.warning("Copies of post %s disagree on %s, so it has none.", ids, label)
            posts[name] = posts[name].mask(disputed)


def _with_suffixes(posts: pd.DataFrame) -> pd.DataFrame:
    clashing = posts[posts["post_id"].duplicated(keep=False)]
    clashing = clashing.sort_index().sort_values(list(dict.fromkeys(["created_at", "author_id", "text", *COLUMNS])))
    number = clashing.groupby("post_id").cumcount() + 1
    ids = (clashing["post_id"] + "~" + number.astype("str"))[number > 1]
    if given := int((~clashing[STAND_IN][number > 1]).sum()):
        logger.warning("%s had the id of a different post, and got a suffix such as ~2.", counted(given, "post"))
    return posts.assign(post_id=ids.reindex(posts.index).fillna(posts["post_id"]))
