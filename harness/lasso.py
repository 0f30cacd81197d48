"""Use the mouse on a page's first chart, in the units of its axes."""

from collections.abc import Sequence

from playwright.sync_api import Page

Points = Sequence[Sequence[float]]

_TO_PIXELS = """(plot, points) => {
    plot.scrollIntoView({block: 'center'});
    const box = plot.querySelector('.nsewdrag').getBoundingClientRect();
    const part = (axis, value) => (value - axis.range[0]) / (axis.range[1] - axis.range[0]);
    return points.map(([x, y]) => [
        box.left + box.width * part(plot.layout.xaxis, x),
        box.bottom - box.height * part(plot.layout.yaxis, y),
    ]);
}"""


def on_screen(page: Page, points: Points) -> Points:
    """Scroll to the chart, and give the points' places in the window."""
    return page.locator(".js-plotly-plot").first.evaluate(_TO_PIXELS, [list(p) for p in points])


def trace(page: Page, corners: Points) -> None:
    """Drag through the corners, and keep the button down."""
    first, *others = on_screen(page, corners)
    page.mouse.move(*first)
    page.mouse.down()
    for corner in others:
        page.mouse.move(*corner, steps=4)


def lasso(page: Page, corners: Points) -> None:
    trace(page, corners)
    page.mouse.up()
