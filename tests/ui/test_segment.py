import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from mapcore.io.image_export import picture_png
from mapcore.paths import APP_ROOT
from mapcore.ui import jobs
from mapcore.ui.segment import work

TABS = {"Segments": 5, "Typicality and purity": 2, "Seed, noise and boundary": 4}


@pytest.fixture
def page(monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 60)
    return AppTest.from_file(str(APP_ROOT / "pages" / "segment.py"), default_timeout=60).run()


def text(page):
    assert not page.exception
    assert not page.error
    return " ".join(element.value for element in [*page.markdown, *page.caption, *page.info])


def upload(page, pixels):
    page.file_uploader[0].set_value([("mine.png", picture_png(pixels), "image/png")]).run()


def test_the_sample_opens_with_the_three_strategies(page):
    shown = text(page)
    assert "**5 segments** · Cleaned and seeded" in shown
    assert "working size of 489 × 326" in shown
    assert "159,414 pixels" in shown
    assert "7,971 pixels" in shown  # 5% are seeds


def test_view_settings_do_not_refit_and_shares_do_not_analyze_again(page, monkeypatch):
    upload(page, np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8))
    monkeypatch.delattr(work, "analyze_image")
    page.slider(key="segment-seed").set_value(20).run()
    assert "120 pixels" in text(page)

    monkeypatch.delattr(work, "segment")
    page.radio(key="segment-method").set_value("seeds").run()
    for view in ("labels", "borders"):
        page.radio(key="segment-view").set_value(view).run()
        assert "segments** · Seeds only" in text(page)


@pytest.mark.parametrize("shape", [(3, 3), (1, 900), (900, 1)])
def test_every_tab_draws_a_flat_picture_of_any_shape(page, shape):
    upload(page, np.full(shape, 90, np.uint8))
    assert "too alike to make more than 1" in text(page)
    for tab, n_pictures in TABS.items():
        page.session_state["segment-tab"] = tab
        assert "working size" not in text(page.run())
        assert len(page.image) == n_pictures
