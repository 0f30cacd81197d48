import numpy as np
import pytest
from scipy import ndimage
from sklearn.linear_model import LogisticRegression

from mapcore import InputError, PixelClassifier, progress
from mapcore.imaging.pixels import learner, prepare_pixels, prepared
from mapcore.imaging.raster import Raster
from tests.imaging.pixels.scenes import iou, weave, well, well_strokes

OTHER_CELLS = ((30, 40), (50, 75), (80, 30), (70, 55))


@pytest.fixture(scope="module")
def model():
    return PixelClassifier().fit(well()[0], well_strokes())


def test_finds_unpainted_cells_to_their_borders(model):
    image, cells = well(OTHER_CELLS, seed=1)
    assert iou(model.predict(image) == 2, cells) > 0.93


@pytest.mark.parametrize(("gain", "offset"), [(4, 0), (0.1, 0), (1, 5e3), (1e-9, 0), (16, -9e3)])
def test_exposure_does_not_matter(model, gain, offset):
    image, cells = well(OTHER_CELLS, seed=1)
    assert iou(model.predict(image * float(gain) + offset) == 2, cells) > 0.93


def test_exposure_is_matched_on_a_black_ground():
    cells = well()[1]
    model = PixelClassifier().fit(cells * 60_000, well_strokes())
    assert iou(model.predict(cells * 200) == 2, cells) > 0.93
    assert (model.predict(np.eye(96, dtype=int)) == 1).all()


def test_exposure_can_be_left_alone():
    image, _ = well()
    model = PixelClassifier(match_exposure=False).fit(image, well_strokes())
    assert (model.predict(image // 8) == 1).all()


@pytest.mark.parametrize("centres", [OTHER_CELLS, [(64, 64)]])
def test_a_bright_speck_takes_only_its_own_place(model, centres):
    image, cells = well(centres, seed=1)
    image[14:18, 14:18] = 60_000
    found = model.predict(image) == 2
    assert found[:25, :25].sum() < 100
    found[:25, :25] = False
    assert iou(found, cells) > 0.9


@pytest.mark.parametrize("slope", [0, 2])
def test_an_empty_field_stays_empty(model, slope):
    assert (model.predict(well([], seed=2)[0] + slope * np.arange(96)) == 1).all()


def test_tells_textures_of_one_brightness_apart():
    strokes = np.zeros((160, 160), int)
    strokes[10:150, 30:33], strokes[10:150, 125:128] = 1, 2
    image, coarse = weave(seed=1)
    assert iou(PixelClassifier().fit(weave()[0], strokes).predict(image) == 2, coarse) > 0.85


def test_finds_thin_lines_under_uneven_light():
    generator = np.random.default_rng(0)
    lines = np.zeros((128, 128), bool)
    lines[20::30], lines[:, 25::40] = True, True
    light = 1500 * ndimage.gaussian_filter(generator.normal(size=lines.shape), 14)
    image = 200 + light - 40 * lines + generator.normal(0, 3, lines.shape)
    strokes = np.zeros(lines.shape, int)
    strokes[35, 30:60] = strokes[85:105, 85] = strokes[53, 70:100] = 1
    strokes[20, 30:100] = strokes[60:120, 65] = 2
    found = PixelClassifier().fit(image, strokes).predict(image) == 2
    assert found[lines].mean() > 0.95
    assert found[~ndimage.binary_dilation(lines)].mean() < 0.01


def test_many_strokes_move_the_border_to_where_they_put_it():
    field = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(256, 256)), 4)
    peaks = field > np.quantile(field, 0.85)
    strokes = np.zeros(field.shape, int)
    strokes[::16] = 1 + peaks[::16]
    assert iou(PixelClassifier().fit(field, strokes).predict(field) == 2, peaks) > 0.9


def test_a_class_may_be_both_darker_and_brighter_than_another():
    bands = np.tile(np.repeat([20, 120, 220], 40), (120, 1))
    image = bands + np.random.default_rng(0).normal(0, 4, bands.shape)
    strokes = np.zeros(bands.shape, int)
    strokes[5:115, [10, 20, 100, 110]], strokes[5:115, 55:65] = 1, 2
    assert iou(PixelClassifier().fit(image, strokes).predict(image) == 2, bands == 120) > 0.85


def test_classes_keep_their_values_over_several_images():
    colours = np.array([[200, 30, 30], [30, 200, 30], [30, 30, 200]], np.uint8)
    stripes = np.tile(np.repeat([0, 1, 2], 20), (40, 1))
    first, second = np.zeros((2, 40, 60), int)
    first[5:35, 10], first[5:35, 30], second[5:35, 50] = 3, 7, 300
    image = Raster(colours[stripes], ("a", "b", "c"))
    model = PixelClassifier().fit([image] * 3, [0 * first, first, second])
    probabilities = model.predict_proba(image)
    labels, purity = model.predict_with_purity(image)
    assert (labels == np.array([3, 7, 300])[stripes]).mean() > 0.95
    assert np.array_equal(labels, model.classes_[probabilities.argmax(axis=2)])
    assert np.allclose(probabilities.sum(axis=2), 1)
    assert np.array_equal(purity, probabilities.max(axis=2))
    assert model.with_names({7: "leaf", 9: "?"}).names_ == {
        3: "Class 3",
        7: "leaf",
        300: "Class 300",
    }
    assert model.names_[7] == "Class 7"


