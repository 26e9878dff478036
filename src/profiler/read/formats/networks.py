"""Bluesky, Mastodon and Telegram."""

from profiler.read.fields import VERSION, Fields

_QUIRKS = "profiler.read.formats.quirks:"
_UNPACKING = "profiler.read.formats.unpacking:"


def _record(*holders: str) -> dict[str, str]:
    """The paths within a Bluesky post record, under each key that may hold it."""
    inner = {
        "text": ["text"],
        "lang": ["langs[0]"],
        "reply_to_id": ["reply.parent.uri"],
        "quote_of_id": ["embed.record.record.uri", "embed.record.uri"],
        "created_at": ["createdAt"],
        "repost_of_id": ["subject.uri"],
    }
    return {name: " ".join(f"{holder}.{path}" for holder in holders for path in paths) for name, paths in inner.items()}


JETSTREAM = Fields(
    _record("commit.record", "record")
    | {"author_id": "did", VERSION: "time_us seq"}
    | {name: f"commit.{name} {name}" for name in ("operation", "collection", "rkey")},
    marks=["did time_us kind", "did payload{ seq", "did collection rkey"],
    envelopes=["payload"],
    adjust=_QUIRKS + "jetstream",
).reader("bluesky-jetstream", twitter=False, description="Bluesky's Jetstream events")

FEED = Fields(
    _record("post.record", "record")
    | {
        "post_id": "post.uri uri",
        "author_id": "reason.by.did post.author.did author.did",
        "handle": "reason.by.handle post.author.handle author.handle",
        "created_at": "reason.indexedAt post.record.createdAt record.createdAt",
        "repost_count": "post.repostCount repostCount",
        "reposter": "reason.by.did",
        "repost_uri": "reason.uri",
        "original_author": "post.author.did",
    },
    marks=["author{ did record{ uri", "feed["],
    envelopes=["feed", "posts"],
    notices=["cursor"],
    adjust=_QUIRKS + "bluesky_feed",
).reader("bluesky-feed", twitter=False, description="Bluesky's author feeds and search results")

RECORDS = Fields(
    _record("value") | {"post_id": "uri"},
    marks=["uri value{ createdAt"],
    envelopes=["records"],
    notices=["cursor"],
    adjust=_QUIRKS + "bluesky_records",
).reader("bluesky-records", twitter=False, description="Bluesky's listRecords")

MASTODON = Fields(
    {
        "post_id": "id",
        "author_id": "account.id",
        "handle": "account.acct",
        "created_at": "created_at",
        "text": "reblog.content content",
        "lang": "reblog.language language",
        "repost_of_id": "reblog.id",
        "repost_of_author": "reblog.account.id",
        "reply_to_id": "in_reply_to_id",
        "quote_of_id": "quote.quoted_status.id quote.quoted_status_id",
        "followers": "account.followers_count",
        "author_created_at": "account.created_at",
        "repost_count": "reblog.reblogs_count reblogs_count",
        "quote": "reblog.quote.state quote.state",
        "warning": "reblog.spoiler_text spoiler_text",
        VERSION: "edited_at",
    },
    marks=["account{ acct content"],
    envelopes=["statuses"],
    adjust=_QUIRKS + "mastodon",
).reader("mastodon", twitter=False, description="Mastodon statuses")

OUTBOX = Fields(
    {
        "post_id": "id",
        "author_id": "actor",
        "created_at": "published",
        "text": "object.content",
        "lang": "lang",
        "repost_of_id": "original",
        "reply_to_id": "object.inReplyTo",
        "quote_of_id": "object.quote object.quoteUri",
        "warning": "object.summary",
    },
    marks=["orderedItems[ actor published"],
    unpack=_UNPACKING + "outbox",
    adjust=_QUIRKS + "mastodon_outbox",
).reader("mastodon-outbox", twitter=False, description="The account export from Mastodon")

TELEGRAM = Fields(
    {
        "post_id": "id",
        "author_id": "from_id",
        "created_at": "date_unixtime date",
        "text": "text",
        "is_repost": "forwarded",
        "repost_of_author": "forwarded_from_id",
        "reply_to_id": "reply_to_message_id",
    },
    marks=["messages[ from_id type text"],
    unpack=_UNPACKING + "telegram",
).reader("telegram", twitter=False, description="Telegram Desktop's export")

READERS = (JETSTREAM, FEED, RECORDS, MASTODON, OUTBOX, TELEGRAM)
