import numpy as np
import pandas as pd
import pytest

import invented
import profiler
from conftest import rows_of
from profiler_values.retweet import pairs
from profiler_values.retweet.emotions import NAMES
from profiler_values.retweet.network import Network

POSTS = invented.network()
SYSTEMS = ["habits", "past-rate", "kakar-values", "kakar-emotion", "kakar-topic-emotion", "kakar-interest"]


def dump(*rows):
    """Posts an hour apart. A repost names its original's number."""
    times = pd.date_range("2024-01-01", periods=len(rows), freq="h", tz="UTC")
    table = pd.DataFrame(rows, columns=["user", "text", "repost_of_id"]).assign(created_at=times, lang="en")
    return table.assign(post_id="p" + table.index.astype(str), repost_of_id="p" + table["repost_of_id"])


def drawn(posts, candidates, least=-1, **more):
    table = pairs.pairs(profiler.read(posts), candidates, least, **more)
    return " ".join(table["author_id"] + table["post_id"].str[1:] + table["retweet"])


def features(model, posts):
    examples = model.examples(profiler.read(posts))
    keys = pd.MultiIndex.from_frame(examples.table[["created_at", "author_id"]])
    return pd.DataFrame(model.parts["*"]["features"].transform(examples), keys)


def test_the_default_beats_the_baseline_and_the_paper(cli, tmp_path, out):
    POSTS.to_csv(tmp_path / "a.csv", index=False)
    systems = [part for name in SYSTEMS[:3] for part in ("--system", name)]
    said = cli("compare", "-i", tmp_path / "a.csv", "--task", "retweet", *systems, "-o", out)
    assert "They cover" in said.err and said.out.splitlines()[3].startswith("habits")
    keys = [[(r["author_id"], r["post_id"]) for r in rows_of(path)] for path in out.rglob("predictions.jsonl")]
    assert keys[0] == keys[1] == keys[2] and min(int(post[1:]) for _, post in keys[0]) == 151


@pytest.mark.parametrize("system", [pytest.param(s, marks=[pytest.mark.extra] * ("interest" in s)) for s in SYSTEMS])
def test_nothing_after_a_post_changes_its_features(system):
    if system == "kakar-interest":
        pytest.importorskip("gensim")
    model = profiler.train(POSTS[POSTS["created_at"] < "2024-01-06"], task="retweet", system=system)
    moment = POSTS.set_index("post_id")["created_at"]["p150"]
    whole, changed = (features(model, posts).loc[:moment] for posts in (POSTS, invented.rewritten_after(POSTS, moment)))
    assert len(whole) > 500 and whole.nunique().max() > 1
    pd.testing.assert_frame_equal(whole, changed, check_exact=False, atol=1e-6)


def test_candidates_come_from_before_the_post_and_self_reposts_are_dropped():
    posts = dump(
        ("ann", "one", None), ("bob", "two", None), ("fay", "one", "0"), ("ann", "one", "0"),
        ("ann", "three", None), ("bob", "four", None), ("fay", "four", "5"),
        ("bob", "five", None), ("fay", "five", "7"),
    )  # fmt: skip
    assert drawn(posts, "reposted", 1) == "fay4no fay7yes"
    assert drawn(posts, "reposted", 2) == "fay7yes"
    assert drawn(posts, "reposted", 1, as_of=posts["created_at"][8].timestamp()) == "fay4no fay7no"
    assert drawn(posts, "paper", 1) == "fay0yes fay1no fay4no fay5yes fay7yes"


def test_likely_candidates_reposted_the_author_are_mentioned_or_repost_often(monkeypatch):
    posts = dump(
        ("ann", "one", None), ("bob", "two @fay @gus", None), ("fay", "one", "0"), ("gus", "one", "0"),
        ("ann", "three", None), ("fay", "three", "4"),
        ("bob", "four @gus @bob @nobody", None), ("cat", "five", None), ("cat", "six", None), ("fay", "six", "8"),
        ("dan", "seven", None),
    ).rename(columns={"user": "handle"})  # fmt: skip
    assert drawn(posts, "likely") == "fay4yes gus4no fay6no gus6no fay7no fay8yes fay10no"
    assert drawn(posts, "likely", 3) == "fay10no"
    monkeypatch.setattr(pairs, "POSTS_PER_REPOST", 2)
    assert drawn(posts, "likely") == "fay4yes gus4no fay6no gus6no"
    monkeypatch.setattr(pairs, "MOST_PAIRS", 3)
    with pytest.raises(profiler.ProfilerError, match="the limit is 3"):
        drawn(posts, "likely")


