"""What sets some rows apart from the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mapcore.membership.concepts import Concepts


@dataclass(frozen=True)
class Difference:
    """A sub-concept's share of the selected rows and of the rest. None stands for no value."""

    column: int
    concept: str | None
    selected: float
    rest: float


def contrast(
    concepts: Sequence[Concepts], groups: np.ndarray, selected: np.ndarray
) -> list[Difference]:
    """Each column's sub-concept that the selection has most in excess, the widest gap first.

    ``groups`` comes from `query.groups_of`. Columns that do not differ are left out.
    """
    rows = np.flatnonzero(selected)
    n_rest = len(groups) - len(rows)
    if not (len(rows) and n_rest):
        return []
    found = []
    for j, column in enumerate(concepts):
        names, cells = (None, *column.names), groups[:, j] + 1
        inside = np.bincount(cells[rows], minlength=len(names))
        ours, theirs = inside / len(rows), (np.bincount(cells, None, len(names)) - inside) / n_rest
        k = int(np.argmax(ours - theirs))
        if ours[k] > theirs[k]:
            found.append(Difference(j, names[k], float(ours[k]), float(theirs[k])))
    return sorted(found, key=lambda difference: difference.rest - difference.selected)
