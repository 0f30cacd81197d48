import numpy as np
import pytest
from scipy import linalg
from scipy.linalg import cython_lapack

from mapcore.multilabel.numerics import lapack


@pytest.fixture(autouse=True, params=["known", "missing", "redeclared"])
def build(request, monkeypatch):
    capsules = dict(cython_lapack.__pyx_capi__)
    if request.param == "missing":
        del capsules["strtri"]
    if request.param == "redeclared":
        capsules["dpotrf"] = capsules["zpotrf"]
    monkeypatch.setattr(cython_lapack, "__pyx_capi__", capsules)
    monkeypatch.setattr(lapack, "ROUTINES", lapack.find_routines())
    assert bool(lapack.ROUTINES) == (request.param == "known")


def assert_close(ours, theirs):
    # Rounding grows with the largest entry, and differs between processors.
    rounding = np.finfo(theirs.dtype).eps * np.abs(theirs).max()
    np.testing.assert_allclose(ours, theirs, atol=100 * rounding)


@pytest.mark.parametrize("n", [1, 2, 90])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("order", ["C", "F"])
def test_each_routine_gives_what_scipy_gives(n, dtype, order):
    rows = np.random.default_rng(n).normal(size=(3 * n, n))
    matrix = (rows.T @ rows).astype(dtype)
    factor = lapack.cholesky(matrix.copy(order))
    assert_close(factor, linalg.cholesky(matrix, lower=True))
    assert_close(lapack.invert_lower(factor.copy(order)), linalg.inv(factor))
    values, vectors = lapack.eigh(matrix.copy(order))
    assert values.dtype == vectors.dtype == dtype
    assert_close(values, linalg.eigvalsh(matrix))
    assert_close(vectors * values @ vectors.T, matrix)


def test_a_matrix_that_has_no_factor_is_refused():
    with pytest.raises(linalg.LinAlgError):
        lapack.cholesky(np.array([[1.0, 2.0], [2.0, 1.0]]))
