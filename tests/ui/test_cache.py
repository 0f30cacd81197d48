import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from mapcore import read_table
from mapcore.ui.cache import SizedCache, kept_with, shared, size_of


def test_the_cache_drops_the_least_recently_used():
    cache = SizedCache(20_000)
    cache.put("a", {"array": np.zeros(1000)})
    cache.put("b", np.zeros(1000))
    cache.get("a")
    cache.put("c", np.zeros(1000))
    assert [cache.get(key) is not None for key in "abc"] == [True, False, True]


def test_what_is_too_large_for_the_cache_pushes_nothing_out():
    cache = SizedCache(10_000)
    cache.put("small", 1)
    cache.put("large", np.zeros(10_000))
    cache.put(bytes(20_000), "its key is large")
    assert [cache.get(key) for key in ("small", "large", bytes(20_000))] == [1, None, None]


@pytest.mark.parametrize(
    "value",
    [
        np.zeros(100_000)[:1],
        pd.DataFrame({"text": ["x" * 800_000]}, dtype=object),
        sparse.csr_array(np.ones((1, 100_000))),
        {frozenset([bytes(800_000)])},
    ],
    ids=["view", "objects", "sparse", "set"],
)
def test_sizes_count_all_that_is_kept_alive(value):
    assert size_of(value) >= 800_000


def test_those_who_ask_at_the_same_moment_share_one_call():
    calls, together = [], threading.Barrier(8)

    @shared
    def compute(number):
        calls.append(number)
        threading.Event().wait(0.05)
        return [number]

    def ask(number):
        together.wait(30)
        return compute(number % 2)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(8))) == [[0], [1]] * 4
    assert sorted(calls) == [0, 1]


def test_a_table_counts_the_file_that_it_keeps_and_its_written_cells():
    data = b"x,y\n" + b"1.50000000000000000000000000,2.50000000000000000000000000\n" * 2000
    table = read_table(data)
    before = size_of(table)
    assert before > len(data)
    assert table.written.shape == (2000, 2)
    assert size_of(table) > before + len(data) / 2


def test_a_result_is_kept_with_its_owner_and_goes_with_it():
    class Thing:
        pass

    owner, other = Thing(), Thing()
    kept = weakref.ref(kept_with(owner, "key", Thing))
    assert kept_with(owner, "key", Thing) is kept()
    assert kept_with(other, "key", Thing) is not kept()
    del owner
    assert kept() is None
