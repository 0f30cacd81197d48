from pathlib import Path

import pandas as pd
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from mapcore import MembershipMap

TABLES = Path(__file__).parents[1] / "data" / "tables"


def test_an_upload_gives_scores_and_maps(app):
    app.open("/explore")
    app.upload(TABLES / "plants-typo.csv")
    plants = pd.read_csv(TABLES / "plants-typo.csv")
    features = plants.drop(columns="id")
    model = MembershipMap("possibilistic").fit(features)

    scored = pd.read_csv(app.download("Scored table"))
    pd.testing.assert_frame_equal(scored[plants.columns], plants)
    assert_allclose(scored["typicality"], model.typicality(features))
    assert scored["id"][scored["role"] == "noise"].tolist() == ["P001"]
    mapped = pd.read_csv(app.download("Possibilistic map"), index_col="id")
    assert_allclose(mapped, model.transform(features))


def test_an_upload_and_its_settings_survive_a_page_switch_and_a_bad_file(app):
    app.open("/explore")
    app.upload(TABLES / "plants.csv")
    app.page.get_by_role("slider", name="Groups per column").press("ArrowLeft")
    app.settle()
    app.go("Home")
    app.go("Explore")
    app.upload(TABLES / "plants-ragged.csv")
    expect(app.page.get_by_role("alert").first).to_contain_text("ine 9")
    mapped = pd.read_csv(app.download("Soft map"))
    assert len(mapped) == 24
    assert [name for name in mapped if name.startswith("mass")] == ["mass=low", "mass=high"]


def test_names_show_literally(app, tmp_path):
    names = ["**a** $b$ <b>x</b>", "![w](w.png) %{x} `w`", ":smile: www.a.org -> a@b.org :red[c]"]
    path = tmp_path / "names.csv"
    pd.DataFrame([[1.5, 2.5, 3.5], [2.5, 7.5, 1.5], [9.5, 4.5, 2.5]], columns=names).to_csv(
        path, index=False
    )
    app.open("/explore")
    app.upload(path)
    expect(app.page.locator(".xtitle").first).to_have_text(names[0])
    expect(app.page.locator(".ytitle").first).to_have_text(names[1])
    app.page.get_by_role("tab", name="Columns").click()
    app.settle()
    cards = app.page.locator(".st-key-cards")
    shown = [text.replace("\N{WORD JOINER}", "") for text in cards.locator("p").all_inner_texts()]
    assert shown == names
    assert cards.locator("p a, p img").count() == 0


def test_home_leads_to_each_task(app):
    app.open("/")
    for name in ("Explore", "Segment", "Classify"):
        app.page.get_by_test_id("stMain").get_by_role("button", name=name, exact=True).click()
        expect(app.page.get_by_role("heading", level=1)).to_have_text(name)
        app.go("Home")
