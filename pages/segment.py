"""Segment: divide a photograph by colour and texture."""

from mapcore.ui import sources, widgets
from mapcore.ui.segment.results import offer_label_map, show_tabs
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
        show_tabs(comparison, settings)
        with settings_panel:
            offer_label_map(comparison.results[settings.method], loaded.data.name)
