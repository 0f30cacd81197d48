"""The slow factorisations, called so that other threads keep running.

SciPy's Python wrappers hold the GIL, which stalls every visitor's page while one of them trains.
NumPy's release it, but have no single precision and no triangular inverse. These are the same
routines from SciPy's Cython interface, through ctypes, which releases it. On a build whose
routines are declared otherwise than here, `scipy.linalg` does the work.
"""

import ctypes
import re
from itertools import product
from typing import Any

import numpy as np
from scipy import linalg

ARGUMENTS = {"potrf": "cifii", "trtri": "ccifii", "syevd": "ccififfiiii"}
"""Each routine's pointers: to a character, a 32-bit integer or a float."""


def find_routines() -> dict[str, Any]:
    """The routines in both precisions, or none if any is missing or takes other arguments."""
    routines = {}
    try:
        from scipy.linalg.cython_lapack import __pyx_capi__ as capsules

        api, function, text = ctypes.pythonapi, ctypes.PYFUNCTYPE, ctypes.c_char_p
        name_of = function(text, ctypes.py_object)(("PyCapsule_GetName", api))
        pointer = function(ctypes.c_void_p, ctypes.py_object, text)(("PyCapsule_GetPointer", api))
        for precision, (routine, arguments) in product("sd", ARGUMENTS.items()):
            types = {"c": "char", "i": "int", "f": rf"\w+_{precision}"}
            expected = rf"void \({', '.join(types[kind] + ' [*]' for kind in arguments)}\)"
            capsule = capsules[precision + routine]
            if not re.fullmatch(expected, (declared := name_of(capsule)).decode()):
                return {}
            routines[precision + routine] = ctypes.CFUNCTYPE(None)(pointer(capsule, declared))
    except (ImportError, AttributeError, KeyError, ValueError):
        return {}
    return routines


ROUTINES = find_routines()


def cholesky(symmetric: np.ndarray) -> np.ndarray:
    """The lower factor. The matrix may be overwritten.

    >>> cholesky(np.array([[4.0, 2.0], [2.0, 10.0]])).tolist()
    [[2.0, 0.0], [1.0, 3.0]]
    """
    if not ROUTINES:
        return linalg.cholesky(symmetric, lower=True, check_finite=False)
    factor = _by_columns(symmetric.T)
    _call("potrf", b"L", len(factor), factor, len(factor))
    for j in range(1, len(factor)):
        factor[:j, j] = 0
    return factor


def invert_lower(factor: np.ndarray) -> np.ndarray:
    """The inverse of a lower triangular matrix, which may be overwritten."""
    if not ROUTINES:
        return linalg.solve_triangular(factor, np.eye(len(factor), dtype=factor.dtype), lower=True)
    inverse = _by_columns(factor)
    _call("trtri", b"L", b"N", len(inverse), inverse, len(inverse))
    return inverse


def eigh(symmetric: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rising eigenvalues, and eigenvectors as columns. The matrix may be overwritten."""
    if not ROUTINES:
        return linalg.eigh(symmetric, driver="evd", check_finite=False)
    vectors, n = _by_columns(symmetric.T), len(symmetric)
    values, work = np.empty(n, vectors.dtype), np.empty(2 * n * n + 70 * n + 1, vectors.dtype)
    indices = np.empty(5 * n + 3, np.intc)
    _call("syevd", b"V", b"L", n, vectors, n, values, work, len(work), indices, len(indices))
    return values, vectors


def _by_columns(matrix: np.ndarray) -> np.ndarray:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"A matrix of shape {matrix.shape} is not square.")
    return np.require(matrix, np.float32 if matrix.dtype == np.float32 else float, ["F", "A", "W"])


def _call(routine: str, *arguments: bytes | int | np.ndarray) -> None:
    """Call the routine in its first array's precision, and check the status that it gives."""
    matrix = next(argument for argument in arguments if isinstance(argument, np.ndarray))
    if not matrix.size:
        return
    status = ctypes.c_int()
    function = ROUTINES[("s" if matrix.dtype == np.float32 else "d") + routine]
    function(*map(_pointer, arguments), ctypes.byref(status))
    if status.value:
        raise linalg.LinAlgError(f"LAPACK's {routine} failed with status {status.value}.")


def _pointer(argument: bytes | int | np.ndarray) -> Any:
    if isinstance(argument, np.ndarray):
        return ctypes.c_void_p(argument.ctypes.data)
    return argument if isinstance(argument, bytes) else ctypes.byref(ctypes.c_int(argument))
