"""Fit the map in the background, and hold what the page's sections draw from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mapcore import progress
from mapcore.errors import InputError
from mapcore.io import Table
from mapcore.membership import Cutoffs, MembershipMap, Roles, Scores
from mapcore.membership.inspection.query import groups_of
from mapcore.ui import jobs
from mapcore.ui.data.uploads import Loaded, Request

_SLOT = "explore"


@dataclass(frozen=True)
class MapSettings:
    """Everything that a fit depends on, besides the table.

    ``own_counts`` pairs a column with a number of sub-concepts other than ``n_concepts``.
    """

    columns: tuple[str, ...]
    n_concepts: int | str = 3
    m: float = 2.0
    robust: bool = True
    method: str = "fcm"
    own_counts: tuple[tuple[str, int | str], ...] = ()

    def new_model(self) -> MembershipMap:
        each: dict[str | int, int | str] = dict.fromkeys(self.columns, self.n_concepts)
        each.update(self.own_counts)
        counts = each if self.own_counts else self.n_concepts
        return MembershipMap(n_concepts=counts, m=self.m, robust=self.robust, method=self.method)


@dataclass(frozen=True)
class Analysis:
    """A fitted map with its table and scores. ``key`` tells the widgets of two tables apart.

    ``X`` holds the mapped columns, and ``codes`` the same as numbers.
    """

    key: str
    table: Table
    model: MembershipMap
    codes: np.ndarray
    scores: Scores
    settings: MapSettings
    X: pd.DataFrame
    is_sample: bool
    request: Request

    @property
    def columns(self) -> list[str]:
        return self.model.schema_.names

    @cached_property
    def groups(self) -> np.ndarray:
        """Each cell's sub-concept, by its position."""
        return groups_of(self.model.concepts_, self.codes)

    def strangeness(self, noise_score: str) -> np.ndarray:
        """The score that defines noise, turned so that higher is stranger."""
        values = getattr(self.scores, noise_score)
        return values if noise_score == "outlier_score" else -values


@dataclass(frozen=True)
class Marks:
    """What the sliders and the user's hand say of each row. Changing them needs no refit.

    ``repairs`` are the accepted repairs, and ``dropped`` masks the rows that they drop.
    """

    cutoffs: Cutoffs
    roles: Roles
    dropped: np.ndarray
    selected: np.ndarray
    repairs: pd.DataFrame


def analyze(loaded: Loaded[Table], settings: MapSettings) -> Analysis | None:
    """The analysis, or None while it is being computed."""
    return jobs.run(
        _SLOT,
        (loaded.key, settings),
        lambda: _analyze(loaded, settings),
        "Mapping the table",
        shared=loaded.is_sample,
    )


def stop_outdated(loaded: Loaded[Table], settings: MapSettings) -> None:
    """Cancel the fit of another table or of other settings, and start none."""
    jobs.forget_unless(_SLOT, (loaded.key, settings))


def _analyze(loaded: Loaded[Table], settings: MapSettings) -> Analysis:
    if not settings.columns:
        raise InputError(
            "There is no column to map. Choose at least one column of numbers or categories."
        )
    X = loaded.data.features[list(settings.columns)]
    model = settings.new_model()
    with progress.stage(0, 0.5, "finding each column's groups"):
        model.fit(X)
    with progress.stage(0.5, 1, "scoring the rows"):
        codes, scores = model.schema_.codes(X), model.scores(X)
    return Analysis(
        loaded.key, loaded.data, model, codes, scores, settings, X, loaded.is_sample, loaded.request
    )
