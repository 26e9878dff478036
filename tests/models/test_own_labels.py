import json

import numpy as np
import pandas as pd
import pytest

import invented
import profiler
from conftest import rows_of
from profiler.corpus.examples import every


@pytest.fixture
def tables(tmp_path):
    for seed, name in enumerate(["train.csv", "test.csv"]):
        invented.labelled_posts(seed=seed).to_csv(tmp_path / name, index=False)
    return tmp_path / "train.csv", tmp_path / "test.csv"


@pytest.mark.parametrize("format", ["jsonl", "csv", "parquet"])
@pytest.mark.parametrize(
    ("columns", "unit", "metric"),
    [
        (["team"], "author", "team_accuracy"),
        (["mood", "stars"], "post", "stars_r"),
        (["is_*"], "post", "labels_macro_f1"),
    ],
)
def test_train_run_and_evaluate(cli, tables, tmp_path, out, columns, unit, metric, format):
    train, test = tables
    cli("train", "-i", train, "--target", *columns, "--unit", unit, "-o", tmp_path / "m")
    cli("run", "-i", test, "-o", out, "--model", tmp_path / "m", "--format", format)
    cli("validate", "-i", out, "--input", test)
    assert metric in cli("evaluate", "-i", out, "--truth", test, "--target", *columns, "--unit", unit).out
    assert profiler.evaluate(out, test)[metric] > 0.9


def test_authors_get_one_blend_for_all_languages_and_kinds_of_target(tables):
    train, test = (pd.read_csv(table).assign(author_id=lambda each: each["post_id"]) for table in tables)
    train.loc[:1, "lang"] = test.loc[:19, "lang"] = "es"
    model = profiler.train(train, target=["stars", "is_pets", "is_food"], unit="author")
    (said,) = profiler.run(test, model=model).values()
    both = test.merge(said, on="author_id", suffixes=("", "_said")).query("lang == 'es'")
    assert model.system.name == "blend" and len(both) == 20 and both["stars"].corr(both["stars_said"]) > 0.9
    assert both["labels"].map(lambda each: "is_pets" in each).eq(both["is_pets"]).all()


def test_a_rare_label_of_authors_gets_a_bar_and_calibrated_scores():
    table = invented.labelled_posts().assign(author_id=lambda each: each["post_id"])
    table["kind"] = np.where(np.random.default_rng(0).random(240) < 0.12, "rare", "usual")
    for decision, has_bars in (("auto", True), ("likeliest", False)):
        model = profiler.train(table[:160], target="kind", unit="author", settings={"decision": decision})
        assert ("decision" in model.about["property"].tolist()) == has_bars
    assert profiler.run(table[160:], model=model)["kind"]["kind:rare"].mean() == pytest.approx(0.12, abs=0.05)


def test_output_rows(cli, tables, tmp_path, out):
    cli("train", "-i", tables[0], "--target", "is_pets", "--target", "is_food", "--unit", "post", "-o", tmp_path / "m")
    posts = pd.DataFrame(
        {"text": ["puppy pizza", "the rain", "RT @a: puppy", "hola"], "lang": ["en", "en", "en", "es"]}
    )
    profiler.run(posts, out, model=tmp_path / "m")
    rows = rows_of(out / "labels.jsonl")
    assert [row["labels"] for row in rows] == [["is_pets", "is_food"], [], None, None]
    assert list(rows[0]) == ["post_id", "author_id", "created_at", "lang", "labels", "reason", "scores"]
    assert rows[0]["scores"]["labels"]["is_pets"] > 0.5 and "repost" in rows[2]["reason"]


def test_labels_never_reach_features():
    table = invented.labelled_posts().assign(secret=np.random.default_rng(0).choice(["a", "b"], 240))
    (result,) = profiler.compare(table.assign(copy=table["secret"]), target="secret", unit="post", system="default")
    assert result.scores["secret_accuracy"] < 0.62


def test_folds_keep_an_authors_posts_together():
    table = invented.labelled_posts()
    examples = every("post", profiler.read(table))
    folds = profiler.ByAuthor()(examples, table[["team"]])
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(240))
    for train, test in folds:
        assert not set(table["author_id"][train]) & set(table["author_id"][test])
        assert (table["team"][test] == "Red").mean() == 0.5


def test_labels_as_people_type_them():
    table = invented.labelled_posts().astype({"stars": str})
    table.loc[:9, "mood"] = " " + table["mood"][:10].str.upper()
    table.loc[10:19, "mood"] = ""
    table["stars"] = table["stars"].str.replace(".", ",")
    model = profiler.train(table, target=["MOOD", "stars", "is_pets:number"], unit="post")
    assert [(t.name, t.kind, t.labels) for t in model.task.targets] == [
        ("mood", "label", ("down", "up")),
        ("stars", "number", ()),
        ("is_pets", "number", ()),
    ]


def test_a_label_added_to_a_platforms_json(write):
    rows = invented.labelled_posts().itertuples()
    lines = [
        json.dumps({"id_str": r.post_id, "text": r.text, "lang": "en", "user": {"id_str": r.author_id}, "team": r.team})
        for r in rows
    ]
    assert profiler.train(write("a.jsonl", "\n".join(lines)), target="team", unit="author").task.targets[0].labels == (
        "Blue",
        "Red",
    )


def test_mistakes(cli, tables, tmp_path, write):
    train = "train", "-o", tmp_path / "m", "-i"
    assert "--target" in cli.fails(*train, tables[0])
    assert "--unit" in cli.fails(*train, tables[0], "--target", "team")
    assert "did you mean 'team'" in cli.fails(*train, tables[0], "--target", "teem", "--unit", "author")
    assert "differ in 'mood'" in cli.fails(*train, tables[0], "--target", "mood", "--unit", "author")
    assert "no column 'type'" in cli.fails(*train, tables[0], "--task", "bot-gender")
    assert "has 'five'" in cli.fails(
        *train, write("a.csv", "text,n\na,1\nb,five\n"), "--target", "n:number", "--unit", "post"
    )
    assert not (tmp_path / "m").exists()


def test_copies_of_a_post_that_disagree_teach_nothing(cli, tmp_path):
    table = invented.labelled_posts()
    pd.concat([table, table[:2].assign(mood=["sideways", table["mood"][1]])]).to_csv(tmp_path / "a.csv")
    said = cli("train", "-i", tmp_path / "a.csv", "--target", "mood", "--unit", "post", "-o", tmp_path / "m").err
    assert "post p0 disagree on mood" in said and "239 posts" in said


def test_a_model_of_many_classes_is_right_and_takes_a_few_bits_for_each_weight(tmp_path, monkeypatch):
    monkeypatch.setattr("profiler.models.archive.MOST_PLAIN_BYTES", 0)  # Saved as a model of real size is.
    random = np.random.default_rng(0)
    words, classes = (
        np.array(["".join(each) for each in random.choice(list("bcdklmnraeiou"), (400, 6))]),
        np.arange(800) % 40,
    )
    texts = [" ".join([words[each], *random.choice(words[40:], 5)]) for each in classes]
    posts = pd.DataFrame({"text": texts, "lang": "en", "code": [f"c{each}" for each in classes]})
    model = profiler.train(posts[:600], tmp_path / "m", target="code", unit="post", settings={"characters": False})
    said = profiler.run(posts[600:][["text", "lang"]], model=tmp_path / "m")["code"]["code"]
    weights = model.parts["*"]["classifier"].estimators[0][0].scorer_.linear.weights
    assert (
        said.eq(posts["code"][600:]).mean() > 0.95
        and (tmp_path / "m").stat().st_size < 1.2 * weights.any(axis=1).sum() * 40
    )
