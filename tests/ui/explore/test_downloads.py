from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from mapcore.io import ReadOptions, export
from mapcore.io.source import Source
from mapcore.membership import find_cutoffs
from mapcore.ui import download_limits
from mapcore.ui.data import sources, uploads
from mapcore.ui.explore import downloads
from mapcore.ui.explore.analysis import Analysis, MapSettings, Marks
from mapcore.ui.explore.script import python_lines

TYPO = Path(__file__).parents[2] / "data" / "tables" / "plants-typo.csv"
MARKUP = "<img src=x>'\"</script>"


def explored(loaded, seed=0.1):
    X = loaded.data.features.iloc[:, :-1]
    settings = MapSettings(tuple(X), 2, 1.8, own_counts=((X.columns[1], 4),))
    model = settings.new_model().fit(X)
    scores, codes = model.scores(X), model.schema_.codes(X)
    cutoffs = find_cutoffs(scores, seed, 0.2, 0.1)
    roles = cutoffs.apply(scores)
    dropped = roles.noise.copy()
    dropped[[roles.noise.argmax(), roles.noise.argmin()]] = False, True
    return (
        Analysis(
            loaded.key,
            loaded.data,
            model,
            codes,
            scores,
            settings,
            X,
            loaded.is_sample,
            loaded.request,
        ),
        Marks(cutoffs, roles, dropped, np.zeros(len(X), bool)),
    )


def upload():
    plants = pd.read_csv(TYPO).rename(columns={"length": MARKUP}).replace("Köln", MARKUP)
    file = Source("<b>it's.csv", plants.to_csv(index=False).encode())
    request = uploads.Request((file,), ReadOptions(types={"width": "category"}))
    return sources.uploaded_table(request, uploads.Request())


@pytest.mark.parametrize("make", [upload, lambda: sources.sample_table("penguins")])
def test_the_python_lines_write_what_the_page_offers(tmp_path, monkeypatch, make):
    loaded = make()
    analysis, marks = explored(loaded, seed=0)
    monkeypatch.chdir(tmp_path)
    if not loaded.is_sample:
        Path(loaded.data.name).write_bytes(loaded.request.files[0].data)
    exec(python_lines(analysis, marks), {})
    table = loaded.data
    [scored], [cleaned] = tmp_path.glob("*-scores.csv"), tmp_path.glob("*-cleaned.csv")
    assert scored.read_bytes() == export.to_bytes(
        downloads.scored_table(analysis, marks), table.layout
    )
    assert cleaned.read_bytes() == export.to_bytes(table.written[~marks.dropped], table.layout)


def test_the_report_gives_reasons_and_keeps_text_as_text():
    page = downloads.report(*explored(upload())).decode()
    body = page[page.index("</head>") :]
    assert "&lt;img src=x&gt;&#x27;&quot;&lt;/script&gt; 50 is far above" in body
    assert "<img" not in body
    assert "<b>it" not in page
    assert "Set aside as an identifier" in body


def test_a_workbook_that_is_too_large_says_so_beforehand(monkeypatch):
    def page():
        import streamlit as st

        from mapcore.ui.explore import downloads

        downloads.show(*st.session_state["explored"])

    monkeypatch.setattr(download_limits, "MOST_EXCEL_CELLS", 100)
    app = AppTest.from_function(page, default_timeout=60)
    app.session_state["explored"] = explored(sources.sample_table("penguins"))
    assert [button.label for button in app.run().button] == ["Selection"]
    app.session_state["table-format"] = "xlsx"
    assert {button.label: button.disabled for button in app.run().button}["Soft map"]
    assert any("Soft map would have" in caption.value for caption in app.caption)
