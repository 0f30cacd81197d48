"""Time in the browser from lifting the brush to the frame that shows the new overlay.

The photograph is the coffee sample, as it is and enlarged to 12 megapixels, so this benchmark
needs no data folder.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

from benchmarks.report import hardware_line, markdown_table
from harness.brush import Painter
from harness.driver import App, launch_chromium, serve, visit
from mapcore.datasets.samples import load_photo

LARGE = (4242, 2828)

# The canvas is busy from a change until it has drawn the server's answer to that change.
_TIME_NEXT_STROKE = """root => {
    window.strokeSeconds = new Promise(resolve => {
        root.addEventListener('pointerup', lift => new MutationObserver((_, observer) => {
            if (root.ariaBusy !== 'false') return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() =>
                resolve((performance.now() - lift.timeStamp) / 1000)));
        }).observe(root, {attributeFilter: ['aria-busy']}), {once: true});
    });
}"""


def stroke_seconds(app: App, size: tuple[int, int], count: int) -> list[float]:
    """Paint random strokes in alternate classes. The first gives no overlay and is not timed."""
    painter, random = Painter(app, *size), np.random.default_rng(0)
    seconds = []
    for stroke in range(count + 1):
        painter.choose(("Subject", "Background")[stroke % 2])
        painter.root.evaluate(_TIME_NEXT_STROKE)
        places = random.uniform(0.2, 0.8, 2) + random.uniform(-0.15, 0.15, (3, 2))
        painter.drag(*places.tolist(), steps=10)
        seconds.append(app.page.evaluate("window.strokeSeconds"))
    painter.root.get_by_role("button", name="Uncertainty").wait_for()
    app.check()
    return seconds[1:]


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strokes", type=int, default=20, help="timed strokes on each image")
    count = parser.parse_args().strokes

    sample, rows = Image.fromarray(load_photo("coffee").pixels), []
    with tempfile.TemporaryDirectory() as folder, serve() as url, launch_chromium() as browser:
        large = Path(folder) / "large.jpg"
        sample.resize(LARGE).save(large)
        for size in (sample.size, LARGE):
            with visit(browser, url) as app:
                app.open("/segment")
                if size == LARGE:
                    app.upload(large)
                seconds = stroke_seconds(app, size, count)
            rows.append([f"{size[0]:,} × {size[1]:,}", median(seconds), max(seconds)])
    print(markdown_table(["Image", "Median (s)", "Slowest (s)"], rows))
    print(f"\n{count} strokes on each image. {hardware_line()}.")


if __name__ == "__main__":
    main()
