"""What each format's paths cannot say. Every function changes a batch's columns in place."""

import html
import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import LABEL_PREFIX, TEXT
from profiler.errors import ProfilerError
from profiler.read.fields import DELETED, FIRST_ID, Columns, Fields
from profiler.read.ids import ID_COLUMNS, exact_ids, id_in_link, mark_rounded, time_in_id
from profiler.read.json_fields import json_columns
from profiler.read.sources import Source
from profiler.read.times import read_times
from profiler.read.values import among, as_text, captured, concatenated, flags, null_where, stated
from profiler.support.shielding import SHIELDED, UNSHIELD

_BLUESKY_POSTS = ("app.bsky.feed.post", "app.bsky.feed.repost")
_DID = "^at://(?P<did>[^/]+)"
# In Mastodon's HTML: a run of tags that start or end blocks, and one between the items of a list.
_BLOCK_TAGS = r"(?:\s*</?(?:p|ul|ol|blockquote|pre|h[1-6]|div)(?:\s[^>]*)?>\s*|\s*</?li(?:\s[^>]*)?>\s*)+"
_NEXT_ITEM = r"\s*</li>\s*<li(?:\s[^>]*)?>"
_QUOTE_LINK = r'(?s)<p class="quote-inline">.*?</p>|<span class="quote-inline">.*?</a>\s*</span>'


def _get(columns: Columns, name: str) -> pa.Array:
    return as_text(columns[name]) if name in columns else pa.nulls(len(columns["text"]), TEXT)


def table(columns: Columns, source: Source) -> None:
    """A time of day may have a column beside the date's, and a repost may be marked by a word."""
    day, clock = stated(_get(columns, "created_at")), stated(_get(columns, "clock"))
    apart = pc.and_(pc.match_substring_regex(clock, r"^\d{1,2}:\d\d"), pc.invert(pc.match_substring(day, ":")))
    if pc.any(apart).as_py():
        columns["created_at"] = pc.if_else(apart.fill_null(False), concatenated(day, " ", clock), day)
    kind = pc.ascii_lower(stated(_get(columns, "kind")))
    reposts = among(kind, "retweet", "retweeted", "repost", "reposted", "reblog", "rt")
    if reposts.true_count:
        columns["is_repost"] = pc.or_(reposts, flags(_get(columns, "is_repost")).fill_null(False))
    for name, rows in (("repost_of_id", reposts), ("quote_of_id", among(kind, "quote", "quoted"))):
        if name not in columns and "kind_of_id" in columns:
            columns[name] = null_where(mark_rounded(columns["kind_of_id"]), pc.invert(rows))
    if LABEL_PREFIX + "polarity" in columns and LABEL_PREFIX + "query" in columns:  # Sentiment140 escapes one more.
        columns["text"] = pc.replace_substring(_get(columns, "text"), "&quot;", '"')


def posts_table(columns: Columns, source: Source) -> None:
    """Take off the apostrophe that keeps a spreadsheet from running a cell."""
    if source.suffix == ".csv":
        for name in list(columns):
            cells = pc.replace_substring_regex(as_text(columns.pop(name)), *UNSHIELD)
            columns[re.sub(f":'(?={SHIELDED})", ":", name, count=1)] = cells


def twitter_v1(columns: Columns, source: Source) -> None:
    """`truncated` is also true where the whole text is in `extended_tweet`."""
    if "truncated" in columns:
        columns["truncated"] = pc.and_(flags(columns["truncated"]), stated(_get(columns, "extended")).is_null())


def snscrape(columns: Columns, source: Source) -> None:
    """`jq` rounds the bare integer ids, but not the one in the link."""
    columns["post_id"] = pc.coalesce(id_in_link(_get(columns, "url")), _get(columns, "post_id"))


def twarc_csv(columns: Columns, source: Source) -> None:
    """Line breaks are written as two characters. Before September 2021, references were one column of JSON."""
    columns["text"] = pc.replace_substring(_get(columns, "text"), "\\n", "\n")
    columns[FIRST_ID] = captured(_get(columns, FIRST_ID), r"(?P<id>\d{5,})")
    for name, kind in (("repost_of_id", "retweeted"), ("reply_to_id", "replied_to"), ("quote_of_id", "quoted")):
        if name not in columns and "references" in columns:
            columns[name] = captured(_get(columns, "references"), rf"{kind}\W+id\W+(?P<id>\d+)")


def twint(columns: Columns, source: Source) -> None:
    """Times are the scraper's local time under an ambiguous name, so they are taken from the id where it has one."""
    reposts = flags(_get(columns, "is_repost"))
    if pc.any(pc.and_(reposts, pc.utf8_is_digit(_get(columns, "created_at")))).as_py():
        raise ProfilerError(
            f"{source.name} has retweets from a Twint older than October 2020, which does not say who reposted whom. "
            "Remove the rows where `retweet` is true."
        )
    ids = pc.coalesce(id_in_link(_get(columns, "url")), exact_ids(_get(columns, "post_id"))[0])
    own_id = pc.if_else(reposts, pc.coalesce(exact_ids(_get(columns, "post_id"))[0], ids), ids)
    times = time_in_id(own_id)
    offset = captured(_get(columns, "offset"), r"^(?P<offset>[+-]\d{4})$").fill_null("")
    local = null_where(concatenated(_get(columns, "day"), " ", _get(columns, "clock"), offset), times.is_valid())
    columns["created_at"] = pc.coalesce(
        times, read_times(local, source.reading.date_order, source.name).cast(times.type)
    )
    columns["quote_of_id"] = id_in_link(_get(columns, "quote_url"))


