import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import invented
import profiler
from conftest import rows_of
from profiler.corpus.rewording import reworded
from profiler_cascade.content import SETS, Content
from profiler_cascade.early import first_reposts
from profiler_cascade.network import network
from profiler_cascade.sizes import Sizing, roots
from profiler_cascade.standing import in_context

POSTS = invented.network()
COUNTED = POSTS[POSTS["repost_of_id"].isna()].assign(
    repost_count=lambda posts: posts["post_id"].map(POSTS["repost_of_id"].value_counts()).fillna(0).astype(int)
)
CUTS = {"cuts": "2,5"}
START = pd.Timestamp("2024-01-01", tz="UTC")


def hourly(*rows):
    """Posts an hour apart, each an author and the row that it reposts."""
    table = pd.DataFrame([(user, "a post", None if of is None else f"p{of}") for user, of in rows])
    table.columns = ["user", "text", "repost_of_id"]
    return table.assign(post_id="p" + table.index.astype(str), created_at=START + pd.to_timedelta(table.index, "h"))


@pytest.fixture
def figure_2(write):
    """a and b follow the root, c follows both of them, d follows nobody in the cascade, and e follows d."""
    edges = "a,root\nb,root\nc,a\nc,b\na,c\nd,elsewhere\ne,d\n"
    posts = hourly(("root", None), *((user, 0) for user in "abcde"), ("root", None), ("a", None), ("a", 0), ("root", 0))
    return profiler.Input(posts, follows=write("edges.csv", "follower_id,followee_id\n" + edges))


@pytest.mark.parametrize(
    ("edges", "size", "expected"),
    [
        ("virtual", 5, {"root>a", "root>b", "a>c", "b>c", "root>d virtual", "d>e"}),
        ("component", 3, {"root>a", "root>b", "a>c", "b>c"}),
    ],
)
def test_the_cases_of_figure_2(figure_2, edges, size, expected):
    tables = profiler.analyze("cascades", figure_2, settings={"edges": edges}).tables
    assert {f"{e.source_id}>{e.reposter_id}" + " virtual" * e.virtual for e in tables["edges"].itertuples()} == expected
    assert tables["posts"].loc[0, ["post_id", "reposts", "depth", "edges"]].tolist() == ["p0", size, 2, len(expected)]
    assert tables["sizes"].to_numpy().tolist() == [[0, 2], [size, 1]]


def test_network_features_by_hand(figure_2):
    first, second, by_a = network(profiler.read(figure_2).stream, Sizing("events")).to_dict("records")
    assert first == dict.fromkeys(first, 0) | {"followers": 2}
    expected = {
        "posts": 1,
        "roots": 1,
        "mean_root_size": 5,
        "max_size": 5,
        "posts_1h": 0,
        "posts_6h": 1,
        "influence": 1,
    }
    assert second == second | expected | {"followers_influence": 1, "followers_impressibility": 0.75}
    assert by_a == by_a | {"posts": 1, "roots": 0, "mean_root_size": 0, "mean_size": 5, "impressibility": 0.5}


def test_the_sizes_of_joined_cascades_are_within_a_tenth():
    posts = hourly(("root", None), *((f"u{i}", 0) for i in range(500)), ("u3", None), ("u499", None))
    _, early, last = network(profiler.read(posts).stream, Sizing("events"))["mean_size"]
    assert 450 <= early <= 500 and last == 500


def test_training_sees_a_young_cascade_as_far_as_it_had_grown():
    corpus = profiler.read(hourly(("ann", None), *((f"u{i}", 0) for i in range(60))))

    def size(hours, growth="linear"):
        moment = hours and (START + pd.Timedelta(hours=hours)).timestamp()
        return roots(corpus, "10,100", **vars(Sizing()), growth=growth, as_of=moment)["reposts"][0]

    assert (size(None), size(32.5, "none"), size(32.5), size(50.5)) == (60, 32, round(32 * 48 / 32.5), 50)


