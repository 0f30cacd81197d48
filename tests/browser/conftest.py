"""One real server and one Chromium for all browser tests; each test is a new visitor."""

import os

import pytest
from playwright.sync_api import expect

from tests.browser.driver import NO_CHROMIUM, find_chromium, launch_chromium, serve, visit

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        # A skip in CI would pass with the pages untested.
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(NO_CHROMIUM)
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def server_url():
    with serve() as url:
        yield url


@pytest.fixture
def app(browser, server_url):
    with visit(browser, server_url) as visitor:
        yield visitor
        visitor.check()