def rtweet(columns: Columns, source: Source) -> None:
    """Every id has an `x` in front."""
    for name in ID_COLUMNS:
        columns[name] = pc.replace_substring_regex(_get(columns, name), r"^x(\d+|NA)$", r"\1")


def _archive_file(source: Source, stem: str, envelope: str, paths: list[str]) -> pd.DataFrame:
    """These fields, and no others, of the files called `stem` beside an archive's tweets."""
    files = [
        f
        for f in source.siblings
        if f.parts[:-1] == source.parts[:-1] and re.fullmatch(rf"{stem}(-part\d+)?\.js", f.parts[-1])
    ]
    fields = Fields({}, [], envelopes=[envelope])
    found = [pa.table(batch).to_pandas() for file in files for batch, _ in json_columns(file, fields, paths, [])]
    return (pd.concat(found) if found else pd.DataFrame()).reindex(columns=paths).astype("str")


def x_archive(columns: Columns, source: Source) -> None:
    """The author is in `account.js`, and the whole of a long post in `note-tweet.js` under the same time."""
    size = len(columns["text"])
    account = _archive_file(source, "account", "account", ["accountId", "username", "createdAt"])
    known = account.iloc[0].tolist() if len(account) else [source.name.rpartition("/")[0] or "archive", None, None]
    for name, value in zip(("author_id", "handle", "author_created_at"), known, strict=True):
        columns[name] = pa.repeat(pa.scalar(value, TEXT, from_pandas=True), size)
    text = _get(columns, "text")
    reposts = pc.starts_with(text, "RT @")
    mention = _get(columns, "first_mention")
    columns["repost_of_author"] = null_where(mention, pc.invert(reposts))
    notes = _archive_file(source, "note-tweet", "noteTweet", ["createdAt", "core.text"]).dropna()
    if len(notes):
        noted, posted = (
            read_times(pa.array(times, TEXT), None, source.name).to_pandas().dt.floor("s")
            for times in (notes["createdAt"].tolist(), _get(columns, "created_at"))
        )
        # The posts of a thread share a second, so the first words tell them apart. A reply's note lacks its mentions.
        cut = text.to_pandas().str.extract(r"(?s)^((?:@\w+ )*)(.*)$")
        whole = dict(zip(zip(noted, notes["core.text"].map(_opening), strict=True), notes["core.text"], strict=True))
        found = pd.Series(
            [whole.get(key) for key in zip(posted, cut[1].fillna("").map(_opening), strict=True)], dtype="str"
        )
        found = found.where(found.str.startswith("@"), cut[0] + found)
        columns["text"] = pc.coalesce(pa.array(found.tolist(), TEXT, from_pandas=True), text)


def _opening(text: str) -> str:
    return re.sub(r"@\w+|&\w+;|https?://\S+|\W", "", text)[:20]


def jetstream(columns: Columns, source: Source) -> None:
    """Only events of posts and reposts count. Their ids are put together from three fields."""
    collection = _get(columns, "collection")
    columns["skip"] = pc.invert(among(collection, *_BLUESKY_POSTS))
    columns[DELETED] = among(_get(columns, "operation"), "delete")
    columns["post_id"] = concatenated("at://", _get(columns, "author_id"), "/", collection, "/", _get(columns, "rkey"))
    columns["repost_of_author"] = captured(_get(columns, "repost_of_id"), _DID)


def bluesky_records(columns: Columns, source: Source) -> None:
    """The author and the kind of record are parts of its address. A like has a `subject`, as a repost has."""
    collection = captured(_get(columns, "post_id"), "^at://[^/]+/(?P<collection>[^/]+)")
    columns["skip"] = pc.and_(collection.is_valid(), pc.invert(among(collection, *_BLUESKY_POSTS)))
    columns["author_id"] = captured(_get(columns, "post_id"), _DID)
    columns["repost_of_author"] = captured(_get(columns, "repost_of_id"), _DID)


def bluesky_feed(columns: Columns, source: Source) -> None:
    """On a repost, `post` is the original."""
    reposter, original = _get(columns, "reposter"), _get(columns, "post_id")
    own = reposter.is_null()
    columns["post_id"] = pc.coalesce(
        _get(columns, "repost_uri"), concatenated(reposter, "/repost/", original), original
    )
    columns["repost_of_id"] = null_where(original, own)
    columns["repost_of_author"] = null_where(_get(columns, "original_author"), own)
    for name in ("reply_to_id", "quote_of_id"):
        columns[name] = null_where(_get(columns, name), pc.invert(own))


def mastodon(columns: Columns, source: Source) -> None:
    """The text is HTML, in which links, mentions and hashtags are split over tags. A content warning is a label."""
    text = _get(columns, "text")
    quotes = pc.coalesce(_get(columns, "quote"), _get(columns, "quote_of_id")).is_valid()
    text = pc.if_else(quotes, pc.replace_substring_regex(text, _QUOTE_LINK, ""), text)  # The server added it.
    for pattern, spacing in ((_NEXT_ITEM, "\n"), (_BLOCK_TAGS, "\n\n"), (r"<br\s*/?>", "\n"), ("<[^>]*>", "")):
        text = pc.replace_substring_regex(text, pattern, spacing)
    columns["text"] = pa.array([each and html.unescape(each.strip("\n")) for each in text.to_pylist()], TEXT)
    if "warning" in columns:
        columns[LABEL_PREFIX + "content_warning"] = columns["warning"]


def mastodon_outbox(columns: Columns, source: Source) -> None:
    """Accounts are named by their addresses."""
    mastodon(columns, source)
    columns["handle"] = captured(_get(columns, "author_id"), "/users/(?P<name>[^/]+)$")
    columns["repost_of_author"] = captured(_get(columns, "repost_of_id"), "^(?P<account>.+)/statuses/")