def test_purity_is_low_on_what_no_stroke_explains(model):
    image, _ = well()
    image[52:68, 62:70] = 1300
    purity = model.purity(image)
    assert purity[58:62, 65:67].mean() < 0.8 < min(purity[60, 40], purity[5, 45])


def test_warns_only_of_another_kind_of_image(model):
    same, other = well(OTHER_CELLS, seed=1)[0] * 3, weave()[0]
    assert model.typicality(well()[0]) == pytest.approx(1)
    assert model.unlike(same) is None
    assert "cloth.tif is unlike" in model.unlike(Raster(other[..., None], ("a",), name="cloth.tif"))


@pytest.mark.parametrize("tile", [70, 128])
def test_tiles_leave_no_seams(monkeypatch, tile):
    image = np.random.default_rng(0).normal(size=(203, 277, 2))
    whole = next(prepare_pixels(image).tiles())[1]
    strokes = well_strokes(image.shape[:2])
    expected = PixelClassifier().fit(prepare_pixels(image), strokes).predict_proba(image)
    monkeypatch.setattr(prepared, "TILE", tile)
    tiled = prepare_pixels(image, max_bytes=0)
    assert len(tiled.windows) >= 6
    for window, features in tiled.tiles():
        assert np.array_equal(features, whole[:, *window])
    found = PixelClassifier().fit(image, strokes).predict_proba(image)
    assert np.allclose(found, expected, atol=1e-5)


def test_features_are_kept_only_within_the_bound():
    image = well()[0]
    size = prepare_pixels(image).nbytes
    assert prepare_pixels(image, max_bytes=size).kept
    assert not prepare_pixels(image, max_bytes=size - 1).kept


def test_reports_progress_and_can_be_cancelled(model, monkeypatch):
    monkeypatch.setattr(prepared, "TILE", 48)
    seen = []

    def listener(fraction, _):
        seen.append(fraction)
        if fraction >= 0.5:
            raise progress.Cancelled

    with pytest.raises(progress.Cancelled), progress.listening(listener):
        model.predict(well()[0])
    assert seen == [0, 0.25, 0.5]


def test_missing_values_do_not_spread(model):
    image, cells = well()
    image = image.astype(float)
    image[40:50, 60:90], image[60, 40], image[0, 0] = np.nan, np.nan, np.inf
    assert iou(model.predict(image) == 2, cells) > 0.93


@pytest.mark.parametrize(
    "image", [np.zeros((9, 9)), np.full((5, 40), np.nan), np.ones((1, 2), bool), np.eye(3)]
)
def test_flat_and_tiny_images_work(model, image):
    strokes = np.zeros(image.shape, int)
    strokes[0, :2] = 1, 2
    for fitted in (model, PixelClassifier().fit(image, strokes)):
        assert np.allclose(fitted.predict_proba(image).sum(axis=2), 1)
        assert 0 <= fitted.typicality(image) <= 1


def test_single_painted_pixels_keep_their_classes():
    image = np.array([[0, 0, 255]] * 3, np.uint8)
    strokes = np.array([[0, 0, 0], [1, 0, 2], [0, 0, 0]])
    assert PixelClassifier().fit(image, strokes).predict(image)[1, ::2].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("images", "strokes", "message"),
    [
        ([np.eye(3)], [np.zeros((3, 3))], "Nothing is painted"),
        ([np.eye(3)], [np.eye(3)], "Only one class"),
        ([np.eye(3)], [np.eye(4)], "have shape"),
        ([np.eye(3)], [np.eye(3) / 2], "whole numbers"),
        ([np.eye(3)] * 2, [np.eye(3)], "strokes for 1 image, not for 2"),
        ([np.eye(9)], [np.arange(81).reshape(9, 9)], "80 different values"),
        ([np.eye(3), np.ones((3, 3, 2))], [np.eye(3), 2 * np.eye(3)], "has 2 channels"),
    ],
)
def test_refuses_what_it_cannot_learn_from(images, strokes, message):
    with pytest.raises(InputError, match=message):
        PixelClassifier().fit(images, strokes)


@pytest.mark.parametrize("wrap", [lambda image: image, lambda image: image[None]])
def test_one_colour_image_goes_with_a_list_of_one_map(wrap):
    image = np.dstack([well()[0]] * 3)
    assert PixelClassifier().fit(wrap(image), [well_strokes()]).n_channels_ == 3


def test_refuses_other_channels(model):
    with pytest.raises(InputError, match=r"has 3 channels.*with 1"):
        model.predict(np.zeros((8, 8, 3)))


def test_the_regression_matches_scikit_learn():
    targets = np.arange(300) % 3
    inputs = np.random.default_rng(0).normal(size=(4, 300)) + np.eye(4)[:, targets]
    found = learner._regressions(inputs, targets, np.full((1, 300), 1 / 300), np.ones(4))[0]
    peer = LogisticRegression(C=1 / (300 * learner.SHRINKAGE), fit_intercept=False)
    assert np.allclose(found, peer.fit(inputs.T, targets).coef_, atol=0.01)