def test_a_young_cascade_grows_as_the_streams_others_did():
    """Each post gets six reposts after an hour, and three more after ten."""
    rows = [(f"p{day}", "ann", 24 * day, None) for day in range(6)]
    rows += [(f"{post}r{i}", f"u{i}", at + (1 if i < 6 else 10), post) for post, _, at, _ in rows for i in range(9)]
    posts = pd.DataFrame(rows, columns=["post_id", "user", "hour", "repost_of_id"]).assign(text="a post")
    corpus = profiler.read(posts.assign(created_at=START + pd.to_timedelta(posts.pop("hour"), "h")))
    for age in (2, 11):
        moment = (START + pd.Timedelta(hours=5 * 24 + age)).timestamp()
        assert roots(corpus, "10,100", **vars(Sizing()), growth="curve", as_of=moment)["reposts"].tolist() == [9] * 6


def test_a_newcomer_is_judged_by_mentions_and_by_how_the_same_words_did():
    rows = [(f"u{i}", "bridge closed, says @Desk" if i % 2 else "lovely lunch", 200 * (i % 2)) for i in range(20)]
    posts = pd.DataFrame(rows, columns=["user", "text", "repost_count"])
    posts["created_at"] = START + pd.to_timedelta(posts.index, "h")
    drafts = pd.DataFrame({"post_id": ["a", "b"], "user": ["desk", "fan"], "text": ["bridge closed", "lovely lunch"]})
    later = drafts.assign(created_at=START + pd.Timedelta(days=4))
    stream = profiler.read(profiler.Input(later, history=posts)).stream
    desk, fan = in_context(stream, Sizing("counts")).tail(2).to_dict("records")
    assert (desk["mentioned"], fan["mentioned"]) == (pytest.approx(np.log1p(10)), 0)
    assert desk["level"] == fan["level"] and desk["online_post"] > fan["online_post"] + 0.5


def test_early_reposts_are_counted_and_the_unwatched_are_guessed():
    posts = hourly(("ann", None), ("a", 0), ("a", 0), ("ann", 0), ("b", 0), ("c", 0), ("ann", None))
    first, last = first_reposts(profiler.read(posts).stream, Sizing("events"), 240).to_dict("records")
    assert first["seen"] == 2 and last["seen"] == 0 and last["early"] == last["early_usual"] > 0


@pytest.mark.parametrize("system", ["standing", "log-linear"])
def test_observing_uses_the_first_minutes_and_nothing_later(system):
    moment, window = POSTS.set_index("post_id")["created_at"]["p170"], pd.Timedelta(minutes=90)

    def result(posts, minutes):
        settings = CUTS | {"end": "2024-01-10", "observe": minutes}
        given = {"task": "cascade", "system": system, "test_from": "2024-01-09", "intervals": False}
        return profiler.compare(posts, **given, settings=settings)[0]

    # The last post says only that the stream was watched until the minutes had passed.
    rewritten = pd.concat([invented.rewritten_after(POSTS, moment + window), COUNTED.tail(1)[POSTS.columns]])
    whole, changed = result(POSTS, 90), result(rewritten.drop_duplicates("post_id"), 90)
    pd.testing.assert_frame_equal(
        *(each.predictions.loc[lambda t: t["created_at"] <= moment] for each in (whole, changed))
    )
    assert whole.scores["reposts_msle"] < 0.9 * result(POSTS, 0).scores["reposts_msle"]


def test_a_reworded_post_keeps_its_early_reposts():
    model = profiler.train(POSTS, task="cascade", settings={"observe": 90})
    examples = model.examples(profiler.read(POSTS)).batch(np.arange(100, 120))
    same = reworded(examples, examples.documents.posts, np.arange(21))
    pd.testing.assert_frame_equal(model.predict(same), model.predict(examples))


def test_a_model_that_observes_never_predicts_fewer_than_it_saw(cli, tmp_path, out):
    POSTS.to_csv(tmp_path / "events.csv", index=False)
    COUNTED.to_csv(tmp_path / "counts.csv", index=False)
    task = ("--task", "cascade", "--set", "cuts=2,5", "--set", "observe=300")
    cli("train", "-i", tmp_path / "events.csv", *task, "-o", tmp_path / "m")
    cli("run", "-i", tmp_path / "events.csv", "--model", tmp_path / "m", "-o", out)
    table = pd.DataFrame(rows_of(out / "cascade.jsonl")).merge(COUNTED, on="post_id")
    assert len(table) == len(COUNTED) and (table["reposts_low"] >= table["repost_count"]).all()
    assert (table["size"][table["repost_count"] > 5] == "high").all()
    for command in (("compare", *task), ("run", "--model", tmp_path / "m", "-o", out)):
        assert "each repost is needed, with its time" in cli.fails(*command, "-i", tmp_path / "counts.csv")
    assert "cannot be -1" in cli.fails("compare", "-i", tmp_path / "events.csv", *task[:2], "--set", "observe=-1")


