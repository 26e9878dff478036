"""`--explain`, `inspect` and `--errors`, on posts in which a word or a cause is planted."""

import numpy as np
import pandas as pd
import pytest

import invented
import profiler
from conftest import rows_of
from profiler.corpus.rewording import reworded
from profiler.evaluate.mistakes import errors_of

PLANTED = "quokka"


def planted(count=200, authors=40, seed=0):
    """Made-up words, of which only one tells the labels apart."""
    random = np.random.default_rng(seed)
    words = ["".join(random.choice(list("bdefilmnprstv"), 5)) for _ in range(150)]
    author = np.arange(count) % authors
    texts = [" ".join(random.permutation([*random.choice(words, 9), *[PLANTED] * (each % 2)])) for each in author]
    labels = {
        "kind": np.where(author % 2, "yes", "no"),
        "stars": author % 2 * 3.5,
        "a": author % 2,
        "b": 1 - author % 2,
    }
    return pd.DataFrame({"post_id": range(count), "author_id": author, "text": texts, "lang": "en"} | labels)


@pytest.mark.parametrize(
    ("target", "unit", "name", "label"),
    [
        ("kind", "post", "kind", "yes"),
        ("kind", "author", "kind", "yes"),
        ("stars", "post", "stars", "higher"),
        (["a", "b"], "post", "labels", "a"),
    ],
)
def test_a_planted_word_comes_first(target, unit, name, label):
    posts = planted(480 if unit == "author" else 200)
    model = profiler.train(posts, target=target, unit=unit)
    new = posts[["author_id", "text", "lang"]][posts["a"] == 1]
    (table,) = profiler.run(new, model=model, explain=True).values()
    firsts = pd.DataFrame([each[name]["words"][0] for each in table["explanation"]])
    assert set(firsts["name"]) == {PLANTED} and set(firsts["towards"]) == {label}
    features = profiler.inspect(model, posts.drop(columns=["kind", "stars", "a", "b"])).tables["features"]
    assert features.query("label == @label")["feature"].iloc[0] == PLANTED


def test_a_weight_is_the_change_in_log_odds():
    model = profiler.train(planted(), target="kind", unit="post", system="linear")
    texts = pd.DataFrame({"text": [f"{PLANTED.upper()} bells and {PLANTED}", "bells and"], "lang": "en"})
    examples = model.examples(profiler.read(texts))
    table = model.answer(*model.parts.values(), examples, explain=True)
    with_it, without = np.log(table["kind:yes"] / table["kind:no"])
    assert table["explanation"][0]["kind"]["words"][0]["weight"] == pytest.approx(with_it - without, abs=1e-3)


def test_every_shipped_model_explains_itself(cli, out):
    cli("run", "-i", "examples/tweets.csv", "-o", out, "--explain")
    for path in out.glob("*.jsonl"):
        explained = [reasons for row in rows_of(path) for reasons in (row["explanation"] or {}).values() if reasons]
        assert explained and np.mean([bool(reasons["words"]) for reasons in explained]) > 0.9, path
    (said,) = profiler.run(["The bus was terrifying this morning"], task="affect", explain=True)["affect"][
        "explanation"
    ]
    assert said["affect"]["words"][0] | {"weight": 0} == {"name": "terrifying", "towards": "fear", "weight": 0}


@pytest.mark.parametrize(
    ("task", "cause"), [("cascade", "the author's|followers|similar posts"), ("retweet", "reposts? |hashtag")]
)
def test_history_is_explained_too(task, cause, tmp_path):
    posts = invented.network(4)
    profiler.train(posts, tmp_path / "m", task=task)
    model = profiler.load_model(tmp_path / "m")
    examples = model.examples(profiler.read(posts))
    examples = examples.batch(np.arange(len(examples))[-30:])
    table = model.predict(examples, explain=True)
    strongest = pd.Series([next(iter(each.values()))["features"][0]["name"] for each in table["explanation"]])
    assert strongest.str.contains(cause).mean() > 0.5
    same = model.predict(reworded(examples, examples.documents.posts, np.arange(31)))
    pd.testing.assert_frame_equal(same, table.drop(columns="explanation"))
    alone = model.predict(examples.batch(np.array([7])), explain=True)
    assert alone["explanation"][0] == table["explanation"][7]


@pytest.fixture
def mislabelled(write):
    posts = planted()
    posts.loc[7, ["kind", "text"]] = "no", f"{PLANTED} <img src=x onerror=alert(1)>"
    return write("posts.csv", posts.to_csv(index=False))


def test_inspect(cli, mislabelled, out, show):
    cli("train", "-i", mislabelled, "--target", "kind", "--unit", "post", "-o", out / "m")
    said = cli("inspect", out / "m").out
    assert all(fact in said for fact in ("linear", "posts.csv: 200 posts", "no (101), yes (99)", " MB", "scikit-learn"))
    assert "tested afresh" in cli("inspect", out / "m", "-i", mislabelled, "-o", out).out
    features, suspects, confusion, calibration = (
        pd.read_csv(out / f"inspect-{name}.csv") for name in ("features", "suspects", "confusion", "calibration")
    )
    assert list(features)[:4] == ["target", "label", "feature", "weight"]
    assert features.query("label == 'yes'")["feature"].iloc[0] == PLANTED
    assert suspects[["post_id", "true", "predicted"]].iloc[0].tolist() == [7, "no", "yes"]
    assert confusion["examples"].sum() == 200 and calibration["scores"].sum() == 400
    page = show(out / "inspect.html")
    assert page.locator(".chart svg").count() >= 4 and page.locator("img").count() == 0
    assert "model's on 60 posts" in profiler.inspect(out / "m", planted(60, seed=1)).notes[0]


def test_inspect_a_shipped_model():
    found = profiler.inspect("bot-gender", "examples/pan").tables
    assert set(found["features"]["kind"]) == {"word", "feature"} and found["errors"].empty


def test_errors_are_listed_with_their_texts(cli, mislabelled, out):
    task = "--target", "kind", "--unit", "post"
    assert "<img src=x" in cli("compare", "-i", mislabelled, *task, "--system", "linear", "--errors", "-o", out).out
    (saved,) = out.rglob("errors.csv")
    assert pd.read_csv(saved)["post_id"][0] == 7
    run = profiler.run(mislabelled, out / "run", model=profiler.train(planted(), target="kind", unit="post"))
    assert "1 error," in cli("evaluate", "-i", out / "run", "--truth", mislabelled, "--errors", "-o", out).out
    assert (
        profiler.evaluate(run, mislabelled, errors=True)
        .errors["text"]
        .equals(pd.read_csv(out / "errors.csv")["text"].set_axis([7]))
    )


def test_a_set_of_labels_in_another_spelling_is_no_error():
    task = profiler.Task("tags", "post", (profiler.Target("tags", ("joy", "fear"), "labels"),))
    truth = pd.DataFrame({"post_id": ["1", "2"], "lang": "en", "tags": [["joy"], ["fear"]]})
    assert errors_of(task, truth, truth.assign(tags=[["JOY"], ["Joy"]]), None)["post_id"].tolist() == ["2"]
