import re
from ast import literal_eval

import numpy as np
import pytest

from mapcore import MembershipMap
from mapcore.datasets import toy_data
from mapcore.io.strokes import sketch


def labels(page):
    return [float(number) for number in re.findall(r"\d\.\d\d", page.latex[0].value)]


def by_hand(table, star, count):
    centers = np.array(MembershipMap(n_concepts=count).fit(table).centers_)
    closeness = 1 / (centers - np.array(star)[:, None]) ** 2
    return pytest.approx((closeness / closeness.sum(axis=1, keepdims=True)).ravel(), abs=0.0051)


def test_moving_the_star_down_changes_only_the_labels_of_y(open_lesson, run_code):
    page = open_lesson(3)
    before = labels(page)
    page.slider("learn-3-y").set_value(2.0).run()
    assert labels(page)[:3] == before[:3]
    assert labels(page)[3:] != before[3:]
    assert labels(page) == by_hand(toy_data.shape("blobs"), (4, 2), 3)
    assert literal_eval(run_code(page)) == labels(page)


def test_a_linked_drawing_gives_its_own_map(open_lesson, run_code):
    page = open_lesson(3, data="draw", drawing="KK.oo2K", groups=2, seed=4)
    assert labels(page) == by_hand(sketch.points("KK.oo2K", 4), (4, 7.5), 2)
    assert literal_eval(run_code(page)) == labels(page)


def test_a_bad_drawing_falls_back_to_the_first_one(open_lesson):
    bad = open_lesson(3, data="draw", drawing="<b>")
    assert labels(bad) == labels(open_lesson(3, data="draw"))


def test_an_empty_drawing_asks_for_strokes(open_lesson):
    assert "Draw a few" in open_lesson(3, data="draw", drawing="").info[0].value
