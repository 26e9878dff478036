"""The analysis `moods`: how mood words are used, on the circumplex."""

import warnings
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from profiler import SIGNIFICANT, Corpus, Documents, Findings, Kind, Matches, Unsupported, holm, local_times
from profiler_affect.charts import circumplexes
from profiler_affect.mood_tags import mood_words, posts_with_moods, trailing_tags
from profiler_affect.wordlists import MIDPOINT, mood_lexicon, terms

ENOUGH_TAGS = 500  # With fewer, `auto` takes mood words.
TIMES_OF_DAY = {"morning": 5, "afternoon": 12, "evening": 17, "nightowl": 22}  # Each from this hour.
DAYS = {"weekdays": 4, "weekends": 3}  # Monday to Thursday, and Friday to Sunday.
QUADRANTS = {(True, True): "Q1", (False, True): "Q2", (False, False): "Q3", (True, False): "Q4"}


def _uses(posts: Documents, names: list[str], match: str, own_lexicon: bool) -> tuple[Matches, str]:
    tags = trailing_tags(posts, names)
    if match == "hashtags" or (match == "auto" and len(tags.entries) >= ENOUGH_TAGS):
        return tags, "A mood counts as a hashtag at the end of a post, as in the paper."
    said = "A mood counts as a word or hashtag anywhere in a post, unless it is negated."
    words = mood_words(posts, names, () if own_lexicon else terms("ambiguous"))
    return (
        words,
        f"{said} The paper counts only a hashtag at the end, and this input has {len(tags.entries):,} of those.",
    )


def _entropy(posts: Documents, found: Matches, uses: pd.DataFrame) -> pd.Series:
    """For each mood, the entropy in bits of the other words of its posts."""
    using = posts.take(uses["entry"].to_numpy())
    positions, offsets = using.positions()
    words = pd.DataFrame(
        {"mood": np.repeat(uses["mood"].to_numpy(), np.diff(offsets)), "word": posts.tokens.hashes[positions]}
    )
    words = words[(posts.tokens.kinds[positions] <= Kind.HASHTAG) & ~np.isin(positions, found.starts)]
    return words.value_counts().groupby("mood").agg(lambda counts: stats.entropy(counts, base=2)).astype(float)


def _activity(corpus: Corpus) -> tuple[pd.Series, str]:
    """Each author's posts a day, and how that was measured."""
    by = corpus.posts.groupby("author_id")
    created, last = by["author_created_at"].min(), by["created_at"].max()
    created = created.where(created < last)
    days = (last - created.fillna(by["created_at"].min())) / pd.Timedelta(days=1)
    span = "the span of their posts, if that is a day or more"
    over = f"the account's age ({created.count():,} authors) or else {span}" if created.count() else span
    return by.size() / days.where(days >= 1), f"Activity is an author's posts a day in this input, over {over}."


