"""Find each author's event, in a table or in what they posted."""

import numpy as np
import pandas as pd

import profiler
from profiler import Corpus, Lexicon, ProfilerError, Unsupported

_COLUMNS = {
    "author_id": ("author_id", "author", "user_id", "user", "handle", "username", "screen_name"),
    "date": ("date", "event_date", "event", "created_at", "time", "day"),
}


def _announcements(corpus: Corpus, phrases: str) -> pd.DataFrame:
    """The own posts that have every word of a phrase. `boy/girl` is either word, and `lab*` a stem."""
    posts, found = corpus.own_posts(), []
    for phrase in filter(None, map(str.strip, phrases.split("|"))):
        words = Lexicon(
            {word: [mark + each for each in word.split("/") for mark in ("", "#")] for word in phrase.split()}
        )
        matching = posts.take(np.flatnonzero((words.count(posts) > 0).all(axis=1)))
        columns = {name: matching.column(name) for name in ("author_id", "created_at", "post_id", "text")}
        found.append(pd.DataFrame(columns).rename(columns={"created_at": "date"}).assign(phrase=phrase))
    return pd.concat(found).drop_duplicates("post_id").dropna(subset="date")


def find_events(corpus: Corpus, events: str, phrases: str, gender: str, date_order: str | None) -> pd.DataFrame:
    """A row for each candidate, with `author_id`, `date`, and a `status` that is null for those to use."""
    if not (events or phrases.strip("| ")):
        raise Unsupported(
            "Change needs an event for each author. Give --set events=FILE with author and date, or --set phrases=TEXT."
        )
    if events and phrases:
        raise ProfilerError("Give events or phrases, not both.")
    if events:
        table = profiler.read_table(events, _COLUMNS, date_order)
        table["author_id"] = corpus.author_ids(table["author_id"])
    else:
        table = _announcements(corpus, phrases)
    if table.empty:
        raise Unsupported(
            f"{events} has no events." if events else "No post has all the words of one of those phrases."
        )
    table = table.sort_values(["author_id", "date"], ignore_index=True)
    status = pd.Series(None, table.index, "str").mask(table["author_id"].duplicated(), "not the author's first event")
    if gender != "any":
        profiles = profiler.predict(corpus, profiler.shipped_model("bot-gender"))["bot-gender"].drop_duplicates(
            "author_id"
        )
        table = table.join(profiles.set_index("author_id")[["type", "gender"]].add_prefix("predicted_"), on="author_id")
        status = status.mask(
            table["predicted_type" if gender == "human" else "predicted_gender"] != gender, f"not predicted {gender}"
        )
    return table.assign(status=status.mask(~table["author_id"].isin(corpus.authors["author_id"]), "not in the input"))
