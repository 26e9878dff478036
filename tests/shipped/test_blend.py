"""The members of `blend`, against refitted models and on invented authors."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

import invented
import profiler
from profiler.plugins.own_tasks import own_task
from profiler_pan.ridge import ExactRidge, IteratedRidge
from profiler_pan.topics import topics


def sparse_rows(random, *shape):
    return csr_array(random.random(shape, np.float32) * (random.random(shape) < 0.04))


def answers(train, test, target):
    model = profiler.train(train, target=target, unit="author")
    (said,) = profiler.run(test, model=model).values()
    return model, said.set_index("author_id")


def test_held_out_scores_are_those_of_a_ridge_fitted_without_the_group():
    random = np.random.default_rng(0)
    rows = sparse_rows(random, 80, 300)
    wanted, groups = random.normal(size=(80, 2)), np.r_[0, 0, 0, 1:78]
    ridge = ExactRidge(rows, groups, 0.5)

    def refitted(kept):
        return Ridge(0.5).fit(rows.toarray()[kept], wanted[kept]).predict(rows.toarray())

    np.testing.assert_allclose(ridge.fit(wanted)(rows), refitted(groups >= 0), atol=1e-4)
    for group in (0, 5):
        inside = groups == group
        np.testing.assert_allclose((ridge.others @ wanted)[inside], refitted(~inside)[inside], atol=1e-4)


def test_the_ridge_for_many_authors_is_scikit_learns_on_both_kinds_of_column():
    random = np.random.default_rng(0)
    sparse = sparse_rows(random, 90, 200)
    dense, wanted = random.random((90, 5), np.float32), random.normal(3, size=(90, 2))
    rows, folds = np.hstack([sparse.toarray(), dense]), profiler.grouped_folds(np.arange(90), None, 3)
    model, held_out = IteratedRidge(sparse, dense, 0.5).fit(wanted, folds)
    np.testing.assert_allclose(model(rows), Ridge(0.5).fit(rows, wanted).predict(rows), atol=0.01)
    for train, test in folds:
        expected = Ridge(0.5).fit(rows[train], wanted[train]).predict(rows[test])
        np.testing.assert_allclose(held_out[test], expected, atol=0.01)


def test_a_model_holds_its_authors_likenesses_only_in_a_shared_task_where_people_recur(override):
    random = np.random.default_rng(0)
    words = ["".join(letters) for letters in random.choice(list("bcdfghklmnprstaeiou"), (300, 6))]
    habits, traits = random.choice(words, (20, 30)), random.normal(size=20)
    rows = [(f"a{i}", " ".join(random.choice(habits[i % 20], 6)), traits[i % 20]) for i in range(100) for _ in range(8)]
    table = pd.DataFrame(rows, columns=["author_id", "text", "trait"]).assign(lang="en")
    assert answers(table[:640], table[640:], "trait")[0].parts["*"]["classifier"].likeness_ is None
    declared = {"own": False, "evaluator": profiler.Evaluator((profiler.rmse("trait"),), profiler.ByAuthor())}
    override("models.labelled.own_task", lambda *given: replace(own_task(*given), **declared))
    model, said = answers(table[:640], table[640:], "trait")
    assert (said["trait"] - table.groupby("author_id")["trait"].first()).abs().mean() < 0.1
    assert model.parts["en"]["classifier"].likeness_ is not None
    model, _ = answers(table[:160], table[640:], "trait")
    assert model.parts["en"]["classifier"].likeness_ is None


def test_words_of_one_field_share_topics():
    posts = pd.DataFrame({"text": ["pizza pasta cheese", "burger salad sandwich", "senator vote election", "qqzx"]})
    food, other_food, politics, nothing = topics(profiler.read(posts).own_posts())
    assert food @ other_food > 5 * food @ politics and not nothing.any()


def test_many_authors_are_fitted_in_folds(monkeypatch):
    monkeypatch.setattr("profiler_pan.members.MOST_EXACT", 10)
    train, test = (invented.labelled_posts(seed=seed).assign(author_id=lambda t: t["post_id"]) for seed in (0, 1))
    _, said = answers(train, test, ["team", "stars"])
    truth = test.set_index("author_id").loc[said.index]
    assert said["team"].eq(truth["team"]).all() and said["stars"].corr(truth["stars"]) > 0.9


@pytest.mark.parametrize(
    "texts", [["tea", "coffee"], ["same", "same", "same"], ["https://example.org", "😍", "да нет"]]
)
def test_two_or_three_odd_authors_give_a_model_that_is_unsure(texts):
    table = pd.DataFrame({"author_id": range(len(texts)), "text": texts, "lang": "en", "y": list("abc")[: len(texts)]})
    _, said = answers(table, invented.labelled_posts(), "y")
    assert said["y:a"].between(0.1, 0.9).all()
