import numpy as np
import pandas as pd
import pytest
from scipy import stats

import invented
import profiler
from conftest import TESTS
from profiler import holm

MOOD_POSTS = pd.DataFrame(
    [
        ("ann", "2024-01-04 16:59", "tea cake #happy"),  # A Thursday.
        ("ann", "2024-01-05 17:00", "tea tea #Happy https://a.org"),
        ("ann", "2024-01-08 04:59", "so tired and sad"),
        ("bob", "2024-01-07 05:00", "not happy, #tired of it"),
        ("bob", "2024-01-09 22:00", "RT @ann: tea #happy"),
    ],
    columns=["user", "created_at", "text"],
).assign(lang="en")


def usage(posts=MOOD_POSTS, **settings):
    return profiler.analyze("moods", posts, settings=settings).tables["usage"].set_index("mood")


def test_moods_worked_by_hand():
    happy = usage(match="hashtags").loc["happy"]
    assert happy[["posts", "authors", "afternoon", "evening", "weekdays", "weekends", "quadrant"]].tolist() == [
        2,
        1,
        1,
        1,
        1,
        1,
        "Q1",
    ]
    assert happy["normalised_entropy"] == pytest.approx(stats.entropy([3, 1], base=2) / 2)
    assert happy["activity_rate"] == pytest.approx(3 / 3.5)
    words = usage()
    assert words["posts"][words["posts"] > 0].to_dict() == {"happy": 2, "tired": 2, "sad": 1}
    assert words.loc["tired", ["nightowl", "morning"]].tolist() == [1, 1]


def test_zones_and_account_ages():
    assert usage(zone="Asia/Tokyo").loc["happy", ["nightowl", "weekends"]].tolist() == [2, 2]
    aged = MOOD_POSTS.assign(author_created_at="2023-12-29 04:59")
    assert usage(aged).loc["happy", "activity_rate"] == pytest.approx(3 / 10)


def test_the_command_writes_tables_and_a_page_and_says_what_it_used(cli, tmp_path, out):
    MOOD_POSTS.to_csv(tmp_path / "a.csv", index=False)
    said = cli("analyze", "moods", "-i", tmp_path / "a.csv", "-o", out, "--set", "zone=Europe/Madrid").err
    assert "Europe/Madrid" in said and "word or hashtag anywhere" in said and (out / "moods.html").exists()
    table, tests = pd.read_csv(out / "moods-usage.csv"), pd.read_csv(out / "moods-quadrant_tests.csv")
    first, second = (table["posts"][table["quadrant"] == name] for name in ("Q1", "Q3"))
    assert tests.query("measure == 'posts' and first == 'Q1' and second == 'Q3'")["p"].item() == pytest.approx(
        stats.ttest_ind(first, second, equal_var=False).pvalue
    )
    assert "no time zone" in cli.fails("analyze", "moods", "-i", tmp_path / "a.csv", "-o", out, "--set", "zone=Mars")
    MOOD_POSTS.drop(columns="created_at").to_csv(tmp_path / "a.csv", index=False)
    assert "no times" in cli("analyze", "moods", "-i", tmp_path / "a.csv", "-o", out).err
    assert not (out / "moods-days.csv").exists()


@pytest.mark.parametrize(
    "norms",
    [
        "Description,Word No.,Valence Mean,Valence SD,Arousal Mean\nhappy,200,7,1.8,3\ntable,1,5,1,1\n",
        ",Word,V.Mean.Sum,V.SD.Sum,A.Mean.Sum\n1,happy,7,1.8,3\n2,table,5,1,1\n",
        "happy\t0.750\t0.250\t0.9\ntable\t0.5\t0.000\t0.5\n",
        "term\tvalence\tarousal\tdominance\nhappy\t0.5\t-0.5\t0.9\ntable\t0\t-1\t0\n",
    ],
    ids=["ANEW", "Warriner", "NRC VAD 1", "NRC VAD 2"],
)
def test_norms_on_any_scale(write, norms):
    assert usage(norms=write("norms.txt", norms))[["valence", "activation", "posts"]].to_dict("index") == {
        "happy": {"valence": 7, "activation": 3, "posts": 2}
    }


