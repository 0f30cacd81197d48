"""Small synthetic tables for the lessons. The same seed gives the same table."""

import numpy as np
import pandas as pd
from sklearn.preprocessing import minmax_scale

from mapcore.errors import check_choice

SHAPES = ("blobs", "diagonal", "ring")
CORNERS = ((3, 3), (3, 7), (7, 3), (7, 7))
LABELS = ("disc", "corner")


def shape(name: str, seed: int = 0) -> pd.DataFrame:
    """150 points of one of ``SHAPES``, between about 0 and 10.

    >>> shape("ring").shape
    (150, 2)
    """
    check_choice("shape", name, SHAPES)
    random = np.random.default_rng(seed)
    if name == "ring":
        angles = random.uniform(0, 2 * np.pi, 150)
        return _table(random.normal(5 + 3.5 * np.c_[np.cos(angles), np.sin(angles)], 0.3))
    if name == "diagonal":
        return _table(random.normal(random.uniform(1, 9, (150, 1)), 0.4, (150, 2)))
    return _table(random.normal(np.repeat([(2, 5), (5, 8), (8, 2)], 50, axis=0), 0.55))


def four_clusters(seed: int = 0) -> pd.DataFrame:
    """100 points around each of ``CORNERS``, then 60 strewn far and wide.

    >>> four_clusters().shape
    (460, 2)
    """
    random = np.random.default_rng(seed)
    clusters = random.normal(np.repeat(CORNERS, 100, axis=0), 0.65)
    return _table(np.vstack([clusters, random.uniform(-2, 12, (60, 2))]))


def with_typo(value: float, seed: int = 0) -> pd.DataFrame:
    """The three blobs, and a last row from the middle one whose x was typed as ``value``.

    >>> with_typo(50).iloc[-1].tolist()
    [50.0, 8.0]
    """
    return _table(np.vstack([shape("blobs", seed), (value, 8)]))


def with_odd_pair(y: float, seed: int = 0) -> pd.DataFrame:
    """Blobs at (2, 2), (5, 5) and (8, 8), and a last row at (2, ``y``).

    >>> with_odd_pair(8).iloc[-1].tolist()
    [2.0, 8.0]
    """
    return _table(np.vstack([_steps(2, 150, seed), (2, y)]))


def many_columns(n_columns: int, seed: int = 0) -> pd.DataFrame:
    """300 ordinary rows near 2, 5 or 8. More columns leave the first ones as they were.

    >>> many_columns(3).columns.tolist()
    ['x1', 'x2', 'x3']
    """
    names = [f"x{j + 1}" for j in range(n_columns)]
    return pd.DataFrame(_steps(n_columns, 300, seed).round(2), columns=names)


def noisy_scores(n_rows: int, n_labels: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """A fallible classifier's scores from 0 to 1, and the true labels.

    >>> scores, truth = noisy_scores(100, 4)
    >>> bool(scores[truth == 1].mean() > 0.5 > scores[truth == 0].mean())
    True
    """
    random = np.random.default_rng(seed)
    truth = random.binomial(1, 0.4, (n_rows, n_labels))
    return random.normal(0.3 + 0.35 * truth, 0.2).clip(0, 1).round(2), truth


def disc_and_corner(seed: int = 0, n_rows: int = 200) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Points that fill the unit square, and two labels that overlap: one round, one straight.

    Both columns run from exactly 0 to 1, so ATOM's scaled units are the columns' own.

    >>> X, Y = disc_and_corner()
    >>> X.shape, list(Y)
    ((200, 2), ['disc', 'corner'])
    """
    x, y = minmax_scale(np.random.default_rng(seed).random((n_rows, 2))).T
    labels = np.column_stack([np.hypot(x - 0.45, y - 0.45) < 0.32, x + y > 1.15])
    return pd.DataFrame({"x": x, "y": y}), pd.DataFrame(labels.astype(int), columns=list(LABELS))


def _steps(n_columns: int, n_rows: int, seed: int) -> np.ndarray:
    levels = np.repeat([2, 5, 8], n_rows // 3)
    return np.random.default_rng(seed).normal(levels, 0.55, (n_columns, n_rows)).T


def _table(points: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(points.round(2), columns=["x", "y"])
