"""The page's heading and its data: a sample, or the visitor's upload, which every page shares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Generic

import pandas as pd
import streamlit as st

from mapcore.datasets.samples import IMAGE_SAMPLES, TABLE_SAMPLES, Sample
from mapcore.io import ReadOptions, Table, export
from mapcore.io.images import Photo
from mapcore.io.source import Source
from mapcore.ui import jobs
from mapcore.ui.data import kept_files, reading_panel, uploads
from mapcore.ui.data.uploads import Loaded, Request, T
from mapcore.ui.server.release import release_upload
from mapcore.ui.text import guarded, literal, show_notes

_UPLOAD = "upload"


@dataclass
class _Shelf(Generic[T]):
    """A visitor's last good upload, any request yet to be read, and each page's choice."""

    upload: Loaded[T] | None = None
    arriving: Request | None = None
    n_requests: int = 0
    choices: dict[str, str] = field(default_factory=dict)

    def ask(self, request: Request) -> None:
        self.arriving = request
        self.n_requests += 1


@dataclass(frozen=True)
class _Medium(Generic[T]):
    """What differs between tables and photographs. The last two may ask for a reread."""

    noun: str
    formats: str
    samples: Mapping[str, Sample]
    load_sample: Callable[[str], Loaded[T]]
    read: Callable[[Request, Request], Loaded[T]]
    describe: Callable[[T], str]
    review: Callable[[Loaded[T]], Request | None]
    rescue: Callable[[Request, str], Request | None] | None = None

    @property
    def slot(self) -> str:
        return f"read-{self.noun}"


def choose_table(title: str, purpose: str, default: str) -> Loaded[Table]:
    """Draw the page's heading and data picker, and return the table to work on."""
    return _choose(_TABLES, title, purpose, default)


def choose_photo(title: str, purpose: str, default: str) -> Loaded[Photo]:
    """Draw the page's heading and data picker, and return the photograph to work on."""
    return _choose(_PHOTOS, title, purpose, default)


def offer_table(name: str, frame: pd.DataFrame, labels: Sequence[str] = ()) -> None:
    """Load a table as if the visitor had uploaded it."""
    options = ReadOptions(roles=dict.fromkeys(labels, "label"))
    _shelf(_TABLES).ask(Request((Source(f"{name}.csv", export.to_csv(frame)),), options))


def offer_sample_photo(title: str, key: str) -> None:
    """Have the page with this title open on a sample photograph."""
    _shelf(_PHOTOS).choices[title] = key


def _shelf(medium: _Medium[T]) -> _Shelf[T]:
    return st.session_state.setdefault(f"shelf-{medium.noun}", _Shelf())


def _choose(medium: _Medium[T], title: str, purpose: str, default: str) -> Loaded[T]:
    shelf = _shelf(medium)
    top = st.container(horizontal=True, vertical_alignment="bottom", key="source")
    top.title(title, anchor=False)
    summary = st.container(gap="xsmall")
    summary.markdown(purpose)
    with summary:
        _read_arrival(medium, shelf)
    choice = shelf.choices.get(title, _UPLOAD if shelf.upload else default)
    with top:
        _picker(medium, shelf, title, choice)
    if jobs.is_running(medium.slot):
        st.stop()

    loaded = shelf.upload if choice == _UPLOAD and shelf.upload else medium.load_sample(choice)
    with summary:
        if loaded.sample:
            st.caption(literal(f"{loaded.sample.about} {loaded.sample.credit}"))
        else:
            st.caption(literal(f"{loaded.data.name}: {medium.describe(loaded.data)}"))
        _offer_reread(shelf, partial(medium.review, loaded))
    return loaded


def _picker(medium: _Medium[T], shelf: _Shelf[T], page: str, choice: str) -> None:
    titles = {_UPLOAD: shelf.upload.data.name} if shelf.upload else {}
    titles |= {key: f"Sample: {sample.title}" for key, sample in medium.samples.items()}
    # A new key after each upload empties the uploader, and shows the new file's name.
    picker = f"choice-{page}-{shelf.upload.key if shelf.upload else ''}"
    uploader = f"upload-{medium.noun}-{shelf.n_requests}"

    def on_pick() -> None:
        shelf.choices[page], shelf.arriving = st.session_state[picker], None
        jobs.forget(medium.slot)

    def on_upload() -> None:
        if files := kept_files.take_files(uploader):
            shelf.ask(Request(files))

    st.session_state[picker] = choice
    st.selectbox(
        "Data",
        list(titles),
        format_func=titles.__getitem__,
        key=picker,
        on_change=on_pick,
        width=260,
    )
    st.file_uploader(
        f"Your own {medium.noun}",
        accept_multiple_files=True,
        key=uploader,
        on_change=on_upload,
        help=f"{medium.formats}, up to 200 MB. It stays on the computer that runs mapcore.",
        width=170,
    )


def _read_arrival(medium: _Medium[T], shelf: _Shelf[T]) -> None:
    """Replace the upload only once the new files have been read, so a bad file loses nothing."""
    if not shelf.arriving:
        return
    earlier = shelf.upload.request if shelf.upload else Request()
    work = partial(medium.read, shelf.arriving, earlier)
    if read := jobs.run(medium.slot, shelf.n_requests, work, "Reading"):
        if shelf.upload and shelf.upload.key != read.key:
            release_upload(shelf.upload.key)
        shelf.upload, shelf.arriving = read, None
        shelf.choices.clear()
        jobs.forget(medium.slot)
    elif medium.rescue and jobs.has_failed(medium.slot):
        _offer_reread(shelf, partial(medium.rescue, shelf.arriving, str(shelf.n_requests)))


def _offer_reread(shelf: _Shelf[T], panel: Callable[[], Request | None]) -> None:
    with guarded():
        if request := panel():
            shelf.ask(request)
            st.rerun()


_TABLES = _Medium(
    "table",
    "CSV, Excel, ODS, Parquet, JSON, MATLAB, or ARFF together with its XML",
    TABLE_SAMPLES,
    uploads.sample_table,
    uploads.uploaded_table,
    reading_panel.describe,
    reading_panel.review,
    reading_panel.rescue,
)
_PHOTOS = _Medium(
    "image",
    "PNG, JPEG, HEIC, WebP, TIFF, BMP or GIF",
    IMAGE_SAMPLES,
    uploads.sample_photo,
    uploads.uploaded_photo,
    lambda photo: f"{photo.pixels.shape[1]:,} × {photo.pixels.shape[0]:,} pixels.",
    lambda loaded: show_notes(loaded.data.notes, "reading the file"),
)
