"""Lay out a tab with the map's settings and the downloads, which every tab has."""

from collections.abc import Callable

import streamlit as st

from mapcore.errors import counted
from mapcore.io import Table
from mapcore.quality.result import CheckResult
from mapcore.ui import jobs, widgets
from mapcore.ui.data.uploads import Loaded
from mapcore.ui.explore import downloads, settings
from mapcore.ui.explore.analysis import Analysis, Marks, analyze
from mapcore.ui.explore.checking import running
from mapcore.ui.explore.checking.edits import edits_of
from mapcore.ui.explore.selection import selection_of
from mapcore.ui.server.internals import Container
from mapcore.ui.text import guarded

View = Callable[[Analysis, Marks], object]


def with_settings(loaded: Loaded[Table], checked: CheckResult | None, view: View) -> None:
    """A view of the map, beside its settings."""
    _show(loaded, checked, view, *widgets.result_and_settings())


def above_downloads(
    loaded: Loaded[Table], checked: CheckResult | None, view: Callable[[], object]
) -> None:
    """A view that needs no map. The map is fitted for the downloads, once the check has ended."""
    with guarded():
        view()
    result, folded = st.container(), st.expander("Settings of the map", type="compact")
    if jobs.is_running(running.SLOT):
        with folded:
            settings.ask(loaded)
    else:
        _show(loaded, checked, None, result, folded)


def _show(
    loaded: Loaded[Table],
    checked: CheckResult | None,
    view: View | None,
    result: Container,
    panel: Container,
) -> None:
    with panel:
        map_settings, role_settings = settings.ask(loaded)
    with result:
        if not (analysis := analyze(loaded, map_settings)):
            return
        cutoffs, edits = role_settings.cutoffs(analysis.scores), edits_of(loaded.key)
        dropped, selected = edits.rows("drop", len(analysis.codes)), selection_of(analysis).selected
        marks = Marks(cutoffs, cutoffs.apply(analysis.scores), dropped, selected, edits.repairs)
        if view:
            with guarded():
                view(analysis, marks)
        st.markdown(
            f"The repaired table keeps {(~dropped).sum():,} of {counted(len(dropped), 'row')}."
        )
        downloads.show(analysis, marks, checked)
