import numpy as np
from skimage.measure import regionprops

from mapcore.imaging.measurements import measure_regions


def test_measurements_agree_with_scikit_image():
    rng = np.random.default_rng(0)
    labels, pixels = rng.choice([0, 2, 300], (4, 5)).repeat(3, 0), rng.integers(0, 256, (12, 5, 3))
    table = measure_regions(pixels, labels, {0: "sky", 2: "sea", 7: "absent"})
    assert table["name"].tolist() == ["sky", "sea", ""]
    for row, peer in zip(table.itertuples(), regionprops(labels + 1, pixels), strict=True):
        assert (row.region, row.pixels, row.share) == (peer.label - 1, peer.area, peer.area / 60)
        assert (row.top, row.left, row.top + row.height, row.left + row.width) == peer.bbox
        ours = row.center_y, row.center_x, row.mean_red, row.mean_green, row.mean_blue
        np.testing.assert_allclose(ours, [*peer.centroid, *peer.intensity_mean], atol=0.0051)


def test_a_ring_has_an_inner_and_an_outer_outline():
    table = measure_regions(np.zeros((3, 3, 3)), np.pad([[1]], 1))
    assert table[["outline", "patches"]].to_numpy().tolist() == [[16, 1], [4, 1]]
