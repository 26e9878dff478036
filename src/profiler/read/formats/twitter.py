"""Twitter's own formats, and those of the tools that collected from it."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from profiler.plugins.declarations import Reader
from profiler.read.fields import FIRST_ID, Fields
from profiler.read.formats.generic import ANY_TABLE, USUAL_NAMES

if TYPE_CHECKING:
    from profiler.read.sources import Source

_QUIRKS = "profiler.read.formats.quirks:"
_V1_TEXT = "{0}extended_tweet.full_text {0}full_text {0}text"


def _referenced(kind: str, *paths: str) -> str:
    """Paths within a post that a v2 post refers to, under the API's older names and its newer ones."""
    return " ".join(f"referenced_{noun}[type={kind}].{path}" for noun in ("tweets", "posts") for path in paths)


_V1_PATHS = {
    "post_id": "id_str id",
    "author_id": "user.id_str user.id",
    "handle": "user.screen_name",
    "created_at": "created_at",
    "text": f"{_V1_TEXT.format('retweeted_status.')} {_V1_TEXT.format('')}",
    "lang": "lang",
    "repost_of_id": "retweeted_status.id_str retweeted_status.id",
    "repost_of_author": "retweeted_status.user.id_str retweeted_status.user.screen_name",
    "reply_to_id": "in_reply_to_status_id_str in_reply_to_status_id",
    "quote_of_id": "quoted_status_id_str quoted_status_id",
    "followers": "user.followers_count",
    "author_created_at": "user.created_at",
    "repost_count": "retweet_count",
    "truncated": "retweeted_status.truncated truncated",
    "extended": "retweeted_status.extended_tweet.full_text extended_tweet.full_text",
    FIRST_ID: "edit_history.initial_tweet_id",
}
V1 = Fields(
    _V1_PATHS,
    marks=[
        "user{ id_str",
        "user{ screen_name created_at",
        "delete{ id_str",
        "user.screen_name user.id_str id_str source",
    ],
    envelopes=["statuses", "results"],
    notices=[
        "delete",
        "limit",
        "scrub_geo",
        "status_withheld",
        "user_withheld",
        "disconnect",
        "warning",
        "search_metadata",
    ],
    adjust=_QUIRKS + "twitter_v1",
).reader("twitter-v1", description="Twitter API v1.1: lines, an array or search responses")

_V2_PATHS = {
    "post_id": "id",
    "author_id": "author_id author.id",
    "handle": "author.username username",
    "created_at": "created_at",
    "text": _referenced("retweeted", "note_tweet.text", "note_post.text", "text")
    + " note_tweet.text note_post.text text",
    "lang": "lang",
    "repost_of_id": _referenced("retweeted", "id"),
    "repost_of_author": _referenced("retweeted", "author_id"),
    "reply_to_id": _referenced("replied_to", "id"),
    "quote_of_id": _referenced("quoted", "id"),
    "followers": "author.public_metrics.followers_count",
    "author_created_at": "author.created_at",
    "repost_count": "public_metrics.retweet_count public_metrics.repost_count",
    FIRST_ID: "edit_history_tweet_ids[0] edit_history_post_ids[0]",
}
V2 = Fields(
    _V2_PATHS,
    marks=[
        "__twarc{",
        "edit_history_tweet_ids[",
        "edit_history_post_ids[",
        "referenced_tweets[",
        "referenced_posts[",
        "public_metrics{ text",
        "meta{ result_count",
        "data[ includes{",
        "data{ includes{",
        "data{ matching_rules[",
    ],
    envelopes=["data"],
    includes={"includes.users": "author", "includes.tweets": "referenced_tweets", "includes.posts": "referenced_posts"},
    includes_file=("data_", "users_"),  # From academictwitteR.
    notices=["errors", "meta", "title"],
).reader("twitter-v2", description="Twitter API v2: pages, flattened, the stream or academictwitteR's files")

_USER = "core.user_results.result"
GRAPHQL = Fields(
    {
        "post_id": "rest_id legacy.id_str",
        "author_id": f"legacy.user_id_str {_USER}.rest_id user.id_str",
        "handle": f"{_USER}.core.screen_name {_USER}.legacy.screen_name user.screen_name",
        "created_at": "legacy.created_at",
        "text": "long_text original.legacy.full_text legacy.full_text",
        "lang": "legacy.lang",
        "repost_of_id": "original.rest_id original.legacy.id_str legacy.retweeted_status_id_str",
        "repost_of_author": "original.legacy.user_id_str",
        "reply_to_id": "legacy.in_reply_to_status_id_str",
        "quote_of_id": "legacy.quoted_status_id_str",
        "followers": f"{_USER}.legacy.followers_count {_USER}.relationship_counts.followers user.followers_count",
        "author_created_at": f"{_USER}.core.created_at {_USER}.legacy.created_at user.created_at",
        "repost_count": "legacy.retweet_count",
        FIRST_ID: "edit_control.initial_tweet_id edit_control.edit_tweet_ids[0]",
    },
    marks=["legacy{ full_text"],
    unpack="profiler.read.formats.unpacking:graphql",
).reader("x-graphql", description="X's GraphQL: raw responses, Zeeschuimer and scrapers")

