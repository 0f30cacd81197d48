"""From a JSON tree and its arrays back to a model. Only registered classes are ever built."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np
from scipy import sparse

from mapcore import limits
from mapcore.io.models import registry
from mapcore.io.models.archive import Refused
from mapcore.io.models.checks import require

_SPARSE_FORMATS = ("csr", "csc", "coo", "lil", "dok", "dia", "bsr")
_hints = cache(get_type_hints)


class Decoder:
    """The reverse of `Encoder`."""

    def __init__(self, read_array: Callable[[str], np.ndarray]) -> None:
        self._readers: dict[str, Callable[[Any], Any]] = {
            "float": float,
            "tuple": lambda items: tuple(self.decode(items)),
            "dict": lambda pairs: dict(self.decode(pairs)),
            "array": read_array,
            "objects": lambda content: _objects(*self.decode(content)),
            "sparse": lambda content: _sparse(*self.decode(content)),
            "object": lambda content: self._object(*content),
        }

    def decode(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self.decode(item) for item in node]
        if isinstance(node, dict):
            [(tag, content)] = node.items()
            return self._readers[tag](content)
        return node

    def _object(self, name: str, encoded: dict[str, Any]) -> Any:
        cls = registry.types().get(name)
        if cls is None:
            raise Refused(
                f"holds a '{name[:40]}', which this mapcore does not know. "
                "Upgrade mapcore, or save the model anew."
            )
        state = {key: self.decode(value) for key, value in encoded.items()}
        built = _dataclass(cls, state) if is_dataclass(cls) else _estimator(cls, state)
        if check := registry.CHECKS.get(cls):
            check(built)
        return built


def _dataclass(cls: Any, state: dict[str, Any]) -> Any:
    require(set(state) == {f.name for f in fields(cls)}, f"{cls.__name__} has the wrong fields")
    for name, value in state.items():
        require(_fits(value, _hints(cls)[name]), f"{cls.__name__}.{name} has the wrong type")
    return cls(**state)


def _estimator(cls: Any, state: dict[str, Any]) -> Any:
    parameters = set(cls().get_params(deep=False))
    fitted = {name: value for name, value in state.items() if name not in parameters}
    # A field must never hide a method.
    sound = all("_" in (name[0], name[-1]) and not hasattr(cls, name) for name in fitted)
    require(sound and parameters <= set(state), f"{cls.__name__} has the wrong fields")
    estimator = cls(**{name: state[name] for name in parameters})
    vars(estimator).update(fitted)
    return estimator


def _fits(value: Any, hint: Any) -> bool:
    """Whether a value is of the type that its field declares."""
    origin, inner = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, option) for option in inner)
    if origin is Any or not isinstance(origin, type):
        return True
    if not isinstance(value, int | float if origin is float else origin):
        return False
    if isinstance(value, dict) and inner:
        return all(_fits(k, inner[0]) and _fits(v, inner[1]) for k, v in value.items())
    if isinstance(value, list | tuple) and inner:
        each = inner if origin is tuple and inner[-1] is not ... else inner[:1] * len(value)
        return len(each) == len(value) and all(map(_fits, value, each))
    return True


def _objects(shape: list[int], items: list[Any]) -> np.ndarray:
    return np.fromiter(items, object, len(items)).reshape(shape)


def _sparse(kind: str, shape: list[int], *parts: np.ndarray) -> Any:
    layout, _, family = kind.partition("_")
    require(layout in _SPARSE_FORMATS and max(shape) <= limits.MAX_CELLS, "a matrix is unsound")
    rows = {"array": sparse.csr_array, "matrix": sparse.csr_matrix}[family](parts, tuple(shape))
    rows.check_format(full_check=True)  # SciPy's compiled code trusts the indices
    # The padded layouts could take far more memory than the file declares.
    return rows if layout in ("dia", "bsr", "lil") else rows.asformat(layout)
