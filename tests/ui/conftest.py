import pytest
from streamlit.testing.v1 import AppTest

from mapcore.paths import APP_ROOT
from mapcore.ui import jobs


@pytest.fixture
def open_page(monkeypatch):
    """Open a page whose jobs finish within the run that starts them."""
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 60)
    return lambda name: AppTest.from_file(
        str(APP_ROOT / "pages" / f"{name}.py"), default_timeout=60
    ).run()