def test_an_account_that_reposts_one_hashtag_is_found_for_a_new_author():
    roots = POSTS[POSTS["repost_of_id"].isna()]
    tagged = roots[roots["text"].str.endswith("#law")]
    later = tagged["created_at"] + pd.Timedelta(minutes=1)
    bot = tagged.assign(handle="bot", post_id=tagged["post_id"] + "b", repost_of_id=tagged["post_id"], created_at=later)
    posts = pd.concat([POSTS, bot])
    drafts = pd.DataFrame({"handle": "new", "text": ["un mot #law", "un mot #art"]})
    model = profiler.train(posts, task="retweet")
    found = profiler.run(profiler.Input(drafts, history=posts), model=model)["retweet"].query("author_id == 'bot'")
    assert found["rank"].iloc[0] == 1 and found["retweet:yes"].iloc[0] > 5 * found["retweet:yes"].iloc[1]


def test_the_prior_serves_a_stream_with_few_reposts():
    settings = {"test_share": 0.9}
    ours, baseline = profiler.compare(
        POSTS, task="retweet", system=["habits", "past-rate"], settings=settings, intervals=False
    )
    assert ours.system == "habits" and ours.scores["auc"] > baseline.scores["auc"]


def test_the_network_recovers_known_chances_of_a_rare_outcome():
    random = np.random.default_rng(0)
    rows = random.normal(size=(50_000, 3)).astype(np.float32)
    chances = profiler.sigmoid(1.5 * rows[:, 0] + np.abs(rows[:, 1]) - 6)
    flags = random.random(len(rows)) < chances
    found = profiler.sigmoid(Network.untrained(rows, flags, 16).trained(rows, flags, 2000, 1.0)(rows))
    assert found.mean() == pytest.approx(chances.mean(), rel=0.1) and np.corrcoef(found, chances)[0, 1] > 0.97


def test_followed_accounts_can_be_the_candidates(cli, write, tmp_path):
    follows = write("edges.csv", "follower_id,followee_id\nr0,w0\nr1,w0\n")
    settings = {"candidates": "followed"}
    (result,) = profiler.compare(
        profiler.Input(POSTS, follows=follows), task="retweet", system="past-rate", settings=settings
    )
    assert set(result.predictions["author_id"]) == {"r0", "r1"} and set(result.predictions["post_author_id"]) == {"w0"}
    with pytest.raises(profiler.ProfilerError, match="follow graph"):
        profiler.compare(POSTS, task="retweet", settings=settings)


def test_reposts_link_by_author_and_text_where_they_have_no_id():
    cut = POSTS.drop(columns="repost_of_id")
    cut.loc[cut["text"].str.len() > 70, "text"] = cut["text"].where(
        ~cut["text"].str.startswith("RT"), cut["text"].str[:66] + "…"
    )
    by_id, by_text = (profiler.read(posts).stream.originals for posts in (POSTS, cut))
    assert (by_id >= 0).sum() > 500 and (by_id == by_text).all()


def test_run_ranks_the_reposters_of_new_posts(cli, write, tmp_path, out):
    POSTS.to_csv(tmp_path / "old.csv", index=False)
    cli("train", "-i", tmp_path / "old.csv", "--task", "retweet", "-o", tmp_path / "m")
    run = (
        "run",
        "-i",
        write("new.csv", "user,text\nW2,my kitten loves fun #cats\n"),
        "-o",
        out,
        "--model",
        tmp_path / "m",
    )
    assert "--history" in cli.fails(*run)
    cli(*run, "--history", tmp_path / "old.csv")
    rows = rows_of(out / "retweet.jsonl")
    assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
    assert {int(row["author_id"][1:]) % 6 for row in rows[:4]} == {2}


@pytest.mark.extra
@pytest.mark.parametrize("classifier", ["forest", "logistic", "boosting", "xgboost"])
def test_the_papers_classifiers_with_smote_tuning_and_a_random_split(classifier):
    settings = {"classifier": classifier, "smote": True, "tune": 2, "split": "random"}
    (result,) = profiler.compare(POSTS, task="retweet", system="kakar-values", settings=settings, intervals=False)
    assert result.scores["auc"] > 0.6 and result.scores["recall"] > 0.5 and "random" in result.details["split"]


def test_the_users_nrc_file_gives_the_ten_flags(write):
    rows = [("kitten", "joy"), ("kitten", "positive"), ("order", "fear"), ("order", "negative")]
    nrc = write("nrc.txt", "".join(f"{w}\t{n}\t{int((w, n) in rows)}\n" for w in ("kitten", "order") for n in NAMES))
    model = profiler.train(POSTS, task="retweet", system="kakar-emotion", settings={"nrc": nrc})
    found = {tuple(np.array(NAMES)[row[:10] > 0]) for row in features(model, POSTS).to_numpy()}
    assert found == {(), ("joy", "positive"), ("fear", "negative")}


@pytest.mark.parametrize(
    ("posts", "cause"),
    [(POSTS.drop(columns="created_at"), "no times"), (POSTS[POSTS["repost_of_id"].isna()], "no reposts")],
)
def test_a_dump_that_cannot_serve_is_told_what_is_needed(cli, tmp_path, posts, cause):
    posts.to_csv(tmp_path / "a.csv", index=False)
    said = cli.fails("compare", "-i", tmp_path / "a.csv", "--task", "retweet")
    assert "needs a dump with times, and with reposts" in said and cause in said
