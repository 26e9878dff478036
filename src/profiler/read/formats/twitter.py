"""Twitter's own formats, and those of the tools that collected from it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from profiler.plugins.declarations import Reader
from profiler.read.fields import Fields
from profiler.read.formats.generic import USUAL_NAMES

if TYPE_CHECKING:
    from profiler.read.sources import Source

_QUIRKS = "profiler.read.formats.quirks:"
_V1_TEXT = "{0}extended_tweet.full_text {0}full_text {0}text"
_RETWEETED = "referenced_tweets[type=retweeted]"

_V1_PATHS = {
    "post_id": "id_str id",
    "author_id": "user.id_str user.id",
    "handle": "user.screen_name",
    "created_at": "created_at",
    "text": f"{_V1_TEXT.format('retweeted_status.')} {_V1_TEXT.format('')}",
    "lang": "lang",
    "repost_of_id": "retweeted_status.id_str retweeted_status.id",
    "repost_of_author": "retweeted_status.user.id_str retweeted_status.user.screen_name",
    "reply_to_id": "in_reply_to_status_id_str",
    "quote_of_id": "quoted_status_id_str",
    "followers": "user.followers_count",
    "author_created_at": "user.created_at",
    "repost_count": "retweet_count",
    "truncated": "retweeted_status.truncated truncated",
    "extended": "retweeted_status.extended_tweet.full_text extended_tweet.full_text",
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
    "handle": "author.username",
    "created_at": "created_at",
    "text": f"{_RETWEETED}.note_tweet.text {_RETWEETED}.text note_tweet.text text",
    "lang": "lang",
    "repost_of_id": f"{_RETWEETED}.id",
    "repost_of_author": f"{_RETWEETED}.author_id",
    "reply_to_id": "referenced_tweets[type=replied_to].id",
    "quote_of_id": "referenced_tweets[type=quoted].id",
    "followers": "author.public_metrics.followers_count",
    "author_created_at": "author.created_at",
    "repost_count": "public_metrics.retweet_count",
}
V2 = Fields(
    _V2_PATHS,
    marks=[
        "__twarc{",
        "edit_history_tweet_ids[",
        "referenced_tweets[",
        "public_metrics{ text",
        "meta{ result_count",
        "data[ includes{",
        "data{ includes{",
        "data{ matching_rules[",
    ],
    envelopes=["data"],
    includes={"includes.users": "author", "includes.tweets": "referenced_tweets"},
    notices=["errors", "meta", "title"],
).reader("twitter-v2", description="Twitter API v2 from twarc: pages, flattened or the stream")

_ARCHIVE = Fields(
    {name: _V1_PATHS[name] for name in ("post_id", "created_at", "lang", "reply_to_id", "repost_count", "truncated")}
    | {"text": "full_text text", "first_mention": "entities.user_mentions[0].id_str"},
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
    },
    marks=["text referenced_tweets.retweeted.id", "text public_metrics.retweet_count"],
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
READERS = (X_ARCHIVE, TWINT, SNSCRAPE, TWARC_CSV, V1, V2, RTWEET, TAGS)
