from playwright.sync_api import expect

from mapcore.ui.learn.lessons import TITLES

PICTURE = ".js-plotly-plot .main-svg, [data-testid=stImage] img"


def test_each_lesson_opens_cold_with_its_picture_and_controls_on_a_projector(app):
    app.page.set_viewport_size({"width": 1280, "height": 720})
    for number in TITLES:
        app.open(f"/learn?lesson={number}")
        picture, controls = app.page.locator(
            ".st-key-stacking-lesson > div > [data-testid=stHorizontalBlock] > div"
        ).all()
        expect(picture.locator(PICTURE).first).to_be_in_viewport(ratio=1)
        last_control = controls.get_by_test_id("stElementContainer").last
        expect(last_control).to_be_in_viewport(ratio=1)
        assert app.page.locator(".katex-error").count() == 0


def test_a_lessons_data_opens_on_the_matching_page(app):
    app.open("/learn?lesson=4")
    app.page.get_by_role("button", name="Open this data in Explore").click()
    expect(app.page.get_by_role("heading", level=1)).to_have_text("Explore")
    expect(app.page.get_by_text(".csv: ")).to_be_visible()
