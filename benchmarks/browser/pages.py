"""Time in the browser from opening each page to its result being drawn, on a warm server.

Every visit is a new session: first with an empty browser cache, which includes loading and
compiling Streamlit's and Plotly's scripts, then again with them cached. Pages open on their
default samples, so this benchmark needs no data folder.
"""

import argparse
from statistics import median

from playwright.sync_api import Browser

from benchmarks.report import hardware_line, markdown_table
from harness.driver import launch_chromium, serve, visit

PAGES = {
    "Home": "/",
    "Explore": "/explore",
    "Segment": "/segment",
    "Classify": "/classify",
    "Learn": "/learn",
}

_RESULT_IS_DRAWN = """() => {
    const main = document.querySelector('[data-testid=stMain]');
    return main && (main.querySelector('.js-plotly-plot .main-svg')
        || [...main.querySelectorAll('img')].some(image => image.complete && image.naturalWidth));
}"""


def seconds_to_result(browser: Browser, url: str, path: str) -> list[float]:
    """Seconds until a chart or an image is drawn and the page is idle, for two visits."""
    with visit(browser, url) as app:
        seconds = []
        for _ in range(2):
            app.page.goto("about:blank")
            app.page.goto(url + path, wait_until="commit")
            app.page.wait_for_function(_RESULT_IS_DRAWN)
            seconds.append(app.settle())
        return seconds


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="warm visits to each page")
    repeats = parser.parse_args().repeats

    rows = []
    with serve() as url, launch_chromium() as browser:
        for title, path in PAGES.items():
            seconds_to_result(browser, url, path)  # warms the server
            visits = [seconds_to_result(browser, url, path) for _ in range(repeats)]
            by_cache = zip(*visits, strict=True)
            rows.append([title, *(f"{median(s):.2f} ({max(s):.2f})" for s in by_cache)])
    print(markdown_table(["Page", "Empty browser cache (s)", "Scripts cached (s)"], rows))
    print(f"\nMedian (slowest) of {repeats} visits. {hardware_line()}.")


if __name__ == "__main__":
    main()
