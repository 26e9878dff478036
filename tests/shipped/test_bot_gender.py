import importlib
import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import ensemble, linear_model, naive_bayes

import invented
import profiler
from conftest import TESTS, rows_of
from profiler.corpus.examples import every
from profiler_bot_gender.accounts import related_authors
from profiler_bot_gender.deciding import GenderThresholds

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


CHATTER = [
    "so tired today, need more coffee before anyone talks to me",
    "Happy birthday to my wonderful sister! Hope the cake survived the bus",
    "cant wait for the weekend tbh, this week has been way too long",
    "Anyone know a good plumber? the kitchen is basically a pond now",
    "got back from the coast last night and I already miss it",
    "Why is it always raining when I finally wash the car",
    "lol I forgot my keys again. third time this month",
    "ok that film was actually pretty good, I take it all back",
]
AGENT = [
    "Small habits compound. Ten minutes of reading a day can transform your journey! 📚 #GrowthMindset",
    "Just explored the future of renewable energy, and I'm feeling inspired! 🌱 #Sustainability #Innovation",
    "Let's embrace the power of community and support each other's goals! 💪 #Motivation",
    "Who else is excited about the endless possibilities of technology? 🚀 #Future #Tech",
]


def shipped(timelines, lang="en", **options):
    rows = [(author, text) for author, texts in timelines.items() for text in texts]
    posts = pd.DataFrame(rows, columns=["author_id", "text"]).assign(lang=lang)
    return profiler.run(posts, task="bot-gender", **options)["bot-gender"].set_index("author_id")


def test_people_who_mention_nobody_are_human_and_an_agent_is_a_bot():
    found = shipped({"chatter": CHATTER, "blog": [" ".join(CHATTER[:5]), " ".join(CHATTER[3:])], "agent": AGENT})
    assert found["type"].to_dict() == {"agent": "bot", "blog": "human", "chatter": "human"}


def test_one_post_leaves_gender_open_with_scores_near_a_half():
    timelines = {f"a{i}": [text] for i, text in enumerate(CHATTER)} | {"sharer": [f"RT @pal: {CHATTER[0]}"]}
    found = shipped(timelines)
    assert found["gender"].isna().sum() >= 7 and found["posts"].eq(1).all() and "bot" not in set(found["type"])
    assert found["reason"].isna().equals(found["gender"].notna())
    assert (found["gender:female"] / found["type:human"]).mean() == pytest.approx(0.5, abs=0.12)
    assert shipped(timelines, decide=True)["gender"].notna().all()


def test_a_long_post_does_not_hide_a_script():
    notice = (
        "Hello u/user{}, your submission has been automatically removed because your account is less than seven days "
        "old. Please read the rules in the sidebar before posting again, and make sure that your title describes the "
        "content. Posts without a flair, reposts from the last month and links to blocked domains are not allowed in "
        "this community. Please contact the moderators if you have any questions or concerns about this decision."
    )
    assert shipped({"a": [notice.format(i) for i in range(30)]})["type"]["a"] == "bot"


def test_one_word_leaves_the_chance_of_a_bot_near_the_prior():
    assert shipped({word: [word] for word in ("ok", "Yes", "11:11")})["type:bot"].max() < 0.35


def test_bot_share_moves_the_odds_by_bayes_rule():
    chances = [shipped({"a": CHATTER[:1]}, settings={"bot_share": share})["type:bot"]["a"] for share in (0.5, 0.8)]
    odds = np.divide(chances, np.subtract(1, chances))
    assert odds[1] / odds[0] == pytest.approx(4, rel=0.02)
    with pytest.raises(profiler.ProfilerError, match="between 0 and 1"):
        shipped({"a": CHATTER}, settings={"bot_share": 20})


def test_french_gets_a_type_and_no_gender():
    texts = ["Bon ben encore raté mon train ce matin, super", "quelqu'un a vu le match hier ?? n'importe quoi"]
    found = shipped({"a": [*texts, "j'ai trop faim là", "@pal mdr oui t'as raison"]}, "fr", explain=True).loc["a"]
    assert found["type"] == "human" and "language" in found["reason"]
    assert found[["gender", "gender:female"]].isna().all()
    assert found["explanation"]["type"]["features"] and found["explanation"]["gender"] is None


def test_a_timer_is_evidence_of_a_bot_in_any_order_and_dates_alone_are_none():
    posts = pd.DataFrame({"author_id": "a", "text": [f"{text} {i}" for i in "abc" for text in CHATTER], "lang": "en"})

    def chance(every=None, step=1):
        timed = posts.assign(created_at=pd.date_range("2024-01-01", periods=24, freq=every)) if every else posts
        found = profiler.run(timed[::step], task="bot-gender", settings={"bot_share": 0.9})
        return found["bot-gender"]["type:bot"].item()

    assert chance("D") == chance() < chance("2h") == chance("2h", step=-1)


def test_thresholds_label_as_many_women_as_men_where_women_show_more_plainly():
    random = np.random.default_rng(0)
    female = random.random(80_000) < 0.5
    says_so = female & (random.random(len(female)) < 0.2)
    log_odds = random.normal(np.where(female, 0.3, -0.3) + 3 * says_so, 0.8)
    above, below = GenderThresholds(log_odds, female, np.full(len(female), 5)).margins(np.array([5]))
    weights, women, men = 0.5 / np.bincount(female)[female * 1], log_odds >= above, log_odds <= -below
    assert above > below and weights[women].sum() == pytest.approx(weights[men].sum(), abs=0.005)
    assert female[women].mean() > 0.8 and (~female[men]).mean() > 0.78 and men.any()


def test_the_shipped_models_recipe_runs_on_invented_accounts(monkeypatch, pan_train, tmp_path):
    monkeypatch.syspath_prepend(TESTS.parent / "training")
    corpora, recipe = map(importlib.import_module, ("bot_gender_corpora", "bot_gender_model"))
    (pan_train / "en/truth-dev.txt").write_text("none:::bot:::bot")
    parts = [corpora.pan("pan19-en", pan_train / "en")]
    for source, lang, texts, kind in (("chirper", "en", AGENT, "bot"), ("bot-or-not-fr", "fr", CHATTER, "human")):
        posts = pd.DataFrame({"author_id": np.repeat(list("abcdef"), len(texts)), "text": texts * 6, "lang": lang})
        posts = profiler.read(posts.assign(created_at=pd.date_range("2024", periods=len(posts), freq="7h"))).posts
        parts.append(corpora.accounts(source, posts, pd.DataFrame({"type": kind}, list("abcdef"))))
    recipe.train(corpora.together(parts)).save(tmp_path / "m")
    assert shipped({"agent": AGENT}, model=tmp_path / "m")["type"]["agent"] == "bot"