def test_text_is_normalised_as_in_the_paper():
    posts = profiler.read(pd.DataFrame({"text": ["Some say @bob's RUNNING, running 25 damn races! https://a.org/b"]}))
    content = Content(list(SETS)).fit(posts.own_posts())
    _, words, sets = content.normalised(posts.own_posts())
    assert [words[0], *words[-7:]] == ["[weasel]", "RUNNING", "run", "[number]", "[swear]", "race", "!", "[url]"]
    assert sets[-7:].tolist() == [0, 0, 1, 2, 0, 1, 1]
    row = dict(zip(content.names(posts.own_posts()), content.transform(posts.own_posts()).toarray()[0], strict=True))
    assert row == row | dict.fromkeys(
        ["swear", "weasel", "full_links", "n-gram: [swear] race !", "category: exercise"], 1
    )


@pytest.mark.parametrize("system", ["standing", "daroczy", "author-mean"])
@pytest.mark.parametrize("posts", [POSTS, COUNTED], ids=["events", "counts"])
def test_nothing_after_a_post_changes_its_prediction(system, posts):
    moment = POSTS.set_index("post_id")["created_at"]["p170"]
    changed = invented.rewritten_after(posts, moment)
    if "repost_count" in changed:  # A count is not known until two days after its post.
        changed.loc[changed["created_at"] >= moment - pd.Timedelta(days=2), "repost_count"] = 999
    given = {"task": "cascade", "system": system, "test_from": "2024-01-09", "intervals": False}
    whole, rewritten = (
        profiler.compare(each, **given, settings=CUTS | {"end": "2024-01-10"})[0].predictions.loc[
            lambda t: t["created_at"] <= moment
        ]
        for each in (posts, changed)
    )
    assert len(whole) == 27
    pd.testing.assert_frame_equal(whole, rewritten)


def test_daily_scores_follow_their_definitions(cli, tmp_path, out):
    COUNTED.to_csv(tmp_path / "a.csv", index=False)
    said = cli("compare", "-i", tmp_path / "a.csv", "--task", "cascade", "--set", "cuts=2,5", "-o", out)
    assert (
        said.out.index("standing") < said.out.index("author-mean")
        and "users, left out" in said.out
        and "counts" in said.err
    )
    assert {path.parent.name for path in out.rglob("scores.json")} == {
        "standing",
        "author-mean",
        "log-linear",
        "daroczy",
        "baseline",
    }
    (result,) = profiler.compare(COUNTED, task="cascade", system="default", settings=CUTS, intervals=False)
    table = result.predictions.assign(true=result.truth["size"], day=result.truth["created_at"].dt.day)

    def auc(by, weighted):
        total = 0
        for size, share in table["true"].value_counts(normalize=True).items():
            parts = [part for _, part in table.groupby(by) if (part["true"] == size).nunique() == 2]
            areas = [roc_auc_score(part["true"] == size, part[f"size:{size}"]) for part in parts]
            total += share * np.average(areas, weights=list(map(len, parts)) if weighted else None)
        return pytest.approx(total)

    assert result.scores["weighted_auc"] == auc("day", True) and result.scores["user_auc"] == auc("author_id", False)
    assert result.scores["user_daily_weighted_auc"] == auc(["day", "author_id"], True)
    errors = result.truth["reposts"] - table["reposts"]
    assert result.scores["reposts_rrse"] == pytest.approx(
        np.sqrt((errors**2).mean() / result.truth["reposts"].var(ddof=0))
    )


