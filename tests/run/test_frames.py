"""Texts and DataFrames go in, and tables come back that line up with them."""

import numpy as np
import pandas as pd
import pytest

import invented
import profiler

TEXTS = ["I am so happy with this lovely day", "This is the saddest thing that I have ever seen"]


def valence(texts):
    return profiler.run(texts, task="circumplex")["circumplex"]["valence"]


def test_texts_in_any_sequence():
    happy, sad = valence(TEXTS)
    assert happy > sad
    assert valence(np.array(TEXTS)).tolist() == valence(iter(TEXTS)).tolist() == [happy, sad]
    assert valence(pd.Series([*TEXTS, TEXTS[0]], list("xyz"), name="body")).to_dict() == {
        "x": happy,
        "y": sad,
        "z": happy,
    }
    assert profiler.run([[], *[TEXTS] * 10], task="values")["values"]["author_id"].astype(int).tolist() == list(
        range(11)
    )


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("hello", r'profiler.run\(\["hello"\], task="affect"\)'),
        ("so long " * 900, "give a list"),
        ([1, 2], "is a int"),
        ({"text": TEXTS}, "sequence of texts"),
        (["examples/tweets.csv"], "these are files"),
        ([], "no posts"),
    ],
)
def test_what_is_not_texts_is_refused(given, said):
    with pytest.raises(profiler.ProfilerError, match=said):
        profiler.run(given, task="affect")


@pytest.fixture
def frame():
    """With a copy, a row without text, an empty text, a repost, and columns that the result has too."""
    texts = [TEXTS[1], TEXTS[0], None, TEXTS[1], "", "RT @ann: what a day"]
    times = ["2024-01-02", "2024-01-01", None, "2024-01-02", "2024-01-03", "2024-01-04"]
    ids = {"post_id": [9, 8, None, 9, 6, 5], "author_id": list("bacbab")}
    return pd.DataFrame(ids | {"text": texts, "created_at": times, "lang": "en", "valence": 3, "reason": "mine"})


@pytest.mark.parametrize(
    "index", [range(6), [5, 3, 1, 0, 2, 9], list("uvwxyz"), pd.MultiIndex.from_product([["b", "a"], [3, 2, 1]])]
)
def test_a_result_joins_its_frame(frame, index):
    frame = frame.set_axis(index)
    result = profiler.run(frame, task="circumplex")["circumplex"]
    joined, (happy, sad) = frame.join(result), valence(TEXTS)
    pd.testing.assert_frame_equal(joined[frame.columns], frame)
    np.testing.assert_array_equal(joined["profiler_valence"], [sad, happy, np.nan, sad, np.nan, np.nan])
    assert joined["profiler_reason"].notna().tolist() == [False, False, True, False, True, True]
    assert result["valence"].equals(result.valence) and result[["post_id", "valence"]].iloc[0].tolist() == ["9", sad]


def test_a_repeated_index_is_kept(frame, caplog):
    frame = frame.set_axis([0, 0, 1, 1, 0, 2])
    joined = frame.assign(**profiler.run(frame, task="circumplex")["circumplex"])
    assert joined["profiler_valence"].iloc[[1, 3]].tolist() == valence(TEXTS).tolist()
    assert "frame.assign" in caplog.text


def test_a_frame_too_large_for_memory_lines_up_too(frame, override, out):
    whole = profiler.run(frame, task="circumplex", carry="text")["circumplex"]
    override("run.plan.MOST_POSTS_IN_MEMORY", 2)
    pd.testing.assert_frame_equal(profiler.run(frame, out, task="circumplex", carry="text")["circumplex"], whole)
    assert whole["text"].equals(frame["text"])
    assert len(saved := pd.read_json(out / "circumplex.jsonl", lines=True)) == 4 and "(rows)" not in saved


def test_features_line_up_and_take_a_lexicon_in_memory(frame):
    words = pd.DataFrame({"word": ["happy", "sad*"], "category": ["up", "down"]})
    for lexicon in (words, profiler.read_lexicon(words), {"up": ["happy"], "down": ["sad*"]}):
        table = profiler.features(frame[::-1], per="post", settings={"features": "lexicon", "lexicon": lexicon})
        assert frame.join(table)["down"].fillna(-1).tolist() == [10, 0, -1, 10, -1, -1]


