"""Explore: which rows of a table are typical, strange or on a boundary."""

from functools import partial

from mapcore.ui import sources, widgets
from mapcore.ui.explore import settings, views
from mapcore.ui.explore.analysis import analyze

loaded = sources.choose_table(
    "Explore", "See which rows are typical, which are strange and which fall between.", "penguins"
)
result_panel, settings_panel = widgets.result_and_settings()

with settings_panel:
    map_settings, role_settings = settings.ask(loaded)

with result_panel:
    if analysis := analyze(loaded, map_settings):
        cutoffs = role_settings.cutoffs(analysis.scores)
        roles = cutoffs.apply(analysis.scores)
        views.role_counts(roles, cutoffs)
        widgets.tabs(
            "explore-tab",
            {
                "Scatter": partial(views.scatter_view, analysis, roles),
                "Columns": partial(views.column_view, analysis),
                "Maps": partial(views.map_view, analysis),
                "Table": partial(views.table_view, analysis, roles),
            },
        )
        views.downloads(analysis, roles)
