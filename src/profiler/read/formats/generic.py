"""Anyone's table or flat JSON, by its column names, and the posts table that `profiler convert` writes."""

from profiler.read.fields import Fields

# In order of preference. Letter case, spaces and punctuation do not count.
USUAL_NAMES = {
    "post_id": "post_id tweet_id status_id id_str message_id comment_id id",
    "author_id": "author_id user_id_str user_id from_user_id_str account_id user.id_str user.id author.id",
    "handle": "handle username screen_name user_screen_name author_username author_handle from_user user.screen_name "
    "user.username author.username author user account",
    "created_at": "created_at timestamp datetime tweet_created_at tweet_created tweet_time posted_at published_at "
    "created_utc created date_time date time",
    "text": "retweeted_status.extended_tweet.full_text retweeted_status.full_text retweeted_status.text "
    "extended_tweet.full_text note_tweet.text full_text text tweet_text "
    "post_text raw_content tweet content message body post comment",
    "lang": "lang language tweet_language",
    "is_repost": "is_repost is_retweet is_rt",
    "repost_of_id": "repost_of_id retweet_of_id retweeted_status_id retweet_status_id retweeted_tweet_id retweeted_id "
    "retweet_tweet_id retweet_id retweeted_status.id_str retweeted_status.id",
    "repost_of_author": "repost_of_author retweeted_user_id retweet_user_id retweeted_username retweet_screen_name",
    "reply_to_id": "reply_to_id in_reply_to_status_id_str in_reply_to_status_id in_reply_to_tweet_id in_reply_to_id "
    "reply_to_status_id",
    "quote_of_id": "quote_of_id quoted_status_id_str quoted_status_id quoted_tweet_id",
    "truncated": "truncated",
    "followers": "followers followers_count follower_count user_followers user_followers_count user.followers_count",
    "author_created_at": "author_created_at user_created_at user_created account_created_at user.created_at",
    "repost_count": "repost_count retweet_count retweets_count retweets reposts",
    "url": "status_url tweet_url permalink url link",
}
_EXTRAS = {"clock": "time", "kind": "tweet_type", "retweet": "retweet"}

TABLE = Fields(
    USUAL_NAMES | _EXTRAS,
    marks=USUAL_NAMES["text"].split(),
    envelopes=("posts", "tweets", "statuses", "data", "results", "items"),
    adjust="profiler.read.formats.quirks:table",
    open_ended=True,
).reader("table", last_resort=True, description="CSV, TSV, Excel, JSON or Parquet with a column of text")

_OWN = [name for name in USUAL_NAMES if name != "url"]
POSTS_TABLE = Fields(
    {name: name for name in _OWN},
    marks=[" ".join(_OWN)],
    adjust="profiler.read.formats.quirks:posts_table",
    open_ended=True,
).reader("posts-table", twitter=False, description="What `profiler convert` writes")
