"""Classify: learn to predict several labels for each row of a table."""

from functools import partial

from mapcore.ui import jobs, sources, widgets
from mapcore.ui.classify import results, settings
from mapcore.ui.classify.analysis import analyze

loaded = sources.choose_table(
    "Classify", "Predict several labels for each row, and see how well that works.", "films"
)
result_panel, settings_panel = widgets.result_and_settings()

with settings_panel:
    label_columns = settings.choose_labels(loaded.data, loaded.key)
    chosen = settings.choose_settings()

with result_panel:
    table, labels = settings.apply_labels(loaded.data, label_columns)
    if analysis := jobs.run(
        "classify",
        (loaded.key, table.label_columns, chosen),
        lambda: analyze(table.features, labels, chosen),
        "Training",
        shared=loaded.is_sample,
    ):
        results.show_scores(analysis)
        widgets.tabs(
            "classify-tab",
            {
                "Centres": partial(results.show_centers, table, analysis),
                "Centres per label": partial(results.show_counts, analysis),
                "Predictions": partial(results.show_predictions, table, labels, analysis),
            },
        )
        results.show_downloads(table, analysis)
