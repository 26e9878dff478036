"""Find the posts within a JSON record, for layouts where no fixed path leads to them. Each function yields dicts."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import msgspec

from profiler.read.formats.generic import POST_LISTS, USUAL_NAMES
from profiler.read.json_records import records
from profiler.read.sources import Reading, Source
from profiler.read.tables import find_column, plain_name

Object = dict[str, Any]

_AUTHOR_KEYS = [*USUAL_NAMES["author_id"].split(), *USUAL_NAMES["handle"].split()]
# What an account's own fields are called on a post.
_OF_ACCOUNT = {
    "id": "user_id",
    "idstr": "user_id_str",
    "name": "account",
    "createdat": "user_created_at",
    "lang": "user_lang",
}


def _outermost(value: Any, wanted: Callable[[Object], object]) -> Iterator[Object]:
    """The objects at any depth that are wanted, without those within them."""
    if isinstance(value, dict) and wanted(value):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _outermost(item, wanted)


def _is_tweet(value: Object) -> bool:
    return isinstance(value.get("legacy"), dict) and "full_text" in value["legacy"]


def graphql(record: Any) -> Iterator[Object]:
    """Tweets lie at a depth that differs with the page. Each gets its `original`, if it is a retweet."""
    for tweet in _outermost(record, _is_tweet):
        original = next(_outermost(tweet["legacy"].get("retweeted_status_result"), _is_tweet), None)
        for note in _outermost((original or tweet).get("note_tweet"), lambda each: isinstance(each.get("text"), str)):
            tweet["long_text"] = note["text"].replace("&", "&amp;")  # Unlike `full_text`, it is not escaped.
        yield tweet | {"original": original}


def outbox(record: Any) -> Iterator[Object]:
    """A boost names its original by address, or holds it. A note's language is a key."""
    for activity in _outermost(record, lambda each: each.get("type") in ("Create", "Announce")):
        note = activity["object"] if isinstance(activity.get("object"), dict) else {"id": activity.get("object")}
        ids = {"id": note.get("id")} if activity["type"] == "Create" else {"original": note.get("id")}
        yield activity | ids | {"object": note, "lang": next(iter(note.get("contentMap") or ()), None)}


def telegram(record: Any) -> Iterator[Object]:
    """Ids start again in each chat, and a text with links or styles is a list of pieces."""
    for chat in _outermost(record, lambda each: isinstance(each.get("messages"), list)):
        for message in _outermost(chat["messages"], lambda each: each.get("type") == "message"):
            text = message.get("text")
            if isinstance(text, list):
                text = "".join(str(piece.get("text", "") if isinstance(piece, dict) else piece) for piece in text)
            ids = {key: f"{chat.get('id')}/{message[key]}" for key in ("id", "reply_to_message_id") if key in message}
            yield message | ids | {"text": text, "forwarded": "forwarded_from" in message}


def _post_list(value: Object) -> str | None:
    """The key under which an account holds its posts. None for a post, or for a page that names no account."""
    key = find_column([key for key in value if isinstance(value[key], list)], POST_LISTS)
    has_text = find_column([key for key in value if isinstance(value[key], str)], USUAL_NAMES["text"].split())
    return (
        key if key and not has_text and find_column(value, [*_AUTHOR_KEYS, "id", "id_str", "name", "profile"]) else None
    )


def holds_accounts(source: Source) -> bool:
    """Whether one of a file's first records is an account with a list of posts, or a list of such accounts."""
    first = next((raw for raw, _ in records(replace(source, reading=Reading())) if len(raw)), [])
    for raw in first[:20]:
        try:
            record = msgspec.json.decode(raw)
        except (msgspec.MsgspecError, ValueError, RecursionError):
            continue  # Reported when it is read.
        for account in _accounts_in(record):
            posts = account[_post_list(account) or ""]
            if any(
                isinstance(post, str) or find_column(post, USUAL_NAMES["text"].split()) for post in _posts(posts[:9])
            ):
                return True
    return False


def _accounts_in(record: Any) -> list[Object]:
    if isinstance(record, dict) and not _post_list(record):
        record = record.get(find_column(record, ["users", "accounts", "authors", "data"]))
    return [
        each
        for each in (record if isinstance(record, list) else [record])
        if isinstance(each, dict) and _post_list(each)
    ]


def _posts(items: list[Any]) -> list[Any]:
    return [item for item in items if isinstance(item, str | dict)]


def accounts(record: Any) -> Iterator[Object]:
    """Each post gets its account's fields, labels too. A post may be a bare text."""
    for account in _accounts_in(record):
        posts = account.pop(_post_list(account) or "")
        profile = account.pop("profile") if isinstance(account.get("profile"), dict) else {}
        shared = {_OF_ACCOUNT.get(plain_name(key), key): value for key, value in (profile | account).items()}
        labels = {key: value for key, value in shared.items() if not find_column([key], _AUTHOR_KEYS)}
        for post in _posts(posts):
            post = post if isinstance(post, dict) else {"text": post}
            yield (labels if find_column(post, _AUTHOR_KEYS) else shared) | post
