"""Time to map and score 1,000,000 × 8 generated rows, beside the peers and a plain sort."""

import tracemalloc
from collections.abc import Callable
from statistics import median
from time import perf_counter

import numpy as np
import skfuzzy
from sklearn.ensemble import IsolationForest

from benchmarks.report import hardware_line, markdown_table
from mapcore import MembershipMap

N_ROWS, N_COLUMNS = 1_000_000, 8
PEER_ERROR = 0.05
"""scikit-fuzzy's stopping rule. The benchmark prints how near its centres then are to ours."""


def make_table() -> np.ndarray:
    """Each column is three overlapping groups of unequal size."""
    rng = np.random.default_rng(0)
    groups = rng.choice(3, (N_ROWS, N_COLUMNS), p=[0.5, 0.3, 0.2])
    return rng.normal(groups * rng.uniform(2, 4, N_COLUMNS), 1)


def seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = perf_counter()
        work()
        times.append(perf_counter() - started)
    return median(times)


def main() -> None:
    """Print the table."""
    X, peer_centers = make_table(), []

    def papers_scores() -> None:
        model = MembershipMap(robust=False).fit(X)
        model.typicality(X), model.purity(X)

    def peer_fit() -> None:
        for column in X.T:
            found = skfuzzy.cmeans(column[None], 3, 2, PEER_ERROR, 1000, seed=0)
            peer_centers.append(np.sort(found[0].ravel()))

    times = {
        "Sorting the columns": seconds(lambda: [np.sort(column) for column in X.T], 5),
        "Fit, typicality and purity": seconds(papers_scores, 5),
        "scikit-fuzzy's cmeans on each column": seconds(peer_fit, 1),
        "Fit and outlier_score": seconds(lambda: MembershipMap().fit(X).outlier_score(X), 5),
        "IsolationForest, fit and score": seconds(
            lambda: IsolationForest().fit(X).score_samples(X), 3
        ),
    }
    print(markdown_table(["Work", "Seconds"], times.items()))

    model = MembershipMap(robust=False).fit(X)
    gap = np.abs(np.array(peer_centers) - model.centers_).max()
    print(f"\nLargest gap between the centres: {gap:.1e}")
    tracemalloc.start()
    model.outlier_score(X)
    peak = tracemalloc.get_traced_memory()[1]
    print(f"Peak memory of scoring, with its result: {peak / 1e6:.0f} MB")
    print(f"{hardware_line()}.")


if __name__ == "__main__":
    main()
