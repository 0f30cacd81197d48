import subprocess
import sys
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
import sklearn
from PIL import Image

from mapcore import InputError, MembershipMap, segment, segment_strokes

TABLE = pd.DataFrame({"size": np.arange(60.0), "<i>site</i>": ["<b>x</b>", "y", "y"] * 20})
PICTURE = np.tile([0] * 30 + [255] * 30, (20, 1))


def test_a_fitted_map_lists_its_sub_concepts_as_text():
    assert "Sub-concepts (share" not in MembershipMap()._repr_html_()
    model = MembershipMap().fit(TABLE)
    for page in (model._repr_html_(), model._repr_mimebundle_()["text/html"]):
        assert "medium ≈ 29.5" in page
        assert "&lt;b&gt;x&lt;/b&gt; (33%)" in page
        assert "<b>x" not in page
        assert "<i>site" not in page


def test_a_map_obeys_scikit_learns_text_display():
    model = MembershipMap().fit(TABLE)
    with sklearn.config_context(display="text"):
        assert not hasattr(model, "_repr_html_")
        assert list(model._repr_mimebundle_()) == ["text/plain"]


def test_a_map_plots_every_row_or_one_column():
    model = MembershipMap().fit(TABLE)
    drawn = np.concatenate([trace.x for trace in model.plot(TABLE).data])
    np.testing.assert_allclose(np.sort(drawn), np.sort(model.typicality(TABLE)))
    assert [t.name for t in model.plot(TABLE, "size").data[1:]] == ["low", "medium", "high"]
    np.testing.assert_allclose(model.plot(TABLE, column=1).data[0].y, [2 / 3, 1 / 3])
    with pytest.raises(InputError, match="Choose from 'size'"):
        model.plot(TABLE, "weight")


@pytest.mark.parametrize("method", ["regions", "all"])
def test_a_segmentation_shows_its_overlay(method):
    result = segment(PICTURE, method, 2)
    shown = np.asarray(Image.open(BytesIO(result._repr_png_())))
    assert shown.shape == (20, 60, 3)
    assert np.ptp(shown[10, 5]) > 30  # tinted, where the picture is black
    assert result.plot().data[0].source.startswith("data:image/png")


def test_painted_classes_are_named_whatever_their_values():
    strokes = np.zeros(PICTURE.shape, int)
    strokes[5, 5], strokes[5, 55] = 2**30, 3
    figure = segment_strokes(PICTURE, strokes).plot()
    assert [key.name for key in figure.data[1:]] == ["Class 3", f"Class {2**30}"]


def test_importing_mapcore_does_not_load_plotly():
    code = "import sys, mapcore; sys.exit('plotly' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
