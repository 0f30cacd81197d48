"""Several visitors on one real server, as the clients of the classroom benchmark."""

import asyncio
import io
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from harness.driver import TIMEOUT_S, serve
from harness.websocket_client import open_tab

NOTHING = {"files": [], "raw_files": 0, "jobs": 0}


@pytest.fixture(scope="module")
def url():
    script = Path(__file__).with_name("watched_app.py")
    command = [sys.executable, "-m", "streamlit", "run", str(script)]
    with serve([*command, "--server.disconnectedSessionTTL", "4", "--server.port"]) as address:
        yield address


def run_apart(coroutine):
    """In a thread, since Playwright keeps an event loop running in this one for the session."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, coroutine).result()


def wait_until_held(url, expected):
    deadline = time.monotonic() + TIMEOUT_S / 3
    while True:
        with build_opener(ProxyHandler({})).open(f"{url}/held") as response:
            held = json.load(response)
        if held == expected or time.monotonic() > deadline:
            assert held == expected
            return
        time.sleep(0.2)


def table(owner, n_rows=60):
    values = np.random.default_rng(0).normal(size=(n_rows, 3))
    frame = pd.DataFrame(values).add_prefix(f"{owner}secret")
    labels = {f"{owner}secretlabel{j}": (values[:, j] > 0).astype(int) for j in range(2)}
    return frame.assign(**labels).to_csv(index=False).encode()


def photo(seed):
    pixels = np.random.default_rng(seed).integers(0, 256, (40, 40, 3), np.uint8)
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


async def show(tab, page, name=None, data=None):
    """Everything that the page sends, as bytes."""
    await tab.go(page)
    if name:
        await tab.upload(name, data)
    await tab.watch()
    assert not tab.errors
    return b"".join(element.SerializeToString() for _, element in tab.elements)


def test_visitors_see_only_their_own_data_even_under_one_file_name(url):
    async def check():
        async with open_tab(url) as ann, open_tab(url) as bob, open_tab(url) as guest:
            owners = {"ann": ann, "bob": bob}
            await asyncio.gather(
                *(show(tab, "explore", "private.csv", table(name)) for name, tab in owners.items())
            )
            for page in ("explore", "classify"):
                pages = await asyncio.gather(*(show(tab, page) for tab in (ann, bob, guest)))
                seen = [[name for name in owners if f"{name}secret".encode() in p] for p in pages]
                assert seen == [["ann"], ["bob"], []]
                assert b"private" not in pages[2]

            await show(ann, "segment", "private.png", photo(1))
            await show(bob, "segment", "private.png", photo(2))
            assert b"private" not in await show(guest, "segment")
            assert len({tab.all("imgs")[0].imgs[0].url for tab in (ann, bob, guest)}) == 3

    run_apart(check())


def test_a_new_upload_releases_the_last_and_a_closed_tab_releases_all(url):
    async def check():
        async with open_tab(url) as tab:
            await show(tab, "explore", "private-1.csv", table("one"))
            await show(tab, "explore", "private-2.csv", table("two", 4000))
            wait_until_held(url, NOTHING | {"files": ["private-2.csv"]})
            await tab.go("classify")
            await tab.choose("Test on", "Half")
            await tab.type_number("Repeats", 20)
            assert tab.is_busy

    run_apart(check())
    wait_until_held(url, NOTHING)