WEB_EXPORTER = replace(
    ANY_TABLE,
    paths=USUAL_NAMES
    | {
        "repost_of_id": "retweeted_status rt_source",
        "reply_to_id": "in_reply_to replying_to",
        "quote_of_id": "quoted_status quote_source",
    },
    marks=["full_text screen_name in_reply_to retweeted_status", "content screen_name rt_source"],
).reader("twitter-web-exporter", description="JSON and CSV from twitter-web-exporter")

_ARCHIVE = Fields(
    {name: _V1_PATHS[name] for name in ("post_id", "created_at", "lang", "reply_to_id", "repost_count", "truncated")}
    | {"text": "full_text text", "first_mention": "entities.user_mentions[0].id_str"}
    | {FIRST_ID: "edit_info.edit.initialTweetId edit_info.initial.editTweetIds[0]"},
    marks=[],
    envelopes=["tweet"],
    adjust=_QUIRKS + "x_archive",
)


def _in_archive(source: Source) -> bool:
    return source.suffix == ".js" and re.fullmatch(r"tweets?(-part\d+)?", source.stem) is not None


X_ARCHIVE = Reader("x-archive", _in_archive, _ARCHIVE.read, description="The account archive from X, zipped or not")

SNSCRAPE = Fields(
    {
        "post_id": "id",
        "author_id": "user.id",
        "handle": "user.username username",
        "created_at": "date",
        "text": "retweetedTweet.rawContent retweetedTweet.content rawContent content",
        "lang": "lang",
        "repost_of_id": "retweetedTweet.id",
        "repost_of_author": "retweetedTweet.user.id",
        "reply_to_id": "inReplyToTweetId",
        "quote_of_id": "quotedTweet.id",
        "followers": "user.followersCount",
        "author_created_at": "user.created",
        "repost_count": "retweetCount",
        "url": "url",
    },
    marks=["renderedContent user{", "rawContent user{", "_type retweetCount user{"],
    notices=["_type"],
    adjust=_QUIRKS + "snscrape",
).reader("snscrape", description="snscrape's JSON Lines")

TWARC_CSV = Fields(
    _V2_PATHS
    | {
        "repost_of_id": "referenced_tweets.retweeted.id",
        "repost_of_author": "retweeted_user_id",
        "reply_to_id": "referenced_tweets.replied_to.id",
        "quote_of_id": "referenced_tweets.quoted.id",
        "references": "referenced_tweets",
        FIRST_ID: "edit_history_tweet_ids edit_history_post_ids",
    },
    marks=[
        "text referenced_tweets.retweeted.id",
        "text public_metrics.retweet_count",
        "text public_metrics.repost_count",
    ],
    adjust=_QUIRKS + "twarc_csv",
).reader("twarc-csv", description="CSV from twarc-csv")

TWINT = Fields(
    {
        "post_id": "id",
        "author_id": "user_id",
        "handle": "username",
        "created_at": "created_at",
        "text": "user_rt tweet",
        "lang": "language",
        "is_repost": "retweet",
        "repost_of_id": "retweet_id",
        "repost_of_author": "user_rt_id",
        "repost_count": "retweets_count nretweets",
        "url": "link",
        "quote_url": "quote_url",
        "day": "date",
        "clock": "time",
        "offset": "timezone",
    },
    marks=["tweet conversation_id timezone username"],
    adjust=_QUIRKS + "twint",
).reader("twint", description="Twint's CSV and JSON Lines")

RTWEET = Fields(
    USUAL_NAMES, marks=["status_id user_id screen_name text is_retweet"], adjust=_QUIRKS + "rtweet", open_ended=True
).reader("rtweet", description="CSV from rtweet before 1.0")

TAGS = Fields(USUAL_NAMES, marks=["id_str from_user text"], open_ended=True).reader("tags", description="A TAGS sheet")

# Those that are told by fewer names come later.
READERS = (X_ARCHIVE, GRAPHQL, WEB_EXPORTER, TWINT, SNSCRAPE, TWARC_CSV, V1, V2, RTWEET, TAGS)
