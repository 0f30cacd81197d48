import numpy as np
import pytest

from mapcore import InputError, split_objects
from mapcore.imaging.objects import ObjectRules, label_objects, splitting

Y, X = np.indices((120, 200))


def disc(y, x, radius):
    return np.hypot(Y - y, X - x) < radius


def areas(labels):
    return sorted(np.bincount(labels.ravel())[1:])


def test_large_and_small_pairs_are_parted_in_one_mask():
    mask = disc(50, 40, 30) | disc(50, 90, 30) | disc(100, 150, 6) | disc(100, 160, 6)
    labels = split_objects(mask)
    assert sorted(labels[[50, 50, 100, 100], [40, 90, 150, 160]]) == [1, 2, 3, 4]
    np.testing.assert_array_equal(labels > 0, mask)
    assert labels[50, 63] == labels[50, 40] != labels[50, 67]


@pytest.mark.parametrize("angle", np.linspace(0, 1.5, 7))
def test_an_ellipse_or_a_rod_stays_whole(angle):
    along = (X - 100) * np.cos(angle) + (Y - 60) * np.sin(angle)
    across = (Y - 60) * np.cos(angle) - (X - 100) * np.sin(angle)
    assert split_objects(np.hypot(along / 40, across / 12) < 1).max() == 1
    for width in (1.2, 3, 6):
        assert split_objects((abs(along) < 45) & (abs(across) < width)).max() == 1


@pytest.mark.parametrize("most", [10**6, 500])
def test_no_pixel_or_number_is_lost(most, monkeypatch):
    monkeypatch.setattr(splitting, "_MOST_PIXELS", most)
    mask = (np.random.default_rng(0).random(X.shape) < 0.05) | disc(50, 40, 30) | disc(50, 90, 30)
    labels = split_objects(mask)
    np.testing.assert_array_equal(labels > 0, mask)
    assert min(areas(labels)) > 0
    assert labels[50, 40] != labels[50, 90]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({}, [49, 100, 400]),
        ({"min_area": 0}, [1, 49, 100, 400]),
        ({"fill_holes": False, "split": False}, [49, 100, 384]),
        ({"min_area": 25}, [100, 400]),
        ({"max_area": 25}, [49, 100]),
        ({"keep_frame": False}, [49, 400]),
    ],
)
def test_rules_in_real_units(rules, expected):
    mask = np.zeros((60, 60), bool)
    mask[:10, :10] = mask[20:40, 20:40] = mask[50:57, 5:12] = mask[50, 50] = True
    mask[28:32, 28:32] = False
    assert areas(label_objects(mask, ObjectRules(**rules), pixel_size=0.5)) == expected


def test_bad_input_names_its_cause():
    with pytest.raises(InputError, match="above the greatest"):
        ObjectRules(min_area=5, max_area=4)
    with pytest.raises(InputError, match="min_area is -1"):
        ObjectRules(min_area=-1)
    with pytest.raises(InputError, match="height × width"):
        split_objects(np.zeros((4, 4, 3)))
