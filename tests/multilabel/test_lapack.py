import numpy as np
import pytest
from scipy import linalg

from mapcore.multilabel import lapack


@pytest.mark.parametrize("n", [1, 2, 90])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("order", ["C", "F"])
def test_each_routine_gives_what_scipy_gives(n, dtype, order):
    rows = np.random.default_rng(n).normal(size=(3 * n, n))
    matrix, close = (rows.T @ rows).astype(dtype), {"atol": 5000 * np.finfo(dtype).eps}
    factor = lapack.cholesky(matrix.copy(order))
    np.testing.assert_allclose(factor, linalg.cholesky(matrix, lower=True), **close)
    np.testing.assert_allclose(lapack.invert_lower(factor.copy(order)), linalg.inv(factor), **close)
    values, vectors = lapack.eigh(matrix.copy(order))
    assert values.dtype == vectors.dtype == dtype
    np.testing.assert_allclose(values, linalg.eigvalsh(matrix), **close)
    np.testing.assert_allclose(vectors * values @ vectors.T, matrix, **close)


def test_a_matrix_that_has_no_factor_is_refused():
    with pytest.raises(linalg.LinAlgError):
        lapack.cholesky(np.array([[1.0, 2.0], [2.0, 1.0]]))
