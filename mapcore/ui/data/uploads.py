"""From uploaded files to a table or a photograph. Nothing here calls Streamlit."""

import hashlib
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from mapcore.datasets import samples
from mapcore.errors import InputError, quoted
from mapcore.io import ReadOptions, Table, read_table
from mapcore.io.images import Photo, read_photo
from mapcore.io.source import Source, open_source
from mapcore.ui.cache import shared

T = TypeVar("T", Table, Photo)


@dataclass(frozen=True)
class Request:
    """Files, and what the user has overruled in reading them."""

    files: tuple[Source, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)

    @property
    def digest(self) -> str:
        digest = hashlib.sha256(repr(self.options).encode())
        for file in self.files:
            digest.update(f"{file.name}:{len(file.data)}".encode())
            digest.update(file.data)
        return digest.hexdigest()[:24]


@dataclass(frozen=True)
class Loaded(Generic[T]):
    """A table or photograph. ``key`` stands for its whole content in job and widget keys."""

    data: T
    key: str
    request: Request = field(default_factory=Request)
    sample: samples.Sample | None = None

    @property
    def is_sample(self) -> bool:
        return self.sample is not None


@shared
def sample_table(key: str) -> Loaded[Table]:
    sample = samples.TABLE_SAMPLES[key]
    options = ReadOptions(roles=dict.fromkeys(sample.labels or (), "label"))
    request = Request((open_source(sample.path),), options)
    return Loaded(samples.load_table(key), f"sample-{key}", request, sample)


@shared
def sample_photo(key: str) -> Loaded[Photo]:
    return Loaded(samples.load_photo(key), f"sample-{key}", sample=samples.IMAGE_SAMPLES[key])


def uploaded_table(request: Request, earlier: Request) -> Loaded[Table]:
    label_lists = tuple(file for file in request.files if file.name.lower().endswith(".xml"))
    tables = tuple(file for file in request.files if file not in label_lists)
    options = request.options
    if not tables:  # a label list that comes alone belongs to the ARFF before it
        tables, options = earlier.files[:1], earlier.options
    if not tables:
        raise InputError(f"{label_lists[0].name} is not a table. Upload it together with its ARFF.")
    remedy = "Upload one table at a time; only an ARFF comes with a second file, its XML."
    file = _only(tables, remedy)
    label_list = _only(label_lists, remedy) if label_lists else None
    request = Request((file, *label_lists), options)
    return Loaded(read_table(file, label_file=label_list, options=options), request.digest, request)


def uploaded_photo(request: Request, earlier: Request) -> Loaded[Photo]:
    return Loaded(read_photo(_only(request.files, "Upload one image at a time.")), request.digest)


def _only(files: tuple[Source, ...], remedy: str) -> Source:
    if len(files) > 1:
        raise InputError(f"{quoted(file.name for file in files)} came together. {remedy}")
    return files[0]
