"""The matrices in a MATLAB file, each checked first: SciPy crashes on a damaged one."""

import io
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from mapcore.errors import InputError
from mapcore.io.source import Source

_HEADER = 128
_MATRIX, _COMPRESSED = 14, 15
_NUMBER_TYPES = frozenset({1, 2, 3, 4, 5, 6, 7, 9, 12, 13})
_MATRIX_CLASSES = range(5, 16)  # Sparse, then the dense kinds of number.


@dataclass(frozen=True)
class Variable:
    """A matrix that is not yet unpacked. ``size`` is its number of bytes once it is."""

    name: str
    shape: tuple[int, int]
    size: int
    stored: memoryview = field(repr=False)
    compressed: bool


def list_matrices(file: Source) -> list[Variable]:
    """Every two-dimensional matrix of numbers, from the headers alone."""
    order, data, at, found = _byte_order(file), memoryview(file.data), _HEADER, []
    while at < len(data):
        kind, size = struct.unpack_from(order + "II", data, at)
        if kind not in (_MATRIX, _COMPRESSED) or at + 8 + size > len(data):
            raise ValueError("A variable is cut short.")
        compressed = kind == _COMPRESSED
        stored = data[at + 8 * compressed : at + 8 + size]
        at += 8 + size
        head = zlib.decompressobj().decompress(stored, 1024) if compressed else stored[:1024]
        parts = _parts(memoryview(head), order)
        if struct.unpack_from(order + "I", next(parts)[1])[0] & 255 not in _MATRIX_CLASSES:
            continue
        if len(dimensions := next(parts)[1]) == 8:
            name = bytes(next(parts)[1]).decode("latin-1")
            size = struct.unpack_from(order + "I", head, 4)[0] + 8
            shape = struct.unpack(order + "II", dimensions)
            found.append(Variable(name, shape, size, stored, compressed))
    return found


def load_matrix(file: Source, variable: Variable) -> Any:
    """The matrix as a NumPy array or a SciPy sparse array."""
    from scipy import io as scipy_io  # Slow to import, and seldom needed.
    from scipy import sparse

    element = variable.stored
    if variable.compressed:
        stream = zlib.decompressobj()
        element = memoryview(stream.decompress(element, variable.size + 1))
        if not stream.eof:
            raise ValueError("A variable is longer than it says.")
    parts = list(_parts(element, _byte_order(file), whole=True))
    if len(parts[0][1]) != 8 or any(kind not in _NUMBER_TYPES for kind, _ in parts):
        raise ValueError("A variable holds no numbers.")
    alone = io.BytesIO(file.data[:_HEADER] + element)
    matrix = scipy_io.loadmat(alone, spmatrix=False)[variable.name]
    if sparse.issparse(matrix):
        matrix.check_format(full_check=True)
        if (matrix.indptr[1:] < matrix.indptr[:-1]).any():
            raise ValueError("A sparse matrix is out of order.")
    if matrix.dtype.kind == "c":
        raise InputError(f"'{variable.name}' in {file.name} is complex. Save real numbers.")
    return matrix


def _byte_order(file: Source) -> str:
    return {b"IM": "<", b"MI": ">"}[file.data[_HEADER - 2 : _HEADER]]


def _parts(
    element: memoryview, order: str, whole: bool = False
) -> Iterator[tuple[int, memoryview]]:
    """The type and bytes of each part of a matrix: flags, dimensions, name, then the numbers."""
    at = 8
    while at < len(element):
        kind, size = struct.unpack_from(order + "II", element, at)
        if kind >> 16:  # Up to four bytes are packed into the tag.
            yield kind & 0xFFFF, element[at + 4 : at + 4 + (kind >> 16)]
            at += 8
        else:
            if whole and at + 8 + size > len(element):
                raise ValueError("A part is longer than its variable.")
            yield kind, element[at + 8 : at + 8 + size]
            at += 8 + size + -size % 8
