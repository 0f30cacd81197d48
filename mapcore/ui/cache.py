"""Caches bounded by the bytes that they hold."""

import sys
import threading
from collections.abc import Callable, Hashable, Iterable
from functools import partial, wraps
from operator import itemgetter
from typing import Any, ParamSpec, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
import pandas as pd
from cachetools import LRUCache

P = ParamSpec("P")
T = TypeVar("T")


def size_of(value: Any, seen: set[int] | None = None) -> int:
    """Roughly the bytes that ``value`` keeps alive."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return max(value.nbytes, size_of(value.base, seen))  # a view keeps the whole array
    if isinstance(value, pd.DataFrame | pd.Series):
        return int(np.sum(value.memory_usage(deep=True)))
    return sys.getsizeof(value) + sum(size_of(part, seen) for part in _parts(value))


def _parts(value: Any) -> Iterable[Any]:
    if isinstance(value, list | tuple | set | frozenset):
        return value
    if isinstance(value, partial):
        return (value.func, *value.args, *value.keywords.values())
    if callable(value):
        return ()
    # A copy, since another visitor's thread may be filling a cached property.
    return list((value if isinstance(value, dict) else getattr(value, "__dict__", {})).values())


class SizedCache:
    """Drops the least recently used entries once past ``max_bytes``. Safe across threads."""

    def __init__(self, max_bytes: int) -> None:
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(max_bytes, itemgetter(1))
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key, (None, 0))[0]

    def put(self, key: Hashable, value: Any) -> None:
        """A value larger than the whole cache is not kept, and pushes nothing out."""
        size = size_of((key, value))
        with self._lock:
            self._entries.pop(key, None)
            if size <= self._entries.maxsize:
                self._entries[key] = value, size


SHARED = SizedCache(512 * 2**20)
"""Results for all visitors: of samples and lessons, and never of an upload."""


def kept_with(owner: object, key: Hashable, compute: Callable[[], T]) -> T:
    """A small result that lives as long as ``owner``, so all who see one sample share it."""
    with _owned_lock:
        kept = _owned.setdefault(owner, LRUCache(_MOST_OWNED))
        result = kept.get(key)
    if result is None:
        result = compute()
        with _owned_lock:
            kept[key] = result
    return result


_MOST_OWNED = 64
_owned: WeakKeyDictionary[object, LRUCache] = WeakKeyDictionary()
_owned_lock = threading.Lock()


def shared(compute: Callable[P, T]) -> Callable[P, T]:
    """Keep a function's results in `SHARED`. Those who ask at the same moment wait for the first.

    The arguments must be hashable, and nobody may change a result.
    """
    turns: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
    turns_lock = threading.Lock()

    @wraps(compute)
    def recall(*args: P.args, **kwargs: P.kwargs) -> T:
        key = (compute, args, tuple(kwargs.items()))
        with turns_lock:
            turn = turns.setdefault(key, threading.Lock())
        with turn:
            if (result := SHARED.get(key)) is None:
                SHARED.put(key, result := compute(*args, **kwargs))
            return result

    return recall
