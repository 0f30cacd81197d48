"""The slow factorisations, called so that other threads keep running.

SciPy's Python wrappers hold the interpreter's lock, which stalls every visitor's page while one
of them trains. NumPy's release it, but have no single precision and no triangular inverse. These
are the same routines from SciPy's Cython interface, through ctypes, which releases the lock.
"""

import ctypes
from typing import Any

import numpy as np
from scipy.linalg import LinAlgError, cython_lapack

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def cholesky(symmetric: np.ndarray) -> np.ndarray:
    """The lower factor. The matrix may be overwritten.

    >>> cholesky(np.array([[4.0, 2.0], [2.0, 10.0]])).tolist()
    [[2.0, 0.0], [1.0, 3.0]]
    """
    factor = _by_columns(symmetric.T)
    _call("potrf", b"L", len(factor), factor, len(factor))
    for j in range(1, len(factor)):
        factor[:j, j] = 0
    return factor


def invert_lower(factor: np.ndarray) -> np.ndarray:
    """The inverse of a lower triangular matrix, which may be overwritten."""
    inverse = _by_columns(factor)
    _call("trtri", b"L", b"N", len(inverse), inverse, len(inverse))
    return inverse


def eigh(symmetric: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rising eigenvalues, and eigenvectors as columns. The matrix may be overwritten."""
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
    capsule = cython_lapack.__pyx_capi__[("s" if matrix.dtype == np.float32 else "d") + routine]
    signature = _capsule_name(capsule)
    if not signature.endswith(b", int *)"):
        raise RuntimeError("mapcore needs a SciPy whose LAPACK takes 32-bit integers.")
    status = ctypes.c_int()
    function = ctypes.CFUNCTYPE(None)(_capsule_pointer(capsule, signature))
    function(*map(_pointer, arguments), ctypes.byref(status))
    if status.value:
        raise LinAlgError(f"LAPACK's {routine} failed with status {status.value}.")


def _pointer(argument: bytes | int | np.ndarray) -> Any:
    if isinstance(argument, np.ndarray):
        return ctypes.c_void_p(argument.ctypes.data)
    return argument if isinstance(argument, bytes) else ctypes.byref(ctypes.c_int(argument))
