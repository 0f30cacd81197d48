"""Score a new table with the page's map, or with a saved one."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from mapcore import progress
from mapcore.errors import counted
from mapcore.io import Table, export, models
from mapcore.io.source import Source
from mapcore.io.tables.matching import read_for
from mapcore.membership import MembershipMap, Roles, Scores, find_cutoffs
from mapcore.ui import jobs, widgets
from mapcore.ui.data.uploads import Upload, choose_file
from mapcore.ui.download_limits import one_button
from mapcore.ui.explore import listing
from mapcore.ui.explore.analysis import Analysis, Marks
from mapcore.ui.explore.downloads import N_FINDINGS
from mapcore.ui.text import literal, show_notes

MOST_ROWS = 10
_SLOT = "explore-apply"


@dataclass(frozen=True)
class _Scored:
    """``map_key`` names the map that did the scoring."""

    map_key: object
    table: Table
    X: pd.DataFrame
    model: MembershipMap
    scores: Scores

    def with_findings(self, roles: Roles) -> pd.DataFrame:
        findings = self.model.findings(self.X, roles, self.scores)
        return export.with_columns(self.table.frame, findings)


def show(analysis: Analysis, marks: Marks) -> None:
    st.caption("Score new rows against a fitted map, with no refit. Columns are matched by name.")
    maps = {"current": "This page's map", "saved": "A saved map"}
    use_saved = widgets.choice("Score with", maps, f"{_SLOT}-with") == "saved"
    left, right = st.columns(2)
    with left:
        table = choose_file("New table", "explore-new-table")
    with right:
        saved = choose_file("Saved map (.mapcore)", "explore-new-map") if use_saved else None
    if not table or (use_saved and not saved):
        return

    map_key = saved.key if saved else (analysis.key, analysis.settings)
    work = partial(_score, table, saved.file if saved else analysis.model, map_key)
    if fresh := jobs.run(_SLOT, (table.key, map_key), work, "Scoring the new table"):
        st.session_state[f"{_SLOT}-last"] = fresh
    # After a bad table, the last good one stays.
    scored: _Scored | None = st.session_state.get(f"{_SLOT}-last")
    if scored and scored.map_key == map_key and not jobs.is_running(_SLOT):
        cutoffs = find_cutoffs(scored.model.reference_scores_) if saved else marks.cutoffs
        rule = "5% of the map's own rows in each role" if saved else "those of this page"
        _result(scored, cutoffs.apply(scored.scores), rule)


def _score(upload: Upload, fitted: Source | MembershipMap, map_key: object) -> _Scored:
    model = models.load_map(fitted) if isinstance(fitted, Source) else fitted
    with progress.stage(0, 0.6, "reading"):
        table, X = read_for(model.schema_, upload.file)
    with progress.stage(0.6, 1):
        return _Scored(map_key, table, X, model, model.scores(X))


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
    show_notes(scored.table.notes, "reading the new rows")
    shape = (len(frame), frame.shape[1] + N_FINDINGS)
    make = partial(scored.with_findings, roles)
    one_button(scored.table, "Scored new rows", "scores", shape, make)
