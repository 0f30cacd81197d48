import numpy as np
import pytest
from skimage import data

from mapcore import InputError, progress, segment
from mapcore.datasets.samples import IMAGE_SAMPLES, load_photo
from mapcore.imaging.objects import find_objects, looks_like_objects, thresholding
from mapcore.imaging.raster import Raster

Y, X = np.indices((200, 240))
VIGNETTE = np.exp(-((Y - 80) ** 2 + (X - 150) ** 2) / 30_000)


def discs(step=40, radius=8):
    return np.hypot(Y % step - step // 2, X % step - step // 2) < radius


def noise(deviation):
    return np.random.default_rng(0).normal(0, deviation, X.shape)


def with_patch(image, value):
    image[1:4, 1:4] = value
    return image


DISCS = discs()
FIELDS = {
    "bright on a ramp": 40 * DISCS + X + noise(3),
    "dark under a vignette": VIGNETTE * (220 - 100 * DISCS) + noise(3),
    "dim and bright": DISCS * (60 + X // 40 * 35) + noise(2),
    "noisy": 20 * DISCS + noise(10),
    "photon counts": np.random.default_rng(0).poisson(0.1 + 3 * DISCS),
    "tiny values": 1e-9 * DISCS + noise(1e-10),
    "with a speck": with_patch(200 + 500 * DISCS + noise(20), 65_000),
    "with missing values": with_patch(np.where(noise(1) > 2, np.nan, 100 + 50 * DISCS), np.inf),
    "red on green": np.dstack([100 + 80 * DISCS, 180 - 60 * DISCS, 0 * X]).astype(np.uint8),
}


@pytest.mark.parametrize("name", FIELDS)
def test_each_disc_is_one_object(name):
    labels = segment(FIELDS[name], "objects").labels
    labels[:12, :12] = 0
    assert len(set(labels[20::40, 20::40].ravel()) - {0}) == len(np.unique(labels)) - 1 == 30
    assert ((labels > 0) & DISCS).sum() / ((labels > 0) | DISCS).sum() > 0.8


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("mask", [DISCS, discs(20, 9), discs(40, 1.5), discs(200, 50)])
def test_clean_objects_keep_their_exact_pixels(mask, sign):
    image = (2000 + sign * 900 * mask + noise(10)).astype(np.uint16)
    np.testing.assert_array_equal(find_objects(image), mask)


@pytest.mark.parametrize(
    "image",
    [
        0 * X,
        0.3 + 0 * X,
        np.nan * X,
        noise(5),
        X // 2,
        200 * VIGNETTE + noise(2),
        [[7]],
        [[[1, 2, 3]]],
    ],
)
def test_an_empty_field_has_no_objects(image):
    found = segment(image, "objects")
    assert found.n_segments == found.labels.max() == 0
    assert not looks_like_objects(image)


def test_the_channel_and_the_side_can_be_chosen():
    spots = discs(60, 4) & ~discs(40, 12)
    planes = [0 * X, 900 * DISCS, 500 - 200 * spots]
    raster = Raster(np.dstack(planes).astype(np.uint16), ("empty", "DAPI", "pits"))
    np.testing.assert_array_equal(find_objects(raster), DISCS)
    np.testing.assert_array_equal(find_objects(raster, channel="pits", bright=False), spots)
    assert not find_objects(raster, channel="pits", bright=True)[spots].any()
    assert not find_objects(raster, channel=0).any()
    for channel in ("GFP", 3):
        with pytest.raises(InputError, match="DAPI"):
            find_objects(raster, channel=channel)


def test_strips_leave_no_seams_and_report_progress(monkeypatch):
    whole, reports = find_objects(FIELDS["noisy"]), []
    monkeypatch.setattr(thresholding, "_STRIP_PIXELS", 5000)
    with progress.listening(lambda fraction, _: reports.append(fraction)):
        np.testing.assert_array_equal(find_objects(FIELDS["noisy"]), whole)
    assert len(set(reports)) > 10
    assert np.diff(reports).min() > -1e-9


def test_real_pictures_are_counted():
    assert segment(data.coins(), "objects").n_segments == 24
    assert segment(data.cell(), "objects").n_segments == 1
    # The sample's annotators outlined 125 nuclei.
    assert segment(load_photo("nuclei").pixels, "objects").n_segments == pytest.approx(125, abs=12)


@pytest.mark.parametrize("key", IMAGE_SAMPLES)
def test_only_the_micrograph_looks_like_objects(key):
    assert looks_like_objects(load_photo(key).pixels) == (key == "nuclei")


def test_other_methods_take_a_rasters_view():
    raster = Raster((3000 * (X[:20] >= 120)).astype(np.uint16)[..., None], ("DAPI",))
    assert segment(raster, n_segments=2).labels[0, [0, -1]].tolist() == [0, 1]


def test_objects_warn_of_a_number_of_segments():
    with pytest.warns(UserWarning, match="ignores n_segments"):
        assert segment(DISCS, "objects", 3).labels_at((100, 120)).max() == 30
