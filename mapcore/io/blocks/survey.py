"""A first look at every piece, so that types rest on the whole table and not on its first rows."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from mapcore import progress
from mapcore.errors import InputError, counted, quoted
from mapcore.io.blocks.pieces import Piece
from mapcore.io.tables.columns.codes import odd_digits
from mapcore.io.tables.columns.convert import arrow_text
from mapcore.io.tables.columns.marks import count_numbers, shown_mark
from mapcore.io.tables.columns.sampling import SAMPLE_CELLS, sample_cells
from mapcore.io.tables.columns.values import is_parsed
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.raw import RawColumn, RawTable, no_rows, unique_names

_ROW_LABELS = "index"

_MARK_ROWS = 200
_RUN_CELLS = 20


@dataclass(frozen=True)
class Header:
    """The columns' names, the file that they come from, and those that other files may lack."""

    file: str
    names: tuple[str, ...]
    optional: frozenset[str]

    @classmethod
    def of(cls, file: str, raw: RawTable) -> "Header":
        names = unique_names(raw.names)
        # pandas stores the row labels of a filtered frame, and not those of an unfiltered one.
        optional = {_ROW_LABELS} & set(raw.identifiers)
        columns = zip(names, raw.names, raw.columns, strict=True)
        optional |= {name for name, given, cells in columns if not given and _is_blank(cells)}
        return cls(file, tuple(names), frozenset(optional))

    def columns(self, file: str, raw: RawTable) -> list[RawColumn]:
        """The columns of later rows, matched by name."""
        later = Header.of(file, raw)
        lacking, extra = self._beyond(later), later._beyond(self)
        if (lacking or extra) and file != self.file:
            fault = f"lacks {quoted(lacking)}" if lacking else f"also has {quoted(extra)}"
            raise InputError(
                f"{file} {fault}, unlike {self.file}. Give all files the same columns, or move "
                "the odd one out of the folder."
            )
        if odd := lacking + extra:  # Within a file, only columns spread from lists can differ.
            raise InputError(
                f"The lists or maps in '{min(odd, key=len).rsplit('.', 1)[0]}' change shape "
                f"partway through {file}. Set that column's type to text."
            )
        own = dict(zip(later.names, raw.columns, strict=True))
        blank = pa.chunked_array([pa.nulls(len(raw.columns[0]), pa.string())])
        return [own.get(name, blank) for name in self.names]

    def notes(self, raw: RawTable) -> list[str]:
        """On what `columns` leaves out."""
        if _ROW_LABELS in raw.identifiers and _ROW_LABELS not in self.names:
            return [f"The saved row labels were left out, since {self.file} has none."]
        return []

    def _beyond(self, other: "Header") -> list[str]:
        harmless = self.optional.union(other.names)
        return [name for name in self.names if name not in harmless]


def _is_blank(cells: RawColumn) -> bool:
    return isinstance(cells, pa.ChunkedArray) and cells.null_count == len(cells)


def survey(
    name: str, pieces: Iterable[Piece], options: ReadOptions
) -> tuple[RawTable, Header, list[int]]:
    """A sample of each column's filled cells, the header, and the number of rows in each piece.

    Parsing every piece also finds a bad one before any result is written.
    """
    first, header, notes, marks = None, None, _Notes(), _Marks()
    sizes: list[int] = []
    encodings: dict[str, str | None] = {}
    samples: list[_CellSample] = []
    for piece in pieces:
        progress.report(piece.done)
        raw = piece.raw(options)
        if raw is not None:
            if header is None:
                first, header = replace(raw, columns=[]), Header.of(piece.file, raw)
                samples = [_CellSample() for _ in raw.names]
            columns = header.columns(piece.file, raw)
            for sample, column in zip(samples, columns, strict=True):
                sample.add(column)
            if encodings.get(piece.file, "utf-8") == "utf-8":  # A code page may show only later.
                encodings[piece.file] = raw.detected.encoding
            file = "" if piece.file == name else piece.file
            if file:
                marks.check(file, dict(zip(header.names, columns, strict=True)), options)
            notes.add([*raw.notes, *header.notes(raw)], file)
        sizes.append(0 if raw is None else len(raw.columns[0]))
    if first is None or header is None:
        raise no_rows(name)
    columns = [sample.cells() for sample in samples]
    shared = set(encodings.values())
    detected = replace(first.detected, encoding=shared.pop() if len(shared) == 1 else None)
    return replace(first, columns=columns, detected=detected, notes=notes.merged()), header, sizes


