from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from mapcore import load

TABLES = Path(__file__).parents[1] / "data" / "tables"


def give(app, label, path):
    uploader = app.page.get_by_test_id("stFileUploader").filter(has_text=label)
    with app.page.expect_response(lambda response: response.request.method == "PUT"):
        uploader.locator("input[type=file]").set_input_files(path)
    app.settle()


def test_a_downloaded_map_scores_a_new_table_after_a_page_switch(app):
    app.open("/explore")
    app.upload(TABLES / "plants.csv")
    saved = app.download("Fitted map")
    assert "read_table('plants.csv'" in app.download("Python lines").read_text()
    app.upload(TABLES / "one-column.csv")
    app.page.get_by_role("tab", name="Another file").click()
    app.page.get_by_text("A saved map").click()
    app.settle()
    give(app, "New table", TABLES / "plants-typo.csv")
    give(app, "Saved map", saved)
    app.go("Home")
    app.go("Explore")
    scored = pd.read_csv(app.download("Scored new rows"))
    give(app, "New table", TABLES / "one-column.csv")
    expect(app.page.get_by_text("width: the column is gone.").first).to_be_visible()
    expect(app.page.get_by_role("alert").first).to_contain_text("lacks")
    expected = load(saved).findings(pd.read_csv(TABLES / "plants-typo.csv"))
    pd.testing.assert_frame_equal(scored[expected.columns].fillna(""), expected, check_dtype=False)


def test_the_report_draws_its_charts_with_no_network(app):
    app.open("/explore")
    app.upload(TABLES / "plants-typo.csv")
    app.page.set_content(app.download("Report").read_text(encoding="utf-8"))
    expect(app.page.locator("#rows .scatterlayer .point")).to_have_count(24)
    expect(app.page.locator(".reasons")).to_contain_text("length 50")
    app.check()
