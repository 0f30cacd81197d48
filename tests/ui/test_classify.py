import time

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from mapcore.errors import InputError
from mapcore.paths import APP_ROOT
from mapcore.plots.multilabel import centers_before_and_after, centers_per_label
from mapcore.ui.classify.analysis import Settings, analyze

SETTINGS = Settings("ridge", beta=0.2, keep=0.85, n_folds=5, seed=0)


def finished(app):
    app.run()
    while app.get("progress"):
        time.sleep(0.05)
        app.run()
    assert not app.exception
    return app


@pytest.fixture
def page():
    return finished(AppTest.from_file(APP_ROOT / "pages" / "classify.py", default_timeout=60))


def test_opens_on_films_with_six_scores_and_a_chart(page):
    assert len(page.metric) == 6
    assert float(page.metric[0].value.split()[0]) > 0.8
    assert len(page.get("plotly_chart")) == 1


def test_no_labels_asks_for_some(page):
    page.multiselect[0].set_value([])
    assert "Labels to predict" in finished(page).info[0].value
    assert not page.metric


def test_one_label_has_nothing_to_rank(page):
    page.multiselect[0].set_value(["comedy"])
    defined = [metric.label for metric in finished(page).metric if metric.value != "–"]
    assert defined == ["Macro AUC", "Hamming loss"]


def test_a_tiny_table_gets_fewer_folds_and_charts_that_show_markup_as_text():
    labels = pd.DataFrame({"<b>a</b>": [1, 1, 0, 0], "b": [0, 0, 1, 0]})
    analysis = analyze(pd.DataFrame({"x": np.arange(4)}), labels, SETTINGS)
    assert len(analysis.folds) == 4
    assert "only 4 rows" in analysis.notes[0]
    assert analysis.layout.counts.label.tolist() == ["<b>a</b>", "b", "(no label)"]
    escaped = "&lt;b&gt;a&lt;/b&gt;"
    assert escaped in [trace.name for trace in centers_before_and_after(analysis.layout).data]
    assert escaped in centers_per_label(analysis.layout).layout.yaxis.ticktext


def test_no_features_left():
    with pytest.raises(InputError, match="fewer label columns"):
        analyze(pd.DataFrame(index=range(4)), pd.DataFrame({"a": [0, 1, 0, 1]}), SETTINGS)
