from pathlib import Path

import pytest

from mapcore import MembershipMap

TABLES = Path(__file__).parents[1] / "data" / "tables"
TABS = ["Scatter", "Columns", "Maps", "Table"]


def upload(page, name, data=None):
    page.file_uploader[0].set_value(
        [(name, data or (TABLES / name).read_bytes(), "text/csv")]
    ).run()


def show(page, tab):
    page.session_state["explore-tab"] = tab
    page.run()
    assert not page.exception
    assert not page.error


def test_shares_and_views_never_refit(open_page, monkeypatch):
    page = open_page("explore")
    upload(page, "plants.csv")
    monkeypatch.setattr(MembershipMap, "fit", None)
    page.slider(key="explore-share-noise").set_value(25.0).run()
    assert page.metric[2].value == "6"
    page.radio(key="explore-by").set_value("threshold").run()
    for tab in TABS:
        show(page, tab)


@pytest.mark.parametrize(
    "name",
    [
        "one-column.csv",
        "four-rows.csv",
        "plants-missing.csv",
        "plants-typo.csv",
        "labels-sparse.arff",
    ],
)
def test_every_view_of_an_awkward_table(open_page, name):
    page = open_page("explore")
    upload(page, name)
    page.slider(key="explore-concepts").set_value(14)
    for tab in TABS:
        show(page, tab)
    assert page.dataframe[-1].value["typicality"].between(0, 1).all()
