"""Explore: which rows of a table are typical, strange or on a boundary."""

from functools import partial

from mapcore.ui import widgets
from mapcore.ui.data import sources
from mapcore.ui.explore import apply, checks, clusters, downloads, findings, settings, views
from mapcore.ui.explore.analysis import analyze
from mapcore.ui.explore.selection import selection_of

loaded = sources.choose_table(
    "Explore", "See which rows are typical, which are strange and which fall between.", "penguins"
)
result_panel, settings_panel = widgets.result_and_settings()

with settings_panel:
    map_settings, role_settings = settings.ask(loaded)

with result_panel:
    if analysis := analyze(loaded, map_settings):
        selection = selection_of(analysis)
        marks = selection.marks(analysis, role_settings.cutoffs(analysis.scores))
        views.role_counts(marks.roles, marks.cutoffs)
        widgets.tabs(
            "explore-tab",
            {
                "Findings": partial(findings.show, analysis, marks, selection),
                "Columns": partial(views.column_view, analysis),
                "Maps": partial(views.map_view, analysis),
                "Check against classes": partial(checks.show, analysis),
                "Cluster": partial(clusters.show, analysis, marks),
                "New rows": partial(apply.show, analysis, marks),
            },
        )
        views.cleaning_line(marks, selection)
        downloads.show(analysis, marks)
