"""Score a new table with the page's map, or with a saved one."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from mapcore.errors import counted
from mapcore.io import Table, export, models
from mapcore.io.tables.matching import read_for
from mapcore.membership import MembershipMap, Roles, Scores, find_cutoffs
from mapcore.ui import jobs, widgets
from mapcore.ui.data import second_table
from mapcore.ui.data.second_table import SecondTable
from mapcore.ui.data.uploads import choose_file
from mapcore.ui.download_limits import format_choice, one_button
from mapcore.ui.explore import listing
from mapcore.ui.explore.analysis import Analysis, Marks
from mapcore.ui.explore.downloads import N_FINDINGS
from mapcore.ui.text import literal

MOST_ROWS = 10
_SLOT = "explore-apply"


@dataclass(frozen=True)
class _Scored:
    table: Table
    X: pd.DataFrame
    model: MembershipMap
    scores: Scores

    def with_findings(self, roles: Roles) -> pd.DataFrame:
        findings = self.model.findings(self.X, roles, self.scores)
        return export.with_columns(self.table.written, findings)


def show(analysis: Analysis, marks: Marks) -> None:
    st.caption("Score new rows against a fitted map, with no refit. Columns are matched by name.")
    maps = {"current": "This page's map", "saved": "A saved map"}
    use_saved = widgets.choice("Score with", maps, f"{_SLOT}-with") == "saved"
    left, right = st.columns(2)
    with left:
        upload = choose_file("New table", "explore-new-table")
    with right:
        saved = choose_file("Saved map (.mapcore)", "explore-new-map") if use_saved else None
    if not upload or (use_saved and not saved):
        return

    model: MembershipMap | None = analysis.model
    if saved:
        load = partial(models.load_map, saved.file)
        model = jobs.run(f"{_SLOT}-load", saved.key, load, "Loading the map")
    if model is None:
        return
    map_key = saved.key if saved else (analysis.key, analysis.settings)
    reader = partial(read_for, model.schema_)
    new = second_table.read(f"{_SLOT}-read", "new table", upload, reader, map_key)
    if new is None:
        return
    if scored := jobs.run(_SLOT, new.key, partial(_score, new, model), "Scoring the new table"):
        cutoffs = find_cutoffs(scored.model.reference_scores_) if saved else marks.cutoffs
        rule = "5% of the map's own rows in each role" if saved else "those of this page"
        _result(scored, cutoffs.apply(scored.scores), rule)


def _score(new: SecondTable, model: MembershipMap) -> _Scored:
    return _Scored(new.table, new.X, model, model.scores(new.X))


def _result(scored: _Scored, roles: Roles, rule: str) -> None:
    frame, score = scored.table.frame, scored.scores.outlier_score
    st.markdown(
        f"**{literal(scored.table.name)}: {roles.noise.sum():,} strange "
        f"of {counted(len(frame), 'row')}**"
    )
    rows = np.argpartition(-score, min(MOST_ROWS, len(score)) - 1)[:MOST_ROWS]
    rows = rows[np.argsort(-score[rows], kind="stable")]
    own_roles = Roles(roles.seed[rows], roles.noise[rows], roles.boundary[rows])
    findings = scored.model.findings(scored.X.iloc[rows], own_roles)
    listing.show(findings, frame, rows)
    st.caption(f"The highest outlier scores first. The cut-offs are {rule}.")
    shape = (len(frame), frame.shape[1] + N_FINDINGS)
    make = partial(scored.with_findings, roles)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        format_choice(scored.table, len(frame), f"{_SLOT}-format")
        one_button(scored.table, "Scored new rows", "scores", shape, make, f"{_SLOT}-format")
