"""Segment: divide a photograph by colour and texture."""

from mapcore.ui import sources, widgets
from mapcore.ui.segment import results, scores
from mapcore.ui.segment.settings import choose_settings
from mapcore.ui.segment.work import compare

loaded = sources.choose_photo(
    "Segment", "Divide a photograph into areas of similar colour and texture.", "coffee"
)
result_panel, settings_panel = widgets.result_and_settings()

with settings_panel:
    settings = choose_settings()

with result_panel:
    if comparison := compare(loaded.data.pixels, loaded.key, settings, shared=loaded.is_sample):
        widgets.tabs(
            "segment-tab",
            {
                "Segments": lambda: results.show_segments(comparison, settings),
                "Typicality and purity": lambda: scores.show_scores(comparison.analysis),
                "Seed, noise and boundary": lambda: scores.show_roles(comparison),
            },
        )
        with settings_panel:
            results.offer_label_map(comparison.results[settings.method], loaded.data.name)
