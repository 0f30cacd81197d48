"""Time the Explore page in the browser on a large CSV file: the verdict, a slider and a lasso.

The table is synthetic, so this benchmark needs no data folder. Each time runs from the action
until the answer shows and the page is idle, with its charts drawn.
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.report import hardware_line, markdown_table
from harness.driver import App, launch_chromium, serve, visit
from harness.lasso import trace

REPEATS = 5


def write_table(path: Path, n_rows: int, n_columns: int) -> np.ndarray:
    """Four overlapping clusters. Returns the middle of the first two columns."""
    rng = np.random.default_rng(0)
    centers = rng.uniform(-3, 3, (4, n_columns))
    cells = centers[rng.integers(0, 4, n_rows)] + rng.normal(size=(n_rows, n_columns))
    pd.DataFrame(cells.round(4)).add_prefix("x").to_csv(path, index=False)
    return cells[:, :2].mean(axis=0)


def seconds(app: App, act: Callable[[], object], answer: str) -> float:
    """From ``act`` until the text that matches the pattern ``answer`` changes and all is idle."""
    shown = "pattern => document.body.textContent.match(pattern)?.[0]"
    before = app.page.evaluate(shown, answer)
    start = app.page.evaluate("performance.now()") / 1000
    act()
    changed = f"([pattern, before]) => ![undefined, before].includes(({shown})(pattern))"
    app.page.wait_for_function(changed, arg=[answer, before], polling=50)
    app.page.locator(".js-plotly-plot .point").first.wait_for(state="attached")
    return app.settle() - start


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--columns", type=int, default=20)
    options = parser.parse_args()
    verdict, strange = f"(in|of) {options.rows:,} rows\\.", "[0-9,]+ strange \\(noise"

    with (
        tempfile.TemporaryDirectory() as folder,
        serve() as url,
        launch_chromium() as browser,
        visit(browser, url) as app,
    ):
        path = Path(folder) / "large.csv"
        middle = write_table(path, options.rows, options.columns)
        app.open("/explore")
        upload = partial(app.page.locator("input[type=file]").first.set_input_files, path)
        times = {"Upload to verdict and map": [seconds(app, upload, verdict)]}
        app.page.get_by_role("tab", name="What is typical?").click()
        app.settle()
        slide = partial(app.page.get_by_role("slider", name="Strange").press, "ArrowRight")
        times["Slider"] = [seconds(app, slide, strange) for _ in range(REPEATS)]
        times["Lasso"] = []
        angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
        for radius in np.linspace(1, 3, REPEATS):
            trace(app.page, (middle + radius * np.c_[np.cos(angles), np.sin(angles)]).tolist())
            times["Lasso"].append(seconds(app, app.page.mouse.up, "[0-9,]+ rows selected"))
    rows = [[name, len(s), f"{median(s):.2f}", f"{max(s):.2f}"] for name, s in times.items()]
    print(markdown_table(["Action", "Runs", "Median (s)", "Slowest (s)"], rows))
    print(f"\n{options.rows:,} × {options.columns} synthetic cells. {hardware_line()}.")


if __name__ == "__main__":
    main()
