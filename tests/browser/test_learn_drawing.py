import pandas as pd
import pytest
from playwright.sync_api import expect


def test_a_drawing_comes_back_from_its_address_with_the_same_data(app):
    app.open("/learn?lesson=3&data=draw&seed=7")
    page, brush = app.page, app.page.locator(".brush")
    brush.get_by_role("button", name="Clear").click()
    expect(page.get_by_text("Draw a few dots or lines")).to_be_visible()

    box = brush.locator(".stage").bounding_box()
    places = ((0.1, 0.2), (0.5, 0.4), (0.9, 0.2))
    first, *rest = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in places]
    page.mouse.move(*first)
    page.mouse.down()
    for place in rest:
        page.mouse.move(*place, steps=6)
    page.mouse.up()
    expect(page.get_by_role("button", name="Download the data")).to_be_visible()
    app.settle()
    drawn = pd.read_csv(app.download("Download the data"))
    assert drawn.mean().tolist() == pytest.approx([5, 7], abs=0.3)

    app.open(page.url.removeprefix(app.url))
    expect(brush).to_have_attribute("data-strokes", "1")
    assert pd.read_csv(app.download("Download the data")).equals(drawn)
