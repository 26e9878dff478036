"""Three libraries have no public way to something that we need. These fail if an upgrade moves it."""

import numpy as np
import pytest
from numba.core.errors import NumbaError
from sklearn.ensemble import HistGradientBoostingRegressor

import profiler


def test_scikit_learns_boosted_trees_can_be_read():
    """`Trees.of_boosting` reads `_predictors` and `_baseline_prediction`."""
    rows = np.random.default_rng(0).random((200, 3)).astype(np.float32)
    boosting = HistGradientBoostingRegressor(max_iter=5).fit(rows, rows.sum(axis=1))
    np.testing.assert_allclose(profiler.Trees.of_boosting(boosting)(rows), boosting.predict(rows))


def test_numba_compiles_without_its_runtime():
    """`support/kernels.py` passes `_nrt=False`. Without the runtime a kernel cannot make an array."""
    assert profiler.kernel(lambda values: values[0] + 1)(np.ones(1)) == 2
    with pytest.raises((NumbaError, RuntimeError), match=r"NRT|allocat|new array"):
        profiler.kernel(lambda size: np.zeros(size))(3)


@pytest.mark.extra
def test_pytorch_says_whether_the_processor_has_bfloat16():
    """The encoder's `Trainer` asks `_is_avx512_bf16_supported`."""
    import torch

    assert torch.cpu._is_avx512_bf16_supported() in (True, False)
