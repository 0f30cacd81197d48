"""What reading the blocks has shown so far."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mapcore import limits
from mapcore.io.tables.columns.convert import Strays


@dataclass
class Tally:
    """By column: its stray words, its missing cells, its type, and categories new to a model."""

    strays: dict[str, Strays] = field(default_factory=dict)
    gaps: Counter[str] = field(default_factory=Counter)
    dtypes: dict[str, Any] = field(default_factory=dict)
    unseen: Counter[tuple[str, str]] = field(default_factory=Counter)
    filled: set[str] = field(default_factory=set)
    """Among the columns with a set type, those that have a cell."""

    def add(self, later: "Tally") -> None:
        for name, strays in later.strays.items():
            self.strays[name] = self.strays.get(name, Strays()) + strays
        for name, dtype in later.dtypes.items():
            self.dtypes[name] = _common(self.dtypes.get(name, dtype), dtype)
        self.filled |= later.filled
        self.gaps.update(later.gaps)
        self.unseen.update(later.unseen)
        for name, count in Counter(name for name, _ in self.unseen).items():
            limits.check_categories(name, count)


def _common(early: Any, late: Any) -> Any:
    """A type that holds both blocks' cells, as a gap turns whole numbers into floats."""
    if early == late:
        return early
    kinds = {getattr(dtype, "kind", "O") for dtype in (early, late)}
    plain = isinstance(early, np.dtype) and isinstance(late, np.dtype)
    return (
        np.result_type(early, late) if plain and (kinds <= set("iuf") or kinds == {"M"}) else "str"
    )
