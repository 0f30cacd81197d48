from hypothesis import given
from hypothesis import strategies as st

from mapcore.plots.style import short_names

PARTS = st.sampled_from(["satisfaction with the ", "price", "staff", " in 2023", "=low", "a", "b"])


@given(st.lists(st.lists(PARTS, min_size=1, max_size=6).map("".join)), st.integers(12, 40))
def test_short_names_fit_and_stay_distinct(names, most):
    short = short_names(names, most)
    assert len(set(short)) == len(set(names))
    assert all(len(name) <= most for name in short)


def test_short_names_show_where_they_differ():
    topics = [(topic, level) for topic in ("price", "staff") for level in ("low", "high")]
    names = [f"How satisfied were you overall with the {a}={b}" for a, b in topics]
    for shown, (topic, level) in zip(short_names(names, 36), topics, strict=True):
        assert shown.endswith(f"{topic}={level}")
