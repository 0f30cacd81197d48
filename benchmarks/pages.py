"""Time in the browser from opening each page to its result being drawn, on a warm server.

Every visit is a new session with an empty browser cache, so it includes loading Streamlit's
front end. Pages open on their default samples, so this benchmark needs no data folder.
"""

import argparse
from statistics import median

from playwright.sync_api import Browser

from benchmarks.report import hardware_line, markdown_table
from tests.browser.driver import launch_chromium, serve, visit

PAGES = {"Home": "/", "Explore": "/explore", "Segment": "/segment", "Classify": "/classify"}

_RESULT_IS_DRAWN = """() => {
    const main = document.querySelector('[data-testid=stMain]');
    return main && (main.querySelector('.js-plotly-plot .main-svg')
        || [...main.querySelectorAll('img')].some(image => image.complete && image.naturalWidth));
}"""


def seconds_to_result(browser: Browser, url: str, path: str) -> float:
    """Seconds until a chart or an image is drawn and the page has nothing left to do."""
    with visit(browser, url) as app:
        app.page.goto(url + path, wait_until="commit")
        app.page.wait_for_function(_RESULT_IS_DRAWN)
        return app.settle()


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="warm visits to each page")
    repeats = parser.parse_args().repeats

    rows = []
    with serve() as url, launch_chromium() as browser:
        for title, path in PAGES.items():
            first, *warm = (seconds_to_result(browser, url, path) for _ in range(1 + repeats))
            rows.append([title, *(f"{time:.2f}" for time in (median(warm), max(warm), first))])
    print(
        markdown_table(["Page", "Warm, median (s)", "Warm, slowest (s)", "First visit (s)"], rows)
    )
    print(f"\n{repeats} warm visits each. {hardware_line()}.")


if __name__ == "__main__":
    main()