class _Marks:
    """Each column's decimal mark. One rule reads all files, and would misread another mark."""

    def __init__(self) -> None:
        self._file = ""
        self._shown: dict[str, tuple[str, str]] = {}

    def check(self, file: str, columns: dict[str, RawColumn], options: ReadOptions) -> None:
        if file == self._file:
            return
        self._file = file
        for name, cells in columns.items():
            if name not in (options.types or {}) and (mark := _mark_of(cells)):
                usual, source = self._shown.setdefault(name, (mark, file))
                if mark != usual:
                    comma, point = (file, source) if mark == "," else (source, file)
                    raise InputError(
                        f"'{name}' has decimal commas in {comma} and decimal points in {point}. "
                        "Save all files with the same mark."
                    )


def _mark_of(cells: RawColumn) -> str | None:
    if isinstance(cells, pd.Series) or is_parsed(cells):
        return None if isinstance(cells, pd.Series) and cells.dtype.kind != "f" else "."
    return shown_mark(count_numbers(sample_cells(cells[:_MARK_ROWS])))


class _CellSample:
    """A bottom-k sample of the filled cells: those with the lowest random keys, in their order.

    Neighbours share a key, so that the sample shows whether numbers count up.
    """

    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)
        self._cells: RawColumn | None = None
        self._keys = np.empty(0)
        self._odd = pa.chunked_array([], pa.string())

    def add(self, column: RawColumn) -> None:
        filled = column.dropna() if isinstance(column, pd.Series) else column.drop_null()
        if not len(filled) and self._cells is not None:
            return
        if not (len(self._odd) or isinstance(filled, pd.Series) or is_parsed(filled)):
            # A single overlong number makes a column codes, so chance must not hide it.
            self._odd = _taken(odd := odd_digits(filled), np.arange(min(len(odd), 1)))
        keys = self._rng.random(len(filled) // _RUN_CELLS + 1).repeat(_RUN_CELLS)[: len(filled)]
        drawn = _lowest(keys)
        cells, keys = _taken(filled, drawn), np.append(self._keys, keys[drawn])
        if self._cells is not None and len(self._cells):
            cells = _joined(self._cells, cells)
        kept = _lowest(keys)
        self._cells, self._keys = _taken(cells, kept), keys[kept]

    def cells(self) -> RawColumn:
        assert self._cells is not None
        if not len(self._odd) or len(odd_digits(arrow_text(self._cells))):
            return self._cells
        return _joined(self._odd, self._cells)


class _Notes:
    """The pieces' notes, with those that differ only in their numbers said once."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}
        self._times = Counter[str]()

    def add(self, notes: Iterable[str], file: str) -> None:
        for note in notes:
            kind = re.sub(r"[\d,]+|s\b|'.*'", "", note)
            said = f"{file}: {note}" if file else note
            # A note that counts nothing is about the whole file already.
            if self._first.get(kind) != said or re.search(r"\d", note):
                self._times[kind] += 1
            self._first.setdefault(kind, said)

    def merged(self) -> tuple[str, ...]:
        return tuple(
            f"{note} Likewise in {counted(more, 'later block')}."
            if (more := self._times[kind] - 1)
            else note
            for kind, note in self._first.items()
        )


def _lowest(keys: np.ndarray) -> np.ndarray:
    room = SAMPLE_CELLS - 1  # One place stays free for an odd cell.
    return np.sort(np.argpartition(keys, room)[:room]) if len(keys) > room else np.arange(len(keys))


def _taken(column: RawColumn, positions: np.ndarray) -> RawColumn:
    if isinstance(column, pd.Series):
        return column.iloc[positions].reset_index(drop=True)
    return column.take(pa.array(positions, pa.int64()))


def _joined(early: RawColumn, late: RawColumn) -> RawColumn:
    """One column of both: typed if both have the same type, and otherwise text."""
    if isinstance(early, pd.Series) and isinstance(late, pd.Series) and early.dtype == late.dtype:
        return pd.concat([early, late], ignore_index=True)
    if not (is_parsed(early) and is_parsed(late)):
        early, late = arrow_text(early), arrow_text(late)
    return pa.chunked_array([*early.chunks, *late.chunks], early.type)
