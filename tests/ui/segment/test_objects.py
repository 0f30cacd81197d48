import io

import numpy as np
import pytest
import tifffile

from mapcore import segment
from mapcore.ui.segment import work
from mapcore.ui.segment.objects import counting, handover, tab, viewer

ROWS, COLUMNS = np.indices((90, 140))
# The x, y and radius of a disc on the frame, two that touch, a large one and a small one.
DISCS = [(3, 20, 9), (40, 25, 10), (57, 25, 10), (105, 45, 17), (40, 68, 7)]
MASK = np.any([np.hypot(COLUMNS - x, ROWS - y) <= radius for x, y, radius in DISCS], axis=0)


@pytest.fixture
def page(open_page):
    """On a stack with no scale, whose second plane is the brighter."""
    planes = [[100 + MASK * value, 50 + MASK * 7] for value in (1000, 3000)]
    file, about = io.BytesIO(), {"axes": "ZCYX", "Labels": ["DAPI", "GFP"] * 2}
    tifffile.imwrite(file, np.array(planes, np.uint16), imagej=True, metadata=about)
    page = open_page("segment")
    page.session_state["reading-panel-image-open"] = True
    page.file_uploader[0].set_value([("well.tif", file.getvalue(), "image/tiff")])
    return run(page)


def run(page, title=tab.TITLE):
    page.session_state["segment-tab"] = title
    page.run()
    assert not page.exception
    return page


def control(elements, label):
    return next(element for element in elements if element.label.startswith(label))


def table_after(page, elements, label, value):
    control(elements, label).set_value(value)
    assert not run(page).error
    return page.dataframe[0].value


def test_each_rule_changes_the_count_and_limits_are_in_the_typed_unit(page):
    assert len(table_after(page, page.number_input, "Greatest area, pixels", 600)) == 4
    table = table_after(page, page.number_input, "Pixel size", 0.5)
    assert len(table) == 5
    assert table["area_µm²"].max() == pytest.approx(np.pi * 8.5**2, rel=0.04)
    assert len(table_after(page, page.toggle, "Split", False)) == 4
    assert len(table_after(page, page.toggle, "Keep those", False)) == 3
    assert len(table_after(page, page.number_input, "Least area, µm²", 60)) == 2
    control(page.number_input, "Greatest").set_value(10)
    assert "is above the greatest" in run(page).error[0].value


def test_the_chosen_plane_and_channels_are_measured_as_stored(page):
    assert set(page.dataframe[0].value["max_DAPI"]) == {1100}
    assert "Found in **DAPI**" in [caption.value for caption in page.caption]
    assert set(table_after(page, page.selectbox, "Plane", "max")["max_DAPI"]) == {3100}
    table = table_after(page, page.pills, "Channels", ["GFP"])
    assert set(table["max_GFP"]) == {57}
    assert "max_DAPI" not in table


def test_the_contrast_computes_nothing_again(page, monkeypatch):
    before = page.dataframe[0].value
    run(run(page, "Which regions?"))
    for module, name in (counting, "label_objects"), (work, "build_tree"):
        monkeypatch.delattr(module, name)
    assert table_after(page, page.select_slider, "Display contrast", "Very high").equals(before)
    assert not run(page, "Which regions?").error


def test_an_automatic_region_becomes_objects(page):
    page.session_state["segment-method"] = "all"
    page.session_state["segment-count"] = 2
    run(run(page, "Which regions?"))
    lighter = table_after(page, page.selectbox, "Count", "regions")
    picture = page.session_state["uploads"].data["image"].upload.data
    assert lighter["area"].sum() == (segment(picture.pixels, "all", 2).labels == 1).sum()
    both = table_after(page, page.multiselect, "Regions", [0, 1])
    assert both["area"].sum() == MASK.size


def test_a_painted_class_becomes_objects_and_a_pixel_size_keeps_the_strokes(open_page):
    page = open_page("segment")
    page.session_state["reading-panel-image-open"] = True
    control(run(page).selectbox, "Count").set_value("painted")
    assert "First paint" in run(page).info[0].value
    control(run(page, "Paint").button, "Example strokes").click()
    areas = run(run(page, "Paint")).dataframe[0].value["area"]
    scaled = table_after(page, page.number_input, "Pixel size", 2)
    assert scaled["area_µm²"].tolist() == (4 * areas).tolist()


def test_the_micrograph_s_example_strokes_count_the_nuclei_and_not_the_background(open_page):
    page = run(open_page("segment"))
    control(page.button, "Try it on a micrograph").click()
    control(run(page).selectbox, "Count").set_value("painted")
    control(run(run(page), "Paint").button, "Example strokes").click()
    assert 90 < len(run(run(page, "Paint")).dataframe[0].value) < 150


def test_a_removal_follows_its_point_when_the_objects_are_numbered_anew():
    joined, split, marks = np.array([[1, 1, 0, 2]]), np.array([[1, 2, 0, 3]]), counting.Marks()
    marks.remove_or_restore(split, (0, 1))
    marks.remove_or_restore(split, (0, 3))
    assert (marks.removed(split), marks.removed(joined)) == ([2, 3], [1, 2])
    marks.remove_or_restore(joined, (0, 0))
    assert marks.removed(split) == [3]
    marks.undo()
    assert marks.removed(split) == [2, 3]


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (2000, 3), (90, 140)])
@pytest.mark.parametrize("zoom", [1, 10])
def test_a_zoom_holds_its_focus_and_stays_in_the_picture(shape, zoom):
    for row, column in (0, 0), (shape[0] - 1, shape[1] - 1):
        left, top, right, bottom = box = viewer.window(shape, zoom, (row, column))
        assert 0 <= left <= column < right <= shape[1]
        assert 0 <= top <= row < bottom <= shape[0]
    view, labels = np.zeros((*shape, 3), np.uint8), np.ones(shape, int)
    assert max(viewer.outlined(view, labels, box, 1, [1]).size) == 1000


def test_explore_gets_the_table_with_number_and_position_aside(page, monkeypatch):
    monkeypatch.setattr(handover.st, "switch_page", lambda target: None)
    monkeypatch.setattr(handover, "page", str)
    control(page.button, "Open in Explore").click()
    request = run(page).session_state["uploads"].data["table"].pending
    assert request.options.roles == dict.fromkeys(["object", "x", "y"], "aside")


def test_an_uploaded_table_is_not_replaced_unasked(page, monkeypatch):
    monkeypatch.setattr(handover.sources, "uploaded_table_name", lambda: "mine")
    labels = [button.label for button in run(page).button]
    assert "Replace it" in labels
    assert "Open in Explore" not in labels
    assert any("will replace mine" in text.value for text in page.markdown)


def test_a_photograph_gets_a_warning_and_a_way_to_the_micrograph(open_page):
    def warns(page):
        return any("Check the outlines" in element.value for element in run(page).markdown)

    page = open_page("segment")
    assert not any(button.label.startswith("Count and") for button in page.button)
    assert warns(page)
    control(page.button, "Try it on a micrograph").click()
    assert not warns(page)
    assert control(run(page, "Which regions?").button, "Count and measure them")
