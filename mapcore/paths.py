"""Where the app's own files are, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "_app"

# An editable install also copies _app/ into site-packages, where it goes stale. Looking only
# beside this file never finds that copy.
APP_ROOT = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent
"""The folder that holds ``app.py``, ``pages/``, ``sample_data/`` and ``.streamlit/``."""
