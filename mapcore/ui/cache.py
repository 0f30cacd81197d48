"""A cache bounded by the bytes that it holds."""

import sys
import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd


def size_of(value: Any, seen: set[int] | None = None) -> int:
    """Roughly the bytes that ``value`` keeps alive."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, pd.DataFrame | pd.Series):
        return int(np.sum(value.memory_usage()))
    return sys.getsizeof(value) + sum(size_of(part, seen) for part in _parts(value))


def _parts(value: Any) -> Iterable[Any]:
    if isinstance(value, list | tuple):
        return value
    if callable(value):
        return ()
    return (value if isinstance(value, dict) else getattr(value, "__dict__", {})).values()


class SizedCache:
    """Drops the least recently used entries once past ``max_bytes``. Safe across threads."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: Any) -> None:
        size = size_of(value)
        with self._lock:
            self._entries[key] = (value, size)
            self._entries.move_to_end(key)
            while sum(size for _, size in self._entries.values()) > self._max_bytes:
                self._entries.popitem(last=False)
