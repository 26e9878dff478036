"""Anyone's table or flat JSON, by its column names, and the posts table that `profiler convert` writes."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from profiler.plugins.declarations import Reader
from profiler.read.fields import Fields

if TYPE_CHECKING:
    from profiler.read.sources import Source

# In order of preference. Letter case, spaces and punctuation do not count.
USUAL_NAMES = {
    "post_id": "post_id tweet_id_str tweet_id status_id id_str message_id comment_id id",
    "author_id": "author_id author_id_str user_id_str user_id from_user_id_str account_id user.id_str user.id "
    "author.id account.id author_did sender_id owner_id",
    "handle": "handle screen_name user_screen_name author_screen_name username author_username author_handle "
    "user_handle twitter_handle user_username from_user user.screen_name user.screenName user.username author.username "
    "author.userName author.screen_name author.handle account.acct author user account "
    "author_name account_name usuario",
    "created_at": "created_at timestamp datetime tweet_created_at tweet_created tweet_time tweet_date tweet_timestamp "
    "posted_at published_at publish_date published_date post_date post_created_date date_posted date_created "
    "created_time create_time creation_date created_date created_utc created date_time timestamp_ms utc_date "
    "date fecha time",
    "text": "retweeted_status.extended_tweet.full_text retweeted_status.full_text retweeted_status.text "
    "retweeted_tweet.text extended_tweet.full_text note_tweet.text full_text text tweet_text "
    "post_text raw_content tweet content message body post comment tweet_content comment_text original_tweet texto",
    "lang": "lang language tweet_language",
    "is_repost": "is_repost is_retweet is_rt is_reblog is_reshare",
    "repost_of_id": "repost_of_id retweet_of_id retweeted_status_id_str retweeted_status_id retweet_status_id "
    "retweeted_tweet_id retweeted_id retweet_tweet_id retweet_id retweeted_status.id_str retweeted_status.id "
    "retweeted_tweet.id retweetedTweet.id retweet.id",
    "repost_of_author": "repost_of_author retweeted_user_id retweet_user_id retweeted_username retweet_screen_name "
    "retweeted_status.user.id_str retweeted_status.user.id retweeted_tweet.author.id",
    "reply_to_id": "reply_to_id in_reply_to_status_id_str in_reply_to_status_id in_reply_to_tweet_id in_reply_to_id "
    "reply_to_status_id reply_to_sid",
    "quote_of_id": "quote_of_id quoted_status_id_str quoted_status_id quoted_tweet_id quoted_tweet_tweet_id quote_id",
    "truncated": "truncated",
    "followers": "followers followers_count follower_count user_followers user_followers_count user.followers_count "
    "user.followersCount author.followers",
    "author_created_at": "author_created_at user_created_at user_created account_created_at account_creation_date "
    "user.created_at",
    "repost_count": "repost_count retweet_count retweets_count retweets reposts public_metrics.retweet_count",
    "url": "status_url tweet_url permalink url link",
}
_EXTRAS = {
    "clock": "time",
    "kind": "tweet_type post_type reference_type referenced_tweets_type sourcetweet_type engagement_type type",
    "kind_of_id": "retweet_or_quote_id sourcetweet_id referenced_tweet_id referenced_tweets_id",
    "retweet": "retweet repost rt",
    "maybe_handle": "name",
}
# Public sets without a header: a pattern of a row's cells with tabs between them, and the columns' names.
HEADERLESS = {
    r"(?s)([^\t]*\t){2}\w{3} \w{3} \d\d [\d:]{8} [A-Z]{3} 2009\t.*": "polarity id date query user text",
}
# Files of an export that hold no posts: a pattern of the stem, and the stem of the file that they go with.
SIDE_FILES = {r"(?:users|errors)_(\d+)": r"data_\1", "actor|likes|bookmarks": "outbox"}
POST_LISTS = ("tweets", "tweet", "posts", "statuses", "timeline", "texts", "messages", "comments", "documents")

ANY_TABLE = Fields(
    USUAL_NAMES | _EXTRAS,
    marks=USUAL_NAMES["text"].split(),
    envelopes=("posts", "tweets", "statuses", "data", "results", "items"),
    adjust="profiler.read.formats.quirks:table",
    open_ended=True,
)
TABLE = ANY_TABLE.reader(
    "table", last_resort=True, description="CSV, TSV, Excel, JSON, Parquet or R with a column of text"
)

_ACCOUNTS = replace(
    ANY_TABLE, marks=[f"{key}[" for key in POST_LISTS], envelopes=(), unpack="profiler.read.formats.unpacking:accounts"
)


def _holds_accounts(source: Source) -> bool:
    from profiler.read.formats.unpacking import holds_accounts

    return _ACCOUNTS.recognises(source) and holds_accounts(source)


ACCOUNTS = Reader(
    "accounts", _holds_accounts, _ACCOUNTS.read, description="JSON accounts that each hold a list of posts"
)

_OWN = [name for name in USUAL_NAMES if name != "url"]
POSTS_TABLE = Fields(
    {name: name for name in _OWN},
    marks=[" ".join(_OWN)],
    adjust="profiler.read.formats.quirks:posts_table",
    open_ended=True,
).reader("posts-table", twitter=False, description="What `profiler convert` writes")
