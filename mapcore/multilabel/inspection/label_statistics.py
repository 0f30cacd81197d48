"""What a multi-label table is like: the paper's Table 1, and how the labels go together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class LabelStatistics:
    """``cardinality`` is labels per row, and ``counts`` each label's rows, commonest first."""

    n_rows: int
    n_features: int
    n_numeric: int
    cardinality: float
    n_label_sets: int
    n_unlabeled: int
    counts: pd.Series

    @property
    def density(self) -> float:
        return self.cardinality / len(self.counts)

    @property
    def distinct_share(self) -> float:
        return self.n_label_sets / self.n_rows


def describe_labels(X: pd.DataFrame, Y: pd.DataFrame) -> LabelStatistics:
    """The figures of the paper's Table 1.

    >>> Y = pd.DataFrame({"a": [1, 1, 0], "b": [1, 1, 0]})
    >>> describe_labels(pd.DataFrame({"x": [1, 2, 3]}), Y).n_label_sets
    2
    """
    present = Y.to_numpy(dtype=bool)
    return LabelStatistics(
        n_rows=X.shape[0],
        n_features=X.shape[1],
        n_numeric=X.select_dtypes("number").shape[1],
        cardinality=float(present.sum() / len(present)),
        n_label_sets=len(np.unique(np.packbits(present, axis=1), axis=0)),
        n_unlabeled=int((~present.any(axis=1)).sum()),
        counts=pd.Series(present.sum(axis=0), Y.columns).sort_values(
            ascending=False, kind="stable"
        ),
    )


def co_occurrence(Y: pd.DataFrame) -> pd.DataFrame:
    """Labels × labels: of the rows with the line's label, the share that has the column's too.

    >>> co_occurrence(pd.DataFrame({"a": [1, 1], "b": [1, 0]})).to_numpy().tolist()
    [[1.0, 0.5], [1.0, 1.0]]
    """
    present = Y.to_numpy(dtype=float)
    together = pd.DataFrame(present.T @ present, Y.columns, Y.columns)
    return together.div(present.sum(axis=0), axis=0)
