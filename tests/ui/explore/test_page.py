from pathlib import Path

import pytest

from mapcore import MembershipMap

TABLES = Path(__file__).parents[2] / "data" / "tables"
TYPICAL, PARTS = "What is typical?", ["Columns", "Maps"]
TABS = ["What is wrong?", "What did I change?", *PARTS, TYPICAL]


def upload(page, name, data=None):
    page.session_state["explore-tab"] = TYPICAL
    page.file_uploader[0].set_value(
        [(name, data or (TABLES / name).read_bytes(), "text/csv")]
    ).run()


def listing(page):
    return next(table.value for table in page.dataframe if "reason" in table.value)


def selection(page):
    return list(page.session_state["choices"].values())[-1]["selection"]


def text(page):
    return " ".join(markdown.value for markdown in [*page.markdown, *page.caption])


def box(page, label):
    return next(box for box in page.multiselect if box.label.startswith(label))


def show(page, tab):
    if tab in PARTS:
        page.session_state["explore-study"], tab = tab, "How does the map work?"
    page.session_state["explore-tab"] = tab
    page.run()
    assert not page.exception
    assert not page.error


def test_shares_and_views_never_refit(open_page, monkeypatch):
    page = open_page("explore")
    upload(page, "plants.csv")
    monkeypatch.setattr(MembershipMap, "fit", None)
    page.slider(key="explore-share-noise").set_value(25.0).run()
    assert "**6** strange" in text(page)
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
    assert listing(page)["typicality"].between(0, 1).all()
    for view in ("data", "possibilistic"):
        page.selectbox(key="explore-view").set_value(view)
        show(page, TYPICAL)
    for row in listing(page).index[[0, -1]]:
        selection(page).tick([row - 1])
        show(page, TYPICAL)
        assert f"Row {row}:" in text(page)


def test_the_strange_rows_are_dropped_only_on_request(open_page):
    page = open_page("explore")
    upload(page, "plants-typo.csv")
    first = listing(page).iloc[0]
    assert (first["id"], first["cleaning"]) == ("P001", "kept")
    assert "far above its highest group" in first["reason"]
    page.button(key="explore-drop-strange").click().run()
    assert "keeps 24 of 24 rows" in text(page)
    page.button(key="explore-confirm").click().run()
    page.slider(key="explore-concepts").set_value(2).run()
    assert "keeps 23 of 24 rows" in text(page)
    selection(page).tick([0])
    page.run().button(key="explore-keep").click().run()
    assert "keeps 24 of 24 rows" in text(page)


def test_strange_rows_with_one_reason_take_one_line(open_page):
    page = open_page("explore")
    upload(page, "flag.csv", (TABLES.parent / "checking" / "rare-flag.csv").read_bytes())
    lines = listing(page)
    assert lines.loc[lines["reason"].str.startswith("first_round 1"), "rows"].tolist() == [6]


def test_a_filter_selects_rows_which_can_be_dropped(open_page):
    page = open_page("explore")
    upload(page, "t.csv", b"a,b\n1.1,1.2\n1.2,9.1\n9.1,1.1\n9.2,1.3\n9.3,9.2\n5.1,5.2\n")
    page.slider(key="explore-share-noise").set_value(0.0).run()
    box(page, "Select by group").set_value([(0, "high"), (1, "low")]).run()
    assert sorted(listing(page).index) == [3, 4]
    page.button(key="explore-drop").click().run()
    assert "keeps 4 of 6 rows" in text(page)
    page.button(key="explore-clear").click().run()
    assert len(listing(page)) == 6
    assert box(page, "Select by group").value == []


def test_settings_reach_the_model(open_page):
    page = open_page("explore")
    upload(page, "plants.csv")
    page.toggle(key="explore-auto").set_value(True)
    page.radio(key="explore-method").set_value("histogram")
    box(page, "Columns with their own").set_value(["mass"]).run()
    page.select_slider[0].set_value(4).run()
    model = page.session_state["jobs"]["explore"].result.model
    assert model.method == "histogram"
    assert model.n_concepts == dict.fromkeys(model.schema_.names, "auto") | {"mass": 4}
    for score in ("typicality", "norm"):
        page.radio(key="explore-noise-score").set_value(score).run()
        assert f"{score} below" in text(page)


def test_the_repairs_download_without_a_map_and_not_beside_another_file(open_page):
    page = open_page("explore")
    upload(page, "ids.csv", b"id\n" + b"".join(b"P%03d\n" % k for k in range(30)))
    page.session_state["explore-tab"] = "What is wrong?"
    assert "no column to map" in page.run().error[0].value
    assert "Repaired table" in [button.proto.label for button in page.get("download_button")]
    upload(page, "plants.csv")
    show(page, "Another file")
    assert not page.get("download_button")
