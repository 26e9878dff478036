"""`Classifier`, `Regressor` and `Features` behave as scikit-learn's own do."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, recall_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import invented
import profiler

POSTS = invented.labelled_posts(120)
TEXTS, TEAMS = POSTS["text"], POSTS["team"]
# scikit-learn gives an estimator of texts no checks, so we ask for them by name.
WITHOUT_DATA = """estimator_cloneable estimator_repr estimator_tags_renamed valid_tag_types mixin_order
    no_attributes_set_in_init parameters_default_constructible get_params_invariance set_params
    do_not_raise_errors_in_init_or_set_params"""
# These make rows of numbers, which the test spells out as words. The rest are about numeric or sparse arrays.
WITH_DATA = """estimators_fit_returns_self estimators_overwrite_params dont_overwrite_parameters dict_unchanged
    fit_score_takes_y estimators_pickle pipeline_consistency fit_idempotent fit_check_is_fitted
    methods_subset_invariance methods_sample_order_invariance readonly_memmap_input"""
SUPERVISED = "estimators_unfitted requires_y_none supervised_y_no_nan supervised_y_2d"
OWN = {
    "Classifier": f"{SUPERVISED} classifiers_classes classifiers_one_label classifiers_regression_target",
    "Regressor": f"{SUPERVISED} regressors_int regressors_no_decision_function",
    "Features": "transformers_unfitted",
}


@pytest.mark.parametrize("name", OWN)
def test_scikit_learns_checks(name, monkeypatch):
    from profiler import estimators

    def spelt(rows, real=estimators.grouped_texts):
        return real(
            [
                " ".join(f"{'abcdefghijk'[i]}x{round(2 * x)}" for i, x in enumerate(row))
                for row in np.asarray(rows, float)
            ]
        )

    estimator = getattr(profiler, name)()
    monkeypatch.setattr(estimators, "grouped_texts", spelt)
    for check in f"{WITHOUT_DATA} {WITH_DATA} {OWN[name]}".split():
        getattr(estimator_checks, f"check_{check}")(name, clone(estimator))


def test_in_model_selection_and_pipelines():
    assert cross_val_score(profiler.Classifier(), TEXTS, TEAMS, cv=2).mean() > 0.9
    search = GridSearchCV(profiler.Classifier(), {"system": ["baseline", "linear"]}, cv=2, scoring="roc_auc")
    assert pickle.loads(pickle.dumps(search.fit(TEXTS, TEAMS))).best_params_ == {"system": "linear"}
    columns = make_column_transformer((profiler.Features(), "text"), (profiler.Features("affect-words"), ["text"]))
    assert cross_val_score(make_pipeline(columns, LogisticRegression(C=30)), POSTS, TEAMS, cv=2).mean() > 0.9
    assert cross_val_score(profiler.Regressor(), TEXTS, 2.5 * (TEAMS[0] == TEAMS), cv=2).mean() > 0.5


def test_authors_lists_of_texts():
    authors = [(texts, kind) for lang, _, kind, _, texts in invented.authors(24, size=8) if lang == "en"]
    timelines, kinds = map(list, zip(*authors, strict=True))
    fitted = profiler.Classifier().fit(timelines[::3], kinds[::3])
    assert fitted.score(timelines, kinds) > 0.9 and len(fitted.predict([[], ["hello"], []])) == 3
    table = profiler.Features("sociolinguistic").set_output(transform="pandas").fit_transform(timelines)
    assert table.shape == (24, 18)
    with pytest.raises(ValueError, match="fitted to authors"):
        fitted.predict(["a text"])


def test_it_is_the_system_that_train_fits():
    posts = POSTS[["text", "team", "lang"]].assign(author_id=np.arange(120) // 2)
    model = profiler.train(posts, target="team", unit="post")
    fitted = profiler.Classifier(settings={"characters": True}).fit(TEXTS, TEAMS, groups=posts["author_id"])
    scores = profiler.run(posts, model=model)["team"].filter(like="team:")
    np.testing.assert_allclose(fitted.predict_proba(TEXTS), scores, atol=1e-4)
    assert len(fitted.predict(["", None, "RT @ann: hello", "\ud83d", TEXTS[0], TEXTS[0]])) == 6


def rare(count, seed):
    """One post in twelve is rare, and those use some words a little more."""
    random, words = np.random.default_rng(seed), [f"w{chr(97 + i % 26)}{chr(97 + i // 26)}" for i in range(200)]
    flags = np.arange(count) % 12 == 0
    leaning = np.r_[np.full(20, 2.5), np.ones(180)]
    texts = [" ".join(random.choice(words, 12, p=leaning / leaning.sum() if flag else None)) for flag in flags]
    return pd.DataFrame({"text": texts, "lang": "en", "y": np.where(flags, "rare", "usual")})


def test_a_rare_label_is_predicted_and_ranks(cli, write, out):
    train, test = rare(400, 0), rare(3000, 1)
    said, likeliest = (
        profiler.Classifier(settings={"decision": how}).fit(train["text"], train["y"]).predict(test["text"])
        for how in ("auto", "likeliest")
    )
    assert recall_score(test["y"], said, pos_label="rare") > 0.15 > recall_score(test["y"], likeliest, pos_label="rare")
    assert f1_score(test["y"], said, average="macro") > f1_score(test["y"], likeliest, average="macro") + 0.03
    task = "-i", write("rare.csv", train.to_csv(index=False)), "--target", "y", "--unit", "post"
    assert "--set decision=likeliest" in cli("train", *task, "-o", out / "m").err
    assert profiler.run(test, model=out / "m")["y"]["y"].eq("rare").mean() > 0.03
    lines = cli("compare", *task, "--system", "baseline", "--system", "linear").out.splitlines()
    assert lines[2].split()[1] == "y_macro_f1" and lines[3].startswith("linear") and "Macro F1 ranks" in lines[5]


@pytest.mark.parametrize(("classes", "focus"), [(2, 0), (2, 1), (11, 0.5)])
def test_counts_score_as_their_matrix_does(classes, focus):
    posts = profiler.read([*TEXTS, "", "crimson " * 2000]).own_posts()
    matrix = (ngrams := profiler.HashedNgrams(bits=12)).fit_transform(posts)
    svm = profiler.FocusedSvm(matrix, np.arange(len(posts)) % classes, classes, 1, focus)
    np.testing.assert_allclose(svm(ngrams.counted(posts)), svm(matrix), atol=1e-5)
