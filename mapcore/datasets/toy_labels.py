"""A synthetic multi-label problem in two columns, small enough to see ATOM at work."""

import numpy as np
import pandas as pd
from sklearn.preprocessing import minmax_scale

LABELS = ("disc", "corner")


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