def test_drafts_are_scored_from_their_authors_history(cli, write, tmp_path, out):
    COUNTED.assign(author_id="id" + COUNTED["handle"]).to_csv(tmp_path / "old.csv", index=False)
    cli("train", "-i", tmp_path / "old.csv", "--task", "cascade", "--set", "cuts=2,5", "-o", tmp_path / "m")
    drafts = write(
        "new.csv",
        "user,text\nw5,my kitten loves fun #cats\nw5,security and order matter #law\nW0,order matter #law\nnew,hello\n",
    )
    run = ("run", "-i", drafts, "-o", out, "--model", tmp_path / "m", "--history", tmp_path / "old.csv")
    cli(*run)
    cats, law, quiet, stranger = rows = rows_of(out / "cascade.jsonl")
    assert cats["reposts"] > law["reposts"] > quiet["reposts"] and cats["size"] == "high" and stranger["size"]
    assert all(row["reposts_low"] <= row["reposts"] <= row["reposts_high"] for row in rows)
    cli(*run[:-2])  # Without any history, everyone is taken for a usual author.
    assert all(0.5 < row["reposts"] < 15 for row in rows_of(out / "cascade.jsonl"))
    assert "train again" in cli.fails(*run, "--set", "cuts=1,2")


def test_a_draft_is_not_taken_for_a_post_in_a_silent_stream():
    """Posts come in bursts, where each gets fewer reposts than the one before."""
    posts = pd.DataFrame({"minute": [480 * burst + i for burst in range(60) for i in range(9)], "text": "a post"})
    posts["user"] = np.random.default_rng(0).choice(list("abcdefghij"), len(posts))
    posts["repost_count"] = 100 // (1 + posts["minute"] % 480)
    posts["created_at"] = START + pd.to_timedelta(posts.pop("minute"), "min")
    model = profiler.train(posts, task="cascade")
    draft = profiler.Input(pd.DataFrame({"user": ["a"], "text": ["a post"]}), history=posts)
    assert 12 < profiler.run(draft, model=model)["cascade"]["reposts"].item() < 30


@pytest.mark.parametrize(
    "settings",
    [
        {"classifier": "logistic", "regressor": "linear"},
        {"classifier": "mlp", "regressor": "mlp"},
        {"regressor": "classes"},
    ],
)
def test_the_papers_other_estimators(tmp_path, settings):
    profiler.train(POSTS, tmp_path / "m", task="cascade", system="daroczy", settings=CUTS | settings)
    table = profiler.run(POSTS, model=tmp_path / "m")["cascade"]
    assert table["reposts"].corr(COUNTED["repost_count"]) > 0.3


def test_one_command_gives_the_papers_experiments(cli, write, tmp_path, out):
    POSTS.to_csv(tmp_path / "a.csv", index=False)
    liwc = write("a.dic", "%\n1\tpets\n%\nkitten*\t1\n")
    options = [
        part for each in ("cuts=2,5", "start=2024-01-12", "windows=2,7", f"liwc={liwc}") for part in ("--set", each)
    ]
    cli("analyze", "daroczy", "-i", tmp_path / "a.csv", "-o", out, *options)
    ablation, windows, frozen, content = (
        pd.read_csv(out / f"daroczy-{name}.csv") for name in ("ablation", "windows", "frozen", "content_features")
    )
    assert (
        len(ablation) == 5 and ablation["weighted_auc"][4] == windows["weighted_auc"][1] > ablation["weighted_auc"][0]
    )
    assert frozen["user_daily_auc"][0] == 0.5 and content["feature"].str.startswith("n-gram").any()


def test_a_dump_without_sizes_is_told_what_is_needed(cli, write):
    posts = write("a.csv", "user,text,date\na,hello,2024-01-01\n")
    assert "no post with a value" in cli.fails("compare", "-i", posts, "--task", "cascade")
    assert "repost counts" in cli.fails("analyze", "cascades", "-i", posts, "-o", posts.with_name("out"))
    assert "rising whole numbers" in cli.fails("compare", "-i", posts, "--task", "cascade", "--set", "cuts=5")


def test_the_users_liwc_takes_the_place_of_empath(write):
    posts = profiler.read(COUNTED).own_posts()
    names = Content(["modality"], str(write("a.dic", "%\n1\tpets\n%\nkitten*\t1\n"))).fit(posts).names(posts)
    assert names == ["swear", "weasel", "category: pets"]
