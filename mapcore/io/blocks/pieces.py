"""A file, or a folder of them, as pieces that any process can turn into raw columns."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, cast
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from mapcore.errors import InputError
from mapcore.io.blocks.cutting import cut_text
from mapcore.io.source import is_system_file, open_source, reading
from mapcore.io.tables.formats import GZIP, HEAD_BYTES, kind_of, read_raw
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.raw import NoRows, RawTable
from mapcore.io.tables.readers.guards import damaged, decoding
from mapcore.io.tables.readers.parquet import batches, from_arrow, open_parquet

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_CELL_BYTES = 8


@dataclass(frozen=True)
class Piece:
    """Some rows of a file, not yet parsed. ``done`` is the share of the file up to their end.

    ``keys`` are the columns that the file's folders give, such as ``year=2024``.
    """

    file: str
    parse: Callable[[ReadOptions], RawTable]
    done: float = 1.0
    keys: tuple[tuple[str, str | None], ...] = ()

    def raw(self, options: ReadOptions) -> RawTable | None:
        """The columns, or None if the piece has no rows."""
        try:
            raw = self.parse(options)
        except NoRows:
            return None
        keys = {name: value for name, value in self.keys if name not in raw.names}
        n_rows = len(raw.columns[0])
        added = [
            pa.chunked_array([pa.repeat(pa.scalar(v, pa.string()), n_rows)]) for v in keys.values()
        ]
        return replace(raw, names=[*raw.names, *keys], columns=[*raw.columns, *added])


def files_in(path: Path) -> list[Path]:
    """The file itself, or those below a folder by name, less hidden ones and marker files."""
    with reading(path):
        if not path.is_dir():
            path.stat()
            return [path]
    if not (found := list(_files_below(path))):
        raise InputError(f"{path} has no files. Give a folder of CSV or Parquet files.")
    return found


def _files_below(folder: Path) -> Iterator[Path]:
    """Not `rglob`, which passes over linked or unreadable folders and broken links in silence."""
    with reading(folder):
        entries = sorted(folder.iterdir())
    for path in entries:
        # Spark, Hive and Arrow all keep names that start with "_" for what is not data.
        if is_system_file(path.name) or path.name.startswith("_"):
            continue
        with reading(path):
            size = path.stat().st_size
        if path.is_dir():
            yield from _files_below(path)
        elif size:
            yield path


def is_small(path: Path, size: int) -> bool:
    """Whether it is one file that may as well be read whole, or that can only be read so."""
    with reading(path):
        if path.is_dir():
            return False
        with _opened(path) as stream, decoding(path.name, "a packed file"):
            kind = _kind(path)
            if kind == "parquet":
                return _parquet_bytes(path) <= size
            return kind == "other" or len(stream.read(size + 1)) <= size


def pieces(root: Path, files: list[Path], options: ReadOptions, size: int) -> Iterator[Piece]:
    """Each file in pieces of about ``size`` bytes. ``done`` counts over all the files."""
    with reading(root):
        lengths = [file.stat().st_size for file in files]
    before, total = 0, sum(lengths)
    for file, length in zip(files, lengths, strict=True):
        inside = Path(file.name) if file == root else file.relative_to(root)
        pairs = [part.split("=", 1) for part in inside.parent.parts if "=" in part]
        keys = tuple((key, None if text == _NO_VALUE else unquote(text)) for key, text in pairs)
        with reading(file):
            for piece in _pieces_of(file, inside.as_posix(), options, size):
                yield replace(piece, done=(before + piece.done * length) / total, keys=keys)
        before += length


def _pieces_of(path: Path, name: str, options: ReadOptions, size: int) -> Iterator[Piece]:
    try:
        kind = _kind(path)
        if kind == "other":
            yield Piece(name, partial(read_raw, replace(open_source(path), name=name)))
        elif kind == "parquet":
            yield from _parquet_pieces(path, name, size)
        else:
            with _opened(path) as stream:
                stored = stream.fileobj if isinstance(stream, gzip.GzipFile) else stream
                for parse in cut_text(name, stream, options, size):
                    yield Piece(name, parse, stored.tell() / path.stat().st_size)
    except NoRows:
        return
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise damaged(name, "a packed file") from error


def _parquet_pieces(path: Path, name: str, size: int) -> Iterator[Piece]:
    # Unbuffered, a row group would be loaded whole, and some files are one group.
    with (
        decoding(name, "a Parquet file"),
        open_parquet(path, pre_buffer=False, buffer_size=2**16) as file,
    ):
        n_rows, done = file.metadata.num_rows, 0
        step = max(size * n_rows // max(_parquet_bytes(path), 1), 1)
        for batch in batches(file, step):
            done += len(batch)
            yield Piece(name, partial(from_arrow, name, pa.table(batch)), done / n_rows)


def _parquet_bytes(path: Path) -> int:
    """About what the rows take in memory, which repeated values hide from the stored size."""
    with decoding(path.name, "a Parquet file"):
        footer = pq.read_metadata(path)
        stored = sum(footer.row_group(i).total_byte_size for i in range(footer.num_row_groups))
    return max(stored, footer.num_rows * footer.num_columns * _CELL_BYTES)


def _kind(path: Path) -> str:
    with _opened(path) as stream:
        kind = kind_of(stream.read(HEAD_BYTES))
        return "other" if kind == "parquet" and isinstance(stream, gzip.GzipFile) else kind


def _opened(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        packed = file.read(len(GZIP)) == GZIP
    return cast(IO[bytes], gzip.open(path)) if packed else path.open("rb")