def _tests(table: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    """Welch's t-test between the moods of each two quadrants."""
    rows = []
    for measure in measures:
        groups = {name: group.dropna() for name, group in table.groupby("quadrant")[measure] if group.count() > 1}
        for (first, these), (second, those) in combinations(groups.items(), 2):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", RuntimeWarning)  # Groups that do not vary give NaN.
                test = stats.ttest_ind(these, those, equal_var=False)
            rows.append((measure, first, second, these.mean(), those.mean(), test.statistic, test.pvalue))
    tests = pd.DataFrame(rows, columns=["measure", "first", "second", "first_mean", "second_mean", "t", "p"])
    corrected = holm(tests["p"].astype(float))
    return tests.assign(p_corrected=corrected, significant=corrected < SIGNIFICANT)


def _periods(uses: pd.DataFrame, zone: str) -> dict[str, pd.Series]:
    times = local_times(uses["created_at"].dropna(), zone)
    parts = np.searchsorted(list(TIMES_OF_DAY.values()), times.dt.hour, side="right") - 1
    return {
        "times_of_day": pd.Series(
            pd.Categorical.from_codes(parts % len(TIMES_OF_DAY), list(TIMES_OF_DAY)), times.index
        ),
        "days": pd.Series(
            pd.Categorical.from_codes((times.dt.day_of_week >= DAYS["weekdays"]).astype(int), list(DAYS)), times.index
        ),
    }


def _by_period(table: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """A row for each period, from each mood's number of posts in it."""
    means = (counts.T @ table[["valence", "activation"]]).div(counts.sum(), axis=0).add_prefix("mean_")
    shares = counts.groupby(table["quadrant"]).sum().div(counts.sum()).T.add_suffix("_share")
    return pd.concat([counts.sum().rename("posts"), means, shares], axis=1).rename_axis("period").reset_index()


def moods(corpus: Corpus, predictions: object, match: str, lexicon: str, norms: str, zone: str) -> Findings:
    """Usage, times of day, weekdays and weekends, entropy and activity for each mood, with tests between quadrants."""
    table, own = mood_lexicon(lexicon, norms).reset_index(), ~corpus.posts["is_repost"]
    sides = zip(table["valence"] >= MIDPOINT, table["activation"] >= MIDPOINT, strict=True)
    table["quadrant"] = [QUADRANTS[side] for side in sides]
    foreign = own & (corpus.posts["lang"].fillna("en") != "en") & (not lexicon)
    posts = posts_with_moods(corpus, np.flatnonzero(own & ~foreign), table["mood"].tolist())
    found, how = _uses(posts, table["mood"].tolist(), match, bool(lexicon))
    causes = {"a repost": corpus.posts["is_repost"].sum(), "in a language other than English": foreign.sum()}
    why = "; ".join(f"{cause}: {count:,}" for cause, count in causes.items() if count)
    left_out = [f"Left out {sum(causes.values()):,} of {len(corpus.posts):,} posts ({why})."] * bool(why)
    if not len(found.entries):
        wanted = "hashtag at its end" if match == "hashtags" else "word"
        raise Unsupported(" ".join([f"No post has a mood {wanted}.", *left_out]))
    rated = f", rated by {Path(norms).name}" if norms else ""
    notes = [
        how,
        f"The {len(table):,} moods are from {Path(lexicon).name or 'our model-labelled list'}{rated}.",
        *left_out,
        "Q1 is pleasant and active, Q2 unpleasant and active, Q3 unpleasant and calm, and Q4 pleasant and calm.",
        "Normalised entropy is the paper's: entropy over the number of posts. It is mostly high where a mood is rare.",
    ]

    uses = pd.DataFrame({"entry": found.entries, "mood": found.terms}).drop_duplicates(ignore_index=True)
    using = posts.take(uses["entry"].to_numpy())
    uses = uses.assign(author_id=using.column("author_id"), created_at=using.column("created_at"))
    users = uses.drop_duplicates(["mood", "author_id"])
    table["posts"], table["authors"] = (np.bincount(each["mood"], minlength=len(table)) for each in (uses, users))
    table["entropy"] = _entropy(posts, found, uses)
    table["normalised_entropy"] = table["entropy"] / table["posts"]

    tables, periods = {}, {}
    if uses["created_at"].isna().all():
        notes.append("The posts have no times, so there are no times of day, weekdays or activity rates.")
    else:
        rates, measured = _activity(corpus)
        table["activity_rate"] = users["author_id"].map(rates).groupby(users["mood"]).mean()
        notes += [f"Times are in {zone} for every author. Weekends start on Friday, and evenings at 17:00.", measured]
        for name, period in _periods(uses, zone).items():
            periods[name] = list(period.cat.categories)
            counts = pd.crosstab(uses["mood"], period).reindex(table.index, columns=periods[name], fill_value=0)
            table[periods[name]], tables[name] = counts.to_numpy(), _by_period(table, counts)
    tests = _tests(table, [name for name in ("posts", "normalised_entropy", "activity_rate") if name in table])
    table = table.sort_values("posts", ascending=False, kind="stable", ignore_index=True)
    tables["quadrant_tests"] = tests
    aggregates = [*tables, *["notes"] * (not lexicon and not norms)]  # The rest names words, however rare, and files.
    return Findings({"usage": table, **tables}, circumplexes(table, periods, zone), notes, aggregates=aggregates)
