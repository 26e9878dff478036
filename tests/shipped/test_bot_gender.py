import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import ensemble, linear_model, naive_bayes

import invented
import profiler
from conftest import rows_of
from profiler.corpus.examples import every
from profiler_bot_gender.accounts import related_authors

CLASSIFIERS = ["paper", "naive-bayes", "gaussian", "complement", "logistic-regression", "random-forest"]


@pytest.mark.parametrize(
    "system",
    [["default"], ["ngram-svm"], ["linear"], *(["puertas", "--set", f"classifier={name}"] for name in CLASSIFIERS)],
    ids=" ".join,
)
def test_train_run_and_evaluate(cli, pan_train, pan, out, tmp_path, system):
    cli("train", "-i", pan_train, "--task", "bot-gender", "--system", *system, "-o", tmp_path / "m")
    cli("run", "-i", pan, "-o", out, "--model", tmp_path / "m")
    scores = profiler.evaluate(out, pan)
    assert scores["type_accuracy"] == 1 and scores["gender_accuracy"] >= 0.75


def test_puertas_without_ngrams_sees_no_words(pan_train, pan):
    model = profiler.train(pan_train, system="puertas", settings={"ngrams": "no"})
    before = profiler.run(pan, model=model)["bot-gender"]
    for path in pan.glob("en/*.xml"):
        path.write_text(path.read_text(encoding="utf-8").replace("lovely", "zovely"), encoding="utf-8")
    pd.testing.assert_frame_equal(profiler.run(pan, model=model)["bot-gender"], before)


def test_training_is_repeatable(pan_train, tmp_path):
    for name in "ab":
        profiler.train(pan_train, tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_the_smallest_training_set(cli, pan, tmp_path):
    cli("train", "-i", pan / "en", "-o", tmp_path / "m")
    assert profiler.load_model(tmp_path / "m").languages == ("en",)
    (pan / "en/bots.txt").write_text("en1x0:::bot:::bot\nen1x2:::bot:::bot\nen1x1:::human:::female\n")
    assert "two bots and two humans" in cli.fails("train", "-i", pan, "--truth", "bots.txt", "-o", tmp_path / "m")


def test_the_papers_features_worked_by_hand(cli, write, tmp_path):
    texts = ["I love it 😀😀 #a", "@bob you and they https://a.org", "we love extraordinary days", "RT @c: I repost"]
    path = write("en/a.xml", invented.author_xml("en", texts))
    cli("features", "-i", path, "--set", "features=sociolinguistic", "-o", tmp_path / "f.csv")
    sizes, words = [7 / 3, 10 / 3, 23 / 4], [3, 3, 4]
    assert pd.read_csv(tmp_path / "f.csv").iloc[0, 2:].to_dict() == pytest.approx(
        {
            "stats_avg_word": np.mean(sizes),
            "stats_kur_word": stats.kurtosis([1, 4, 2, 3, 3, 4, 2, 4, 13, 4]),
            "stats_label_emoji": 2 / 3,
            "stats_label_hashtag": 1 / 3,
            "stats_label_mention": 1 / 3,
            "stats_label_url": 1 / 3,
            "stat_label_retweets": 1 / 4,
            "stat_lexical_diversity": 9 / 10,
            "stats_label_word": 10 / 3,
            "kurtosis_avg_word": stats.kurtosis(sizes),
            "kurtosis_label_word": stats.kurtosis(words),
            "skew_avg_word": stats.skew(sizes),
            "skew_label_word": stats.skew(words),
        }
        | dict.fromkeys([f"stats_person_{each}" for each in ("1_sing", "2_sing", "3_sing", "1_plu", "3_plu")], 1)
    )


def test_timeline_features_measure_templates(cli, pan, tmp_path):
    (pan / "en/empty.xml").write_text("")
    cli("features", "-i", pan, "-o", tmp_path / "f.parquet")
    table = pd.read_parquet(tmp_path / "f.parquet").set_index("author_id")
    assert table.loc["en1x0", "template_agreement"] == 1 and table.loc["en1x1", "template_agreement"] < 0.3
    assert table.loc["en1x0", "repost_share"] == 0 < table.loc["en1x1", "repost_share"]
    assert table.loc["empty"].drop("lang").isna().all()


@pytest.mark.parametrize(
    "estimator",
    [
        naive_bayes.MultinomialNB(),
        naive_bayes.GaussianNB(),
        naive_bayes.ComplementNB(),
        linear_model.LogisticRegression(),
        ensemble.RandomForestClassifier(9),
    ],
    ids=str,
)
def test_plain_numbers_give_scikit_learns_probabilities(estimator):
    features = np.random.default_rng(0).random((200, 5))
    chance = profiler.Frozen(estimator.fit(features[:150], features[:150, 0] > 0.6))
    np.testing.assert_allclose(chance(features), estimator.predict_proba(features), atol=1e-4)


def test_boosted_trees_and_their_credit():
    features = np.random.default_rng(0).random((300, 4)).astype(np.float32)
    boosting = ensemble.HistGradientBoostingClassifier(max_iter=20).fit(features, features[:, 2] > 0.5)
    trees = profiler.Trees.of_boosting(boosting)
    np.testing.assert_allclose(trees(features), boosting.decision_function(features))
    assert np.ptp(trees(features) - trees.credit(features).sum(axis=1)) < 1e-9
    assert np.abs(trees.credit(features)).sum(axis=0).argmax() == 2


def test_pieces_of_one_account_are_grouped():
    rows = [(f"a{i:02}", f"@pal{i // 3} topic{i // 3} hello there {i}") for i in range(75)]
    corpus = profiler.read(pd.DataFrame(rows, columns=["user", "text"]).assign(lang="en"))
    assert pd.factorize(related_authors(every("author", corpus)))[0].tolist() == [i // 3 for i in range(75)]


def test_compare_on_a_test_set(cli, pan_train, pan, out):
    said = cli(
        "compare",
        "-i",
        pan_train,
        "--test",
        pan,
        "--system",
        "baseline",
        "--system",
        "puertas",
        "--set",
        "ngrams=false",
        "-o",
        out,
    ).out
    assert said.index("puertas") < said.index("baseline")
    puertas, baseline = (
        json.loads((out / "bot-gender/pan" / name / "scores.json").read_text())
        for name in ("puertas,ngrams=false", "baseline")
    )
    assert (puertas["format"], puertas["data_hash"], puertas["settings"]["ngrams"]) == (2, baseline["data_hash"], False)
    assert puertas["peak_memory_mb"] > 0 and "scikit-learn" in puertas["versions"]
    assert baseline["metrics"][0]["value"] == baseline["metrics"][0]["baseline"] == 0.5
    assert len(rows_of(out / "bot-gender/pan/baseline/predictions.jsonl")) == 8


def test_cross_validation_tests_every_author_once(pan_train):
    (result,) = profiler.compare(pan_train, system="ngram-svm")
    assert len(result.predictions) == result.predictions["author_id"].nunique() == 48
    assert result.scores["accuracy"] > 0.9