def test_events_follows_and_history_in_memory(write):
    posts = invented.timelines(12)
    events = pd.DataFrame({"author": [f"u{number}" for number in range(12)], "date": pd.Timestamp("2024-02-20")})
    given = events, write("events.csv", events.to_csv(index=False))
    found, expected = (profiler.analyze("change", posts, settings={"events": each}).tables for each in given)
    pd.testing.assert_frame_equal(*(next(iter(tables.values())) for tables in (found, expected)))
    follows = pd.DataFrame({"follower_id": ["u1"], "followee_id": ["u2"]})
    corpus = profiler.read(profiler.Input(posts[:5], follows=follows, history=posts[5:9]))
    assert (len(corpus.follows), len(corpus.earlier)) == (1, 4)


@pytest.mark.parametrize("labels", [(0, 1), (False, True), (0.0, 1.0), ("0", "1"), ("007", "8")])
def test_labels_come_back_in_their_type(labels, tmp_path):
    posts = pd.DataFrame({"text": [f"{TEXTS[row % 2]} {row}" for row in range(20)], "lang": "en", "y": labels * 10})
    profiler.train(posts, tmp_path / "y.model", target="y", unit="post")
    run = profiler.run(posts, model=tmp_path / "y.model")
    pd.testing.assert_series_equal(run["y"]["y"], posts["y"], check_names=False)
    assert profiler.evaluate(run, posts)["y_accuracy"] == profiler.evaluate(run["y"], posts[::-1])["y_accuracy"] == 1
    with_gap = profiler.run([TEXTS[0], ""], model=tmp_path / "y.model")["y"]["y"]
    assert with_gap[0] == labels[0] and pd.isna(with_gap[1])


def test_results_in_memory_are_scored_and_ranked_as_saved_ones_are(out):
    posts = invented.labelled_posts(80)
    results = profiler.compare(posts, out, target="team", unit="post", system=["baseline", "linear"], intervals=False)
    pd.testing.assert_frame_equal(*(profiler.leaderboard(each).rankings[0].table for each in (results, out)))
    run = profiler.run("examples/pan")
    assert profiler.evaluate(run, "examples/pan")["accuracy"] == 1
    assert profiler.compare("examples/pan", runs={"mine": run})[0].scores["accuracy"] == 1
    copied = pd.concat([posts, posts[:5]], ignore_index=True)
    assert profiler.validate(profiler.run(copied, task="affect"), copied)


@pytest.mark.parametrize("large", [False, True])
def test_carry(cli, write, out, override, large):
    override("run.plan.MOST_POSTS_IN_MEMORY", 1 if large else 99)
    rows = f"2,ann,2024-01-02,{TEXTS[0]},new,a\n1,ann,2024-01-01,{TEXTS[1]},old,b\n3,bo,2024-01-01,=1+1,other,c\n"
    dump = write("posts.csv", "id,screen_name,date,tweet,Group,valence\n" + rows)
    carry = [f"--carry={name}" for name in ("text", "screen_name", "group", "valence", "author_id")]
    cli("run", "-i", dump, "-o", out, "--task", "circumplex", "--task", "values", "--format", "csv", *carry)
    posts, authors = (pd.read_csv(out / f"{task}.csv") for task in ("circumplex", "values"))
    assert posts.iloc[0, -4:].to_dict() == {
        "text": TEXTS[0],
        "screen_name": "ann",
        "group": "new",
        "input_valence": "a",
    }
    assert posts["text"][2] == "'=1+1"
    assert authors.loc[0, ["text", "group"]].tolist() == [f"{TEXTS[1]}\n{TEXTS[0]}", "new"]
    cli("features", "-i", dump, "-o", out / "features.csv", "--carry", "group")
    assert pd.read_csv(out / "features.csv")["group"].tolist() == ["new", "other"]
    assert "no column to carry called 'grup'" in cli.fails("run", "-i", dump, "-o", out, "--carry", "grup")


def test_a_few_texts_are_read_as_many_are(override):
    texts = [*TEXTS, "RT @Ann: fish &amp; chips", "", " cafÃ© au lait\r\n", "Hoy estoy muy cansada pero feliz", "ok\0"]
    quick = profiler.run(texts, task=["affect", "values"])
    override("read.texts.MOST_QUICK", 0)
    for task, table in profiler.run(texts, task=["affect", "values"]).items():
        pd.testing.assert_frame_equal(quick[task], table)
