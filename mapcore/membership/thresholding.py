"""Histogram thresholding: cut a column into runs with the least variance within (multi-Otsu).

scikit-image's version wants equal-width bins and takes exponential time in the number of runs;
this one is Fisher's dynamic programme on weighted bins.
"""

import numpy as np

MOST_CUTS = 160


def run_means(values: np.ndarray, weights: np.ndarray, n_runs: int) -> np.ndarray:
    """The mean of each of the best ``n_runs`` runs of the sorted ``values``.

    >>> run_means(np.array([0.0, 1, 2, 10]), np.ones(4), 2).tolist()
    [1.0, 10.0]
    """
    cuts = _candidate_cuts(values, max(MOST_CUTS, 2 * n_runs))
    mass = np.append(0, np.cumsum(weights))[cuts]
    moment = np.append(0, np.cumsum(weights * values))[cuts]
    # Least variance within runs is greatest Σ mass · mean².
    run_mass = mass - mass[:, None]
    gain = np.full(run_mass.shape, -np.inf)
    np.divide((moment - moment[:, None]) ** 2, run_mass, out=gain, where=run_mass > 0)

    best, choices = gain[0], []
    for _ in range(n_runs - 1):
        totals = best[:, None] + gain
        best = totals.max(axis=0)
        # Near-ties go to the first cut, or rounding would let a column's unit decide them.
        choices.append((totals >= best * (1 - 1e-10)).argmax(axis=0))
    ends = [len(cuts) - 1]
    for choice in reversed(choices):
        ends.append(choice[ends[-1]])
    edges = [0, *reversed(ends)]
    return np.diff(moment[edges]) / np.diff(mass[edges])


def _candidate_cuts(values: np.ndarray, most: int) -> np.ndarray:
    """Every position, or evenly spread ones and those at the widest gaps."""
    if len(values) <= most:
        return np.arange(len(values) + 1)
    gaps = np.round(np.diff(values) / np.ptp(values), 8)
    widest = np.argsort(-gaps, kind="stable")[: most // 8] + 1
    return np.union1d(np.linspace(0, len(values), most).astype(int), widest)
