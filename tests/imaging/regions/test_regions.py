from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from skimage.measure import label

from mapcore import read_image
from mapcore.errors import InputError
from mapcore.imaging import METHODS, analyze_image, build_tree, segment, segmentation_scores

IMAGES = Path(__file__).parents[2] / "data" / "images"


@pytest.fixture(scope="module")
def cup():
    return build_tree(read_image(IMAGES / "cup.png"))


def shapes(height, width, noise):
    """A red disc and a pale bar on blue, with their true labels."""
    y, x = np.indices((height, width)) / height
    truth = (np.hypot(y - 0.5, x - 0.4) < 0.27) + 2 * ((abs(x - 1.1) < 0.15) & (abs(y - 0.5) < 0.3))
    image = np.array([[40, 70, 130], [210, 60, 40], [220, 220, 170]])[truth]
    return image + np.random.default_rng(0).integers(-noise, noise + 1, image.shape), truth


@pytest.mark.parametrize("noise", [0, 10, 30])
@pytest.mark.parametrize("height", [40, 300])
def test_the_default_finds_plain_shapes_darkest_first(height, noise):
    image, truth = shapes(height, height * 3 // 2, noise)
    result = segment(image)
    assert (result.method, result.n_segments) == ("regions", 3)
    assert (result.labels == truth).mean() > 0.97


def test_a_large_picture_has_borders_true_to_the_pixel():
    image, truth = shapes(1000, 1500, 5)
    assert (segment(image).labels != truth).sum() < 200  # of borders 3,500 pixels long


def test_texture_alone_parts_equal_greys():
    image, truth = np.full((200, 300), 128), np.tile(np.arange(300) >= 150, (200, 1))
    image[:, 150:] += np.random.default_rng(0).integers(-70, 71, (200, 150))
    assert segmentation_scores(segment(image, n_segments=2).labels, truth).covering > 0.9


def test_more_detail_only_splits_regions(cup):
    cuts = [cup.cut(detail=detail) for detail in (0, 0.25, 0.5, 0.75, 1)]
    assert cuts[0].n_segments < cuts[2].n_segments < cuts[4].n_segments
    for coarse, fine in pairwise(cuts):
        assert len(np.unique(fine.labels * 10_000 + coarse.labels)) == fine.n_segments
    np.testing.assert_array_equal(cup.cut().labels, cuts[2].labels)


@pytest.mark.parametrize("count", [1, 2, 7, 100])
def test_a_count_gives_that_many_connected_regions(cup, count):
    result = cup.cut(count)
    assert result.n_segments == label(result.labels + 1, connectivity=1).max() == count


def test_plain_areas_are_never_parted():
    image = np.zeros((60, 90))
    assert segment(image, n_segments=5).n_segments == 1
    assert build_tree(image).cut(detail=1).n_segments == 1


def test_an_analysis_gives_the_same_regions_as_its_picture(cup):
    analysis = analyze_image(cup.original)
    np.testing.assert_array_equal(segment(analysis).labels, cup.cut().labels)


@pytest.mark.parametrize("options", [{"detail": 1.5}, {"detail": 0.5, "n_segments": 3}])
def test_a_bad_cut_is_named(cup, options):
    with pytest.raises(InputError, match="detail"):
        cup.cut(**options)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "source", ["cup-nan.tif", "three-by-three.png", (1, 1), (1, 700), (700, 1)]
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_awkward_pictures_give_labels_without_gaps(method, source):
    if isinstance(source, str):
        image = read_image(IMAGES / source)
    else:
        image = np.random.default_rng(0).random(source)
    result = segment(image, method)
    assert result.labels.shape == image.shape[:2]
    assert np.unique(result.labels).tolist() == list(range(result.n_segments))
