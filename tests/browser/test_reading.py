from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

READING = Path(__file__).parents[1] / "data" / "reading"


def read_again(app):
    app.page.get_by_role("button", name="Read again").first.click()
    app.settle()


def pick(app, label, option):
    app.page.get_by_role("combobox", name=label).first.click()
    app.page.get_by_role("option", name=option, exact=True).click()


def test_a_sheet_and_a_role_can_be_overruled(app, tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"a": [1.5, 2.5, 4.0]}).to_excel(book, sheet_name="First", index=False)
        second = pd.DataFrame({"b": [1.5, 2.5, 4.0, 8.0], "c": [3.5, 1.5, 7.0, 2.0]})
        second.to_excel(book, sheet_name="Second", index=False)
    app.open("/explore")
    app.upload(path)
    app.page.get_by_text("how the file was read").click()
    pick(app, "Sheet", "Second")
    app.settle()

    app.page.get_by_role("tab", name="Types and roles").click()
    grid = app.page.get_by_test_id("stDataFrame").first
    box = grid.bounding_box()
    app.page.mouse.dblclick(box["x"] + box["width"] - 40, box["y"] + 50, delay=100)
    app.page.get_by_role("option", name="aside").click()
    app.settle()
    read_again(app)

    app.page.get_by_role("radio", name="Excel").click()
    app.settle()
    mapped = pd.read_excel(app.download("Soft map"), engine="calamine")
    assert list(mapped) == ["b", "c=low", "c=medium", "c=high"]
    app.go("Classify")
    expect(app.page.get_by_text("book.xlsx: 4 rows")).to_be_visible()


def test_a_file_that_failed_can_be_read_with_other_settings(app, tmp_path):
    path = tmp_path / "odd.txt"
    path.write_text("name~size\na,b~1.5\nc,d,e~2.5\nf,g~4\nh,i~5\n")
    app.open("/explore")
    app.upload(path)
    app.page.get_by_text("Try other settings").click()
    app.page.get_by_role("combobox", name="Separator").fill("~")
    app.page.keyboard.press("Enter")
    read_again(app)
    scored = pd.read_csv(app.download("Scored table"), sep="~")
    assert scored["size"].tolist() == [1.5, 2.5, 4, 5]


def test_an_arff_and_its_xml_are_uploaded_together(app, tmp_path):
    arff, xml = tmp_path / "set.arff", tmp_path / "set.xml"
    rows = "".join(f"{x},{x % 2},{int(x > 9)}\n" for x in range(20))
    columns = "@attribute x numeric\n@attribute odd {0,1}\n@attribute big {0,1}"
    arff.write_text(f"@relation set\n{columns}\n@data\n{rows}")
    xml.write_text('<labels><label name="big"/></labels>')
    app.open("/classify")
    app.upload(arff, xml)
    added = list(pd.read_csv(app.download("Predictions")))[3:]
    assert any("big" in name for name in added)
    assert not any("odd" in name for name in added)


def test_the_cleaned_table_has_the_original_cells_after_edits_and_a_reread(app):
    page, source = app.page, READING / "lab-results.csv"
    header, *lines = source.read_text(encoding="utf-8-sig").splitlines()
    app.open("/explore")
    app.upload(source)
    page.get_by_role("tab", name="What is typical?").click()
    page.get_by_text("One line for each reason").click()
    app.settle()

    def cleaned():
        return app.download("Repaired table").read_text(encoding="utf-8-sig").splitlines()

    for y in (52, 87):
        page.get_by_test_id("stDataFrame").first.click(position={"x": 16, "y": y}, delay=100)
        app.settle()
    page.locator(".st-key-explore-drop button").click()
    page.get_by_role("button", name="Apply anyway").click()  # they hold much of the total price
    app.settle()
    expect(page.get_by_text(f"keeps {len(lines) - 2} of")).to_be_visible()
    before = cleaned()
    dropped = [line for line in lines if line not in before]
    assert len(dropped) == 2

    page.get_by_text("how the file was read").click()
    page.get_by_role("spinbutton", name="Skip below the header").fill("3")
    page.get_by_role("tab", name="Types and roles").click()
    pick(app, "Or change many columns", "Preis")
    page.keyboard.press("Escape")
    pick(app, "To the type", "text")
    read_again(app)
    expect(page.get_by_text("free text: 'Preis'")).to_be_visible()
    assert cleaned() == [header, *(line for line in lines[3:] if line not in dropped)]


def test_an_emptied_setting_is_detected_again(app):
    app.open("/explore")
    app.upload(READING / "months.xlsx")
    app.page.get_by_text("how the file was read").click()
    for typed, n_rows in [("5", 56), ("", 61)]:
        box = app.page.get_by_role("spinbutton", name="Skip at the end")
        box.fill(typed)
        read_again(app)
        expect(app.page.get_by_text(f"months.xlsx: {n_rows} rows")).to_be_visible()
        expect(box).to_have_value(typed)
