import re

import numpy as np

from mapcore import MembershipMap
from mapcore.datasets import toy_data


def counts(page):
    return [int(count) for count in re.findall(r": (\d+)", page.latex[0].value)]


def test_figure_one_counts_by_the_papers_thresholds(open_lesson, run_code):
    page = open_lesson(4, seed=2)
    page.slider("learn-4-noise").set_value(0.4).run()
    table = toy_data.four_clusters(2)
    model = MembershipMap(n_concepts=2).fit(table)
    squared = (table.to_numpy()[:, :, None] - np.array(model.centers_)) ** 2
    typical = 1 / (1 + squared / np.array(model.widths_) ** 2)
    soft = squared[:, :, ::-1] / squared.sum(axis=2, keepdims=True)
    assert counts(page) == [
        (typical.max(axis=2).min(axis=1) >= 0.95).sum(),
        (np.linalg.norm(typical, axis=(1, 2)) < 0.4).sum(),
        (soft.max(axis=2).min(axis=1) < 0.75).sum(),
    ]
    assert list(map(int, run_code(page).split())) == counts(page)


def test_a_higher_m_widens_the_boundary(open_lesson):
    page = open_lesson(4)
    before = counts(page)[2]
    assert counts(page.slider("learn-4-m").set_value(3.0).run())[2] > 2 * before


def test_figure_two_shows_the_correlations_on_iris(open_lesson, run_code):
    page = open_lesson(4, figure=2)
    assert re.findall(r"[+-]0\.\d\d", page.latex[0].value) == ["-0.48", "+0.36"]
    assert any("18 setosa" in text.value for text in page.markdown)
    page.slider("learn-4-groups").set_value(2).run()
    shown = re.findall(r"[+-]0\.\d\d", page.latex[0].value)
    assert run_code(page).split() == shown != ["-0.48", "+0.36"]
