"""The as-of view and the ranking metrics, each against a plain or a library's version."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import profiler
from profiler.evaluate.auc import average_precision_of

SMALL = st.integers(0, 5)


@given(st.lists(st.tuples(SMALL, SMALL | st.just(np.nan), SMALL)), SMALL, SMALL)
def test_events_add_up_to_what_came_strictly_before(rows, key, moment):
    keys, times, values = np.array(rows, float).reshape(-1, 3).T
    past = profiler.Events(keys.astype(int), times, values).before(np.array([key]), np.array([moment]))
    known = (keys == key) & (times < moment)
    assert (past.count()[0], past.count(2)[0]) == (known.sum(), (known & (times >= moment - 2)).sum())
    assert (past.total()[0], past.maximum()[0]) == (values[known].sum(), values[known].max(initial=0))
    assert past.total(2)[0] == pytest.approx((values * 0.5 ** ((moment - times) / 2))[known].sum())
    assert past.age(99)[0] == (moment - times[known]).min(initial=99)
    assert times[past.latest()[0]] == times[known].max() if known.any() else past.latest()[0] == -1


@given(st.lists(st.tuples(st.integers(-3, 3), st.booleans(), st.integers(0, 1)), min_size=1))
def test_ranking_metrics_agree_with_scikit_learn(rows):
    scores, flags, groups = (np.array(column) for column in zip(*rows, strict=True))
    for group, area in enumerate(profiler.auc_by(scores / 4, flags, groups)[0]):
        inside = groups == group
        both = len(set(flags[inside])) == 2
        assert area == pytest.approx(metrics.roc_auc_score(flags[inside], scores[inside])) if both else np.isnan(area)
    if flags.any():
        assert average_precision_of(scores / 4, flags) == pytest.approx(metrics.average_precision_score(flags, scores))
