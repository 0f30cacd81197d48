from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

SOURCE = Path(__file__).parents[1] / "data" / "checking" / "sentinel.csv"


def test_accept_type_undo_and_download(app):
    page, original = app.page, pd.read_csv(SOURCE)
    first, second = original.index[original["air_temp"] == -99][:2]

    def press(name):
        page.get_by_role("button", name=name).filter(visible=True).first.click()
        app.settle()

    def click_line(line):
        place = {"x": 200, "y": 49 + 28 * line}
        page.get_by_test_id("stDataFrame").nth(1).click(position=place, delay=100)
        app.settle()

    app.open("/explore")
    app.upload(SOURCE)
    expect(page.get_by_text("Found 24 errors")).to_be_visible()
    app.settle()
    click_line(0)
    click_line(1)
    expect(page.get_by_text(f"Row {second + 1}:")).to_be_visible()
    press("Type")
    page.get_by_role("textbox", name="The right value").fill("12.5")
    page.get_by_test_id("stFormSubmitButton").get_by_role("button", name="Set").click()
    expect(page.get_by_text("1 settled, 23 to go")).to_be_visible()
    click_line(0)
    press("Accept")
    press("Drop")
    expect(page.get_by_text("keeps 199 of 200 rows")).to_be_visible()
    press("Undo")
    app.go("Home")
    app.go("Explore")

    original.loc[[first, second], "air_temp"] = [float("nan"), 12.5]
    pd.testing.assert_frame_equal(pd.read_csv(app.download("Repaired table")), original)
