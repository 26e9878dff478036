"""`Frozen` answers as the estimator does, or refuses it."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn import ensemble, linear_model, naive_bayes, neural_network, preprocessing, svm, tree
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline

import profiler

pytestmark = pytest.mark.filterwarnings("ignore")
RANDOM = np.random.default_rng(0)
ROWS = RANDOM.normal(size=(300, 4)) * [1, 10, 0.1, 3] + [50, 200, 7, 30]
SIGNAL = ROWS[:, 0] - 50 + (ROWS[:, 1] - 200) / 10
TRUTH = {"two": SIGNAL > 0, "three": np.digitize(SIGNAL, [-0.7, 0.7]), "number": np.exp(SIGNAL / 2)}
SCALERS = [preprocessing.StandardScaler, preprocessing.MinMaxScaler, preprocessing.RobustScaler]


def agrees(estimator, rows=ROWS):
    theirs = estimator.predict_proba(rows) if hasattr(estimator, "classes_") else estimator.predict(rows)[:, None]
    return np.allclose(profiler.Frozen(estimator)(rows), theirs, atol=1e-3)


@pytest.mark.parametrize("scaler", [*SCALERS, preprocessing.MaxAbsScaler])
@pytest.mark.parametrize(
    ("last", "truth"),
    [
        (linear_model.LogisticRegression(), "two"),
        (linear_model.LogisticRegression(), "three"),
        (linear_model.Ridge(), "number"),
        (naive_bayes.GaussianNB(), "three"),
        (tree.DecisionTreeRegressor(random_state=0), "number"),
        (ensemble.RandomForestClassifier(5, random_state=0), "three"),
        (ensemble.HistGradientBoostingClassifier(max_iter=5), "two"),
        (neural_network.MLPRegressor(max_iter=5, random_state=0), "number"),
        (ensemble.HistGradientBoostingRegressor(max_iter=5), "number"),
        (neural_network.MLPClassifier(max_iter=5, random_state=0), "two"),
    ],
)
def test_it_matches_after_any_linear_scaler(scaler, last, truth):
    assert agrees(make_pipeline(scaler(), last).fit(ROWS, TRUTH[truth]))


def test_it_matches_after_two_scalers_and_on_sparse_rows():
    assert agrees(make_pipeline(*(each() for each in SCALERS), linear_model.Ridge()).fit(ROWS, SIGNAL))
    scaled = make_pipeline(preprocessing.MaxAbsScaler(), linear_model.LogisticRegression())
    assert agrees(scaled.fit(csr_array(ROWS), TRUTH["two"]), csr_array(ROWS))


@pytest.mark.parametrize(
    ("steps", "truth"),
    [
        ([preprocessing.Normalizer(), linear_model.LogisticRegression()], "two"),
        ([preprocessing.PowerTransformer(), linear_model.Ridge()], "number"),
        ([PCA(), linear_model.LogisticRegression()], "two"),
        ([neural_network.MLPClassifier(activation="tanh", max_iter=5, random_state=0)], "two"),
        ([preprocessing.StandardScaler(), linear_model.PoissonRegressor()], "number"),
        ([preprocessing.StandardScaler(), linear_model.SGDClassifier("log_loss", random_state=0)], "three"),
        ([ensemble.HistGradientBoostingRegressor("poisson", max_iter=5)], "number"),
        ([ensemble.HistGradientBoostingClassifier(max_iter=5)], "three"),
        ([ensemble.GradientBoostingRegressor(n_estimators=5)], "number"),
        ([ensemble.AdaBoostClassifier(n_estimators=5)], "two"),
        ([ensemble.BaggingRegressor(max_features=2, random_state=0)], "number"),
        ([svm.SVC()], "two"),
    ],
)
def test_it_refuses_what_it_would_get_wrong(steps, truth):
    with pytest.raises(profiler.ProfilerError, match="Frozen cannot give the answers"):
        profiler.Frozen(make_pipeline(*steps).fit(ROWS, TRUTH[truth]))


def test_it_refuses_missing_values():
    frozen = profiler.Frozen(ensemble.HistGradientBoostingRegressor(max_iter=5).fit(ROWS, SIGNAL))
    with pytest.raises(profiler.ProfilerError, match="missing values"):
        frozen(ROWS * np.nan)


@pytest.mark.extra
def test_it_matches_xgboost_and_refuses_the_sparse_rows_that_it_reads_otherwise():
    from xgboost import XGBClassifier

    boosting = XGBClassifier(n_estimators=5).fit(ROWS, TRUTH["two"])
    assert agrees(boosting)
    with pytest.raises(profiler.ProfilerError, match="sparse"):
        profiler.Frozen(boosting)(csr_array(ROWS))
