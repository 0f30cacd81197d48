import numpy as np
import pytest
from scipy import ndimage

from mapcore import PixelClassifier
from mapcore.imaging.pixels import prepare_pixels
from mapcore.imaging.pixels.lines import line_emphasis
from tests.imaging.pixels.scenes import iou, well, well_strokes


def emphasis(image, strokes):
    features = prepare_pixels(image).at(*strokes.nonzero())
    return line_emphasis(features, strokes[strokes > 0].astype(int) - 1)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("sigma", "other"), [(1.5, 3), (3, 1.5)])
def test_a_gaussian_line_is_found_at_its_own_scale(sign, sigma, other):
    profile = np.exp(-((np.arange(96) - 48) ** 2) / (2 * sigma**2))
    strokes = np.zeros((96, 96), int)
    strokes[10:80, 10], strokes[10:80, 48] = 1, 2
    found = emphasis(np.tile(sign * profile, (96, 1)), strokes)
    assert found[f"valley {sigma}"] == found[f"ridge {sigma}"] == 1
    by_hand = (2 * sigma * other / (sigma**2 + other**2)) ** 1.5
    assert found[f"valley {other}"] == pytest.approx(by_hand, abs=0.08)


@pytest.mark.parametrize("image", well())
def test_cells_and_the_ground_between_them_are_not_lines(image):
    assert emphasis(image, well_strokes()) == {}
    assert iou(PixelClassifier().fit(image, well_strokes()).predict(image) == 2, well()[1]) > 0.95


@pytest.mark.parametrize("column", range(42, 54))
@pytest.mark.parametrize("blur", [0, 1.5])
def test_a_stroke_along_an_edge_is_not_on_a_line(column, blur):
    strokes = np.zeros((96, 96), int)
    strokes[10:80, 10], strokes[10:80, column] = 1, 2
    step = np.tile(1.0 * (np.arange(96) >= 48), (96, 1))
    assert emphasis(ndimage.gaussian_filter(step, blur), strokes) == {}


def test_faint_lines_painted_in_the_shade_are_found_in_the_light():
    lines = np.zeros((160, 160), bool)
    for start in range(20, 160, 40):
        lines[start : start + 5] = True
    light = np.linspace(100, 160, 160)[:, None]
    noise = np.random.default_rng(0).normal(0, 4, lines.shape)
    image = light - 12 * ndimage.gaussian_filter(1.0 * lines, 1) + noise
    strokes = np.zeros(lines.shape, int)
    strokes[80:83, 20:120], strokes[120:123, 40:140], strokes[22, 20:140] = 1, 1, 2
    assert iou(PixelClassifier().fit(image, strokes).predict(image) == 2, lines) > 0.7
