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
from mapcore.io.tables.column_types import odd_digits
from mapcore.io.tables.convert import as_text
from mapcore.io.tables.dialect import no_rows
from mapcore.io.tables.numbers import is_parsed
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.raw import RawColumn, RawTable, unique_names
from mapcore.io.tables.sampling import SAMPLE_CELLS


@dataclass(frozen=True)
class Survey:
    """A sample of each column's filled cells, and the number of rows in each piece."""

    sample: RawTable
    sizes: tuple[int, ...]


def survey(name: str, pieces: Iterable[Piece], options: ReadOptions) -> Survey:
    """Parse every piece, which also finds a bad one before any result is written."""
    first, notes = None, _Notes()
    sizes: list[int] = []
    samples: list[_CellSample] = []
    for piece in pieces:
        progress.report(piece.done)
        raw = piece.raw(options)
        if raw is not None:
            if first is None:
                first, samples = replace(raw, columns=[]), [_CellSample() for _ in raw.names]
            for sample, column in zip(samples, in_order(piece, raw, first.names), strict=True):
                sample.add(column)
            notes.add(raw.notes, "" if piece.file == name else piece.file)
        sizes.append(0 if raw is None else len(raw.columns[0]))
    if first is None:
        raise no_rows(name)
    columns = [sample.cells() for sample in samples]
    return Survey(replace(first, columns=columns, notes=notes.merged()), tuple(sizes))


def in_order(piece: Piece, raw: RawTable, names: list[str]) -> list[RawColumn]:
    """The piece's columns, matched by name to those of the table's first file."""
    own, wanted = dict(zip(unique_names(raw.names), raw.columns, strict=True)), unique_names(names)
    lacking, extra = [n for n in wanted if n not in own], [n for n in own if n not in set(wanted)]
    if lacking or extra:
        fault = f"lacks {quoted(lacking)}" if lacking else f"also has {quoted(extra)}"
        raise InputError(
            f"{piece.file} {fault}, unlike the rows before it. Give all files the same columns, "
            "or move this one out of the folder."
        )
    return [own[name] for name in wanted]


class _CellSample:
    """Filled cells drawn evenly from all that were added, in their order."""

    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)
        self._cells: RawColumn | None = None
        self._tickets = np.empty(0)
        self._odd = pa.chunked_array([], pa.string())

    def add(self, column: RawColumn) -> None:
        filled = column.dropna() if isinstance(column, pd.Series) else column.drop_null()
        if not len(filled) and self._cells is not None:
            return
        if not (len(self._odd) or isinstance(filled, pd.Series) or is_parsed(filled)):
            # A single overlong number makes a column codes, so chance must not hide it.
            self._odd = _taken(odd := odd_digits(filled), np.arange(min(len(odd), 1)))
        tickets = self._rng.random(len(filled))
        drawn = _lowest(tickets)
        cells, tickets = _taken(filled, drawn), np.append(self._tickets, tickets[drawn])
        if self._cells is not None and len(self._cells):
            cells = _joined(self._cells, cells)
        kept = _lowest(tickets)
        self._cells, self._tickets = _taken(cells, kept), tickets[kept]

    def cells(self) -> RawColumn:
        assert self._cells is not None
        if not len(self._odd) or len(odd_digits(as_text(self._cells))):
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
            self._first.setdefault(kind, f"{file}: {note}" if file else note)
            self._times[kind] += 1

    def merged(self) -> tuple[str, ...]:
        return tuple(
            f"{note} Likewise in {counted(more, 'later block')}."
            if (more := self._times[kind] - 1)
            else note
            for kind, note in self._first.items()
        )


def _lowest(tickets: np.ndarray) -> np.ndarray:
    room = SAMPLE_CELLS - 1  # One place stays free for an odd cell.
    return (
        np.sort(np.argpartition(tickets, room)[:room])
        if len(tickets) > room
        else np.arange(len(tickets))
    )


def _taken(column: RawColumn, positions: np.ndarray) -> RawColumn:
    if isinstance(column, pd.Series):
        return column.iloc[positions].reset_index(drop=True)
    return column.take(pa.array(positions, pa.int64()))


def _joined(early: RawColumn, late: RawColumn) -> RawColumn:
    """One column of both: typed if both have the same type, and otherwise text."""
    if isinstance(early, pd.Series) and isinstance(late, pd.Series) and early.dtype == late.dtype:
        return pd.concat([early, late], ignore_index=True)
    if not (is_parsed(early) and is_parsed(late)):
        early, late = as_text(early), as_text(late)
    return pa.chunked_array([*early.chunks, *late.chunks], early.type)
