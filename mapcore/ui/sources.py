"""The page's heading and its data: a sample, or the visitor's upload, which every page shares."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Generic, TypeVar

import streamlit as st

from mapcore.errors import InputError, counted, quoted
from mapcore.io import Table, read_table
from mapcore.io.images import Photo, read_photo
from mapcore.io.samples import IMAGE_SAMPLES, TABLE_SAMPLES, Sample, load_photo, load_table
from mapcore.io.source import Source
from mapcore.ui import jobs
from mapcore.ui.text import literal, show_notes

T = TypeVar("T", Table, Photo)
Files = tuple[Source, ...]

_UPLOAD = "upload"


@dataclass(frozen=True)
class Loaded(Generic[T]):
    """A table or photograph. ``key`` stands for its whole content in job and widget keys."""

    data: T
    key: str
    sample: Sample | None = None
    files: Files = ()

    @property
    def is_sample(self) -> bool:
        return self.sample is not None


@dataclass
class _Shelf(Generic[T]):
    """A visitor's last good upload, any files yet to be read, and each page's choice."""

    upload: Loaded[T] | None = None
    arriving: Files = ()
    n_uploads: int = 0
    choices: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Medium(Generic[T]):
    noun: str
    formats: str
    samples: Mapping[str, Sample]
    load_sample: Callable[[str], T]
    read: Callable[[Files, Files], Loaded[T]]
    describe: Callable[[T], str]


def choose_table(title: str, purpose: str, default: str) -> Loaded[Table]:
    """Draw the page's heading and data picker, and return the table to work on."""
    return _choose(_TABLES, title, purpose, default)


def choose_photo(title: str, purpose: str, default: str) -> Loaded[Photo]:
    """Draw the page's heading and data picker, and return the photograph to work on."""
    return _choose(_PHOTOS, title, purpose, default)


def _choose(medium: _Medium[T], title: str, purpose: str, default: str) -> Loaded[T]:
    shelf: _Shelf[T] = st.session_state.setdefault(f"shelf-{medium.noun}", _Shelf())
    top = st.container(horizontal=True, vertical_alignment="bottom", key="source")
    top.title(title, anchor=False)
    summary = st.container(gap="xsmall")
    summary.markdown(purpose)
    with summary:
        _read_arrivals(medium, shelf)
    choice = shelf.choices.get(title, _UPLOAD if shelf.upload else default)
    with top:
        _picker(medium, shelf, title, choice)
    if jobs.is_running(f"read-{medium.noun}"):
        st.stop()

    if choice == _UPLOAD and shelf.upload:
        loaded, about = shelf.upload, f"{shelf.upload.data.name}: "
        about += medium.describe(loaded.data)
    else:
        sample = medium.samples[choice]
        loaded = Loaded(medium.load_sample(choice), f"sample-{choice}", sample)
        about = f"{sample.about} {sample.credit}"
    with summary:
        st.caption(literal(about))
        show_notes(loaded.data.notes, "reading the file")
    return loaded


def _picker(medium: _Medium[T], shelf: _Shelf[T], page: str, choice: str) -> None:
    titles = {_UPLOAD: shelf.upload.data.name} if shelf.upload else {}
    titles |= {key: f"Sample: {sample.title}" for key, sample in medium.samples.items()}
    # A new key after each upload empties the uploader, and shows the new file's name.
    picker = f"choice-{page}-{shelf.upload.key if shelf.upload else ''}"
    uploader = f"upload-{medium.noun}-{shelf.n_uploads}"

    def on_pick() -> None:
        shelf.choices[page], shelf.arriving = st.session_state[picker], ()
        jobs.forget(f"read-{medium.noun}")

    def on_upload() -> None:
        shelf.arriving = tuple(Source(f.name, f.getvalue()) for f in st.session_state[uploader])
        shelf.n_uploads += 1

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
        help=f"{medium.formats} It stays on the computer that runs mapcore.",
        width=170,
    )


def _read_arrivals(medium: _Medium[T], shelf: _Shelf[T]) -> None:
    """Replace the upload only once the new files have been read, so a bad file loses nothing."""
    if not shelf.arriving:
        return
    slot, files = f"read-{medium.noun}", shelf.arriving
    earlier = shelf.upload.files if shelf.upload else ()
    if read := jobs.run(slot, shelf.n_uploads, lambda: medium.read(files, earlier), "Reading"):
        shelf.upload, shelf.arriving = read, ()
        shelf.choices.clear()
        jobs.forget(slot)


def _digest(files: Files) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(f"{file.name}:{len(file.data)}".encode())
        digest.update(file.data)
    return digest.hexdigest()[:24]


def _only(files: Files, remedy: str) -> Source:
    if len(files) > 1:
        raise InputError(f"{quoted(file.name for file in files)} came together. {remedy}")
    return files[0]


def _read_table(files: Files, earlier: Files) -> Loaded[Table]:
    label_lists = tuple(file for file in files if file.name.lower().endswith(".xml"))
    # A label list that comes alone belongs to the ARFF before it.
    tables = tuple(file for file in files if file not in label_lists) or earlier[:1]
    if not tables:
        raise InputError(f"{files[0].name} only lists labels. Upload it together with its ARFF.")
    remedy = "Upload one table at a time; only an ARFF comes with a second file, its XML."
    table = _only(tables, remedy)
    label_list = _only(label_lists, remedy) if label_lists else None
    files = (table, *label_lists)
    return Loaded(read_table(table, label_file=label_list), _digest(files), files=files)


def _read_photo(files: Files, earlier: Files) -> Loaded[Photo]:
    return Loaded(read_photo(_only(files, "Upload one image at a time.")), _digest(files))


_TABLES = _Medium(
    "table",
    "CSV or ARFF (with its XML), up to 200 MB.",
    TABLE_SAMPLES,
    cache(load_table),
    _read_table,
    lambda table: f"{counted(len(table.frame), 'row')}, {counted(table.frame.shape[1], 'column')}.",
)
_PHOTOS = _Medium(
    "image",
    "PNG, JPEG and other common formats, up to 200 MB.",
    IMAGE_SAMPLES,
    cache(load_photo),
    _read_photo,
    lambda photo: f"{photo.pixels.shape[1]:,} × {photo.pixels.shape[0]:,} pixels.",
)
