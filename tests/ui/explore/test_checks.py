import pytest


def show(page, part):
    page.session_state["explore-tab"] = "How does the map work?"
    page.session_state["explore-study"] = part
    page.run()
    assert not page.exception
    assert not page.error


@pytest.fixture
def iris(open_page):
    page = open_page("explore")
    next(box for box in page.selectbox if box.label == "Data").set_value("iris").run()
    return page


def test_figure_2_gives_the_papers_correlations(iris):
    show(iris, "Check against classes")
    iris.toggle(key="explore-check-standardize").set_value(False)
    show(iris, "Check against classes")
    text = " ".join(element.value for element in iris.markdown)
    assert "r = -0.48" in text
    assert "r = +0.36" in text


def test_six_ways_of_clustering_are_compared(iris):
    show(iris, "Cluster")
    ways = iris.dataframe[0].value
    assert len(ways) == 6
    assert ways.loc["Raw columns, kept rows", ["rows used", "agreement"]].tolist() == [150, 1]