def test_an_own_lexicon_in_another_language(write):
    posts = pd.DataFrame({"text": ["muy cansada hoy", "qué cansado"], "lang": "es"})
    table = usage(posts, lexicon=write("a.csv", "word;valence;activation;affect\ncansad*;3,5;2;Fatigue\n"))
    assert table.loc["cansad*", ["posts", "affect", "quadrant"]].tolist() == [2, "fatigue", "Q3"]
    with pytest.raises(profiler.Unsupported, match="other than English"):
        usage(posts)


def test_change_finds_a_planted_shift_and_takes_back_its_own_table(cli, tmp_path, out):
    invented.timelines(shifted=True).to_csv(tmp_path / "a.csv", index=False)
    said = cli(
        "analyze", "change", "-i", tmp_path / "a.csv", "-o", out, "--set", "phrases=born boy/girl | gave birth"
    ).err
    tests = pd.read_csv(out / "change-tests.csv", index_col="measure")
    assert tests.loc[["negative_affect", "positive_affect", "questions", "volume"], "significant"].tolist() == [
        True,
        True,
        False,
        False,
    ]
    assert tests.loc["negative_affect", "effect_size"] > 1 and "diagnose nobody" in said
    assert len(pd.read_csv(out / "change-hours.csv")) == 48
    reviewed = pd.read_csv(out / "change-events.csv")
    assert set(reviewed["text"]) == {"Our baby girl was born today"}
    reviewed[:20].to_csv(tmp_path / "events.csv", index=False)
    assert (
        "20 of the 20"
        in cli(
            "analyze", "change", "-i", tmp_path / "a.csv", "-o", out, "--set", f"events={tmp_path / 'events.csv'}"
        ).err
    )


def test_change_is_narrowed_by_gender():
    settings = {"phrases": "hiring | biscuits | penalty", "gender": "female", "min_posts": 1}
    events = profiler.analyze("change", TESTS.parent / "examples/tweets.csv", settings=settings).tables["events"]
    assert events["author_id"][events["status"] == "not predicted female"].unique().tolist() == ["zz_a1", "zz_a3"]
    assert events["predicted_gender"][events["author_id"] == "zz_a2"].tolist() == ["female"]


def test_a_trend_is_not_taken_for_the_effect_of_random_events(write):
    posts, random = invented.timelines(40), np.random.default_rng(0)
    rising = random.random(len(posts)) < (posts["created_at"].dt.day_of_year / 100)
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(100, size=40), "D")
    events = pd.DataFrame({"Handle": [f"@U{i}" for i in range(40)], "Date": dates}).to_csv(index=False)
    tests = profiler.analyze(
        "change",
        posts.assign(text=posts["text"] + np.where(rising, " https://a.org", "")),
        settings={"events": write("e.csv", events)},
    ).tables["tests"]
    links = tests.set_index("measure").loc["links"]
    assert links["p_plain"] < 1e-6 and not tests["significant"].any()


def test_change_with_a_liwc_dictionary_and_too_few_authors(write):
    dictionary = write("a.dic", "%\n1\tposemo\n2\tnegemo\n%\nsad\t1\nhapp*\t2\n")
    found = profiler.analyze(
        "change", invented.timelines(shifted=True), settings={"phrases": "born", "polarity": dictionary}
    )
    assert found.tables["tests"].set_index("measure").loc["positive_affect", "change"] > 0
    few = profiler.analyze(
        "change",
        invented.timelines(3),
        settings={"events": write("e.csv", "author,date\nu0,2024-02-20\nu1,2030-01-01\nzed,2024-02-20\n")},
    )
    assert few.tables["events"]["status"].tolist() == ["compared", "under 5 posts in a window", "not in the input"]
    assert "tests" not in few.tables


def test_change_says_what_it_lacks(cli, write, out):
    timed = "analyze", "change", "-o", out, "-i", write("a.csv", "user,date,text\na,2024-01-01,hi\n")
    assert "--set events=" in cli.fails(*timed)
    assert "No post has" in cli.fails(*timed, "--set", "phrases=born")
    assert "needs the columns" in cli.fails(*timed, "--set", "events=" + str(write("e.csv", "user,when\na,b")))
    assert "--date-order" in cli.fails(*timed, "--set", "events=" + str(write("e.csv", "user,date\na,01/02/2024")))
    assert "needs created_at" in cli.fails("analyze", "change", "-o", out, "-i", write("b.csv", "text\nhi\n"))


def test_holm():
    assert holm(pd.Series([0.04, np.nan, 0.01, 0.03])).tolist() == pytest.approx(
        [0.06, np.nan, 0.03, 0.06], nan_ok=True
    )
