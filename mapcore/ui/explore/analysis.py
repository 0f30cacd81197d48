"""Fit the map in the background, and hold what the page's sections draw from."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from mapcore import progress
from mapcore.errors import InputError
from mapcore.io import Table, export
from mapcore.membership import MembershipMap, Roles, Scores
from mapcore.ui import jobs
from mapcore.ui.uploads import Loaded


@dataclass(frozen=True)
class MapSettings:
    """Everything that a fit depends on, besides the table."""

    columns: tuple[str, ...]
    n_concepts: int
    m: float
    robust: bool


@dataclass(frozen=True)
class Analysis:
    """A fitted map with its table and scores. ``key`` tells the widgets of two tables apart."""

    key: str
    table: Table
    model: MembershipMap
    codes: np.ndarray
    scores: Scores

    @property
    def columns(self) -> list[str]:
        return self.model.schema_.names

    def scored_table(self, roles: Roles) -> pd.DataFrame:
        added = pd.DataFrame(asdict(self.scores)).drop(columns=["known", "outlier_score"]).assign(role=roles.names)
        return export.with_columns(self.table.frame, added)

    def map_table(self, kind: str) -> pd.DataFrame:
        """A map, after the columns that were not mapped, such as identifiers."""
        memberships = self.model.memberships(self.table.frame, kind)
        named = pd.DataFrame(memberships, columns=self.model.get_feature_names_out())
        return export.with_columns(self.table.frame.drop(columns=self.columns), named)


def analyze(loaded: Loaded[Table], settings: MapSettings) -> Analysis | None:
    """The analysis, or None while it is being computed."""
    return jobs.run(
        "explore",
        (loaded.key, settings),
        lambda: _analyze(loaded, settings),
        "Mapping the table",
        shared=loaded.is_sample,
    )


def _analyze(loaded: Loaded[Table], settings: MapSettings) -> Analysis:
    if not settings.columns:
        raise InputError(
            "There is no column to map. Choose at least one column of numbers or categories."
        )
    X = loaded.data.frame[list(settings.columns)]
    model = MembershipMap(n_concepts=settings.n_concepts, m=settings.m, robust=settings.robust)
    with progress.stage(0, 0.5, "finding each column's groups"):
        model.fit(X)
    with progress.stage(0.5, 1, "scoring the rows"):
        return Analysis(loaded.key, loaded.data, model, model.schema_.codes(X), model.scores(X))
