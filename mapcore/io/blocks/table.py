"""A table as blocks of rows that all have the same columns and types."""

import os
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, zip_longest
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from mapcore import limits, progress, workers
from mapcore.errors import InputError, check_number
from mapcore.io.blocks.pieces import Piece, files_in, is_small, pieces
from mapcore.io.blocks.survey import Header, survey
from mapcore.io.tables import matching
from mapcore.io.tables.assemble import ColumnPlan, check_numbers_found, plan_columns
from mapcore.io.tables.columns.convert import Strays
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.read import read_table
from mapcore.io.tables.table import column_notes, count_gaps
from mapcore.schema import Schema

T = TypeVar("T")

BLOCK_MB = 16


@dataclass(frozen=True)
class Block:
    """Some rows: every column, those to learn from, and the number of rows before them."""

    frame: pd.DataFrame
    features: pd.DataFrame
    start: int = 0


class Blocks(ABC):
    """A table as `read_blocks` gives it. Each loop over it reads the table again.

    A loop gives each `Block` in turn: its ``frame`` of every column, its ``features``, and
    ``start``, the number of rows before it.

    Attributes
    ----------
    n_rows : int
        The number of rows in all the blocks.

    Examples
    --------
    >>> from mapcore import paths
    >>> blocks = read_blocks(paths.APP_ROOT / "sample_data/iris.csv")
    >>> blocks.n_rows, sum(blocks.map(lambda block: len(block.frame)))
    (150, 150)
    """

    n_rows: int

    def __iter__(self) -> Iterator[Block]:
        return self.map(lambda block: block)

    @abstractmethod
    def map(self, work: Callable[[Block], T], run: workers.Runner = workers.serial) -> Iterator[T]:
        """Apply a function to each block.

        Parameters
        ----------
        work : callable
            Takes a `Block`.
        run : callable, default=workers.serial
            Takes tasks and yields their results in order, perhaps from a cluster.

        Returns
        -------
        iterator
            The result for each block, in order.
        """

    @abstractmethod
    def notes(self, run: workers.Runner = workers.serial) -> list[str]:
        """Say what was detected or changed. Unless a loop has finished, this reads the table.

        From then on, a column of whole numbers with a gap in any block is floats in all.

        Parameters
        ----------
        run : callable, default=workers.serial
            Takes tasks and yields their results in order, perhaps from a cluster.

        Returns
        -------
        list of str
            Plain sentences.
        """


def read_blocks(
    path: str | os.PathLike[str],
    *,
    options: ReadOptions | None = None,
    schema: Schema | None = None,
    block_mb: float = BLOCK_MB,
) -> Blocks:
    """Read a table a block of rows at a time, so that it need not fit in memory.

    The table is read once to decide its columns' types, which all blocks then share.

    Parameters
    ----------
    path : str or path-like
        A file, or a folder of files with the same columns. Delimited text and Parquet are cut
        into blocks; a file in another format is a single block.
    options : ReadOptions, default=None
        Overrules what is detected, as in `read_table`.
    schema : Schema, default=None
        A fitted model's schema. The features are then the columns that the model takes.
    block_mb : float, default=16
        About how many megabytes are read at a time, from 0.01 to 1000.

    Returns
    -------
    Blocks
        An iterable of blocks, with the number of rows and the notes.

    Raises
    ------
    InputError
        If a file cannot be read, if the files' columns differ, or if one of ``schema`` is missing.

    See Also
    --------
    read_table : Read a whole table at once.

    Examples
    --------
    >>> from mapcore import MembershipMap, paths
    >>> model = MembershipMap()
    >>> for block in read_blocks(paths.APP_ROOT / "sample_data/iris.csv"):
    ...     model = model.partial_fit(block.features)
    >>> model.n_features_in_
    5
    """
    check_number("block_mb", block_mb, 0.01, 1000)
    root = Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)
    options, size = options or ReadOptions(), round(block_mb * 2**20)
    if not is_small(root, size):
        read = partial(_ManyBlocks, root, schema=schema, size=size)
        return matching.first_that_fits(schema, options, read) if schema else read(options)
    if schema:
        table, features = matching.read_for(schema, root, options)
    else:
        table = read_table(root, options=options)
        features = table.features
    return _OneBlock(Block(table.frame, features), table.notes)


@dataclass
class _Tally:
    """By column: its stray words, its missing cells, its type, and categories new to a model."""

    strays: dict[str, Strays] = field(default_factory=dict)
    gaps: Counter[str] = field(default_factory=Counter)
    dtypes: dict[str, Any] = field(default_factory=dict)
    unseen: Counter[tuple[str, str]] = field(default_factory=Counter)
    filled: set[str] = field(default_factory=set)
    """Among the columns with a set type, those that have a cell."""

    def add(self, later: "_Tally") -> None:
        for name, strays in later.strays.items():
            self.strays[name] = self.strays.get(name, Strays()) + strays
        for name, dtype in later.dtypes.items():
            self.dtypes[name] = _common(self.dtypes.get(name, dtype), dtype)
        self.filled |= later.filled
        self.gaps.update(later.gaps)
        self.unseen.update(later.unseen)
        for name, count in Counter(name for name, _ in self.unseen).items():
            limits.check_categories(name, count)


def _common(early: Any, late: Any) -> Any:
    """A type that holds both blocks' cells, as a gap turns whole numbers into floats."""
    if early == late:
        return early
    kinds = {getattr(dtype, "kind", "O") for dtype in (early, late)}
    plain = isinstance(early, np.dtype) and isinstance(late, np.dtype)
    alike = kinds <= set("iuf") or kinds == {"M"}
    return np.result_type(early, late) if plain and alike else "str"


class _OneBlock(Blocks):
    def __init__(self, block: Block, notes: list[str]) -> None:
        self._block, self._notes, self.n_rows = block, notes, len(block.frame)

    def map(self, work: Callable[[Block], T], run: workers.Runner = workers.serial) -> Iterator[T]:
        return run([partial(work, self._block)])

    def notes(self, run: workers.Runner = workers.serial) -> list[str]:
        return self._notes


class _ManyBlocks(Blocks):
    def __init__(self, root: Path, options: ReadOptions, schema: Schema | None, size: int) -> None:
        self._name, self._set_types = root.name or str(root), options.types or {}
        self._pieces = partial(pieces, root, files_in(root), options, size)
        raw, header, self._sizes = survey(self._name, self._pieces(), options)
        plan = plan_columns(self._name, raw, options)
        if schema:
            options = matching.fitted_options(schema, self._name, plan.columns, options)
            plan = plan_columns(self._name, raw, options)
        # A column with a set type stays text until its rule applies, whatever one piece looks like.
        rules = zip(plan.positions, plan.rules, strict=True)
        types = {raw.names[j]: r.type for j, r in rules if (r.type, r.decimal) != ("number", ".")}
        options = replace(options, types={**types, **(options.types or {})})
        self._reader = _Reader(plan, header, options, schema)
        self.n_rows = sum(self._sizes)
        self._tally: _Tally | None = None

    def map(self, work: Callable[[Block], T], run: workers.Runner = workers.serial) -> Iterator[T]:
        reader = replace(self._reader, dtypes=self._tally.dtypes if self._tally else None)
        results, tally = run(self._tasks(partial(reader.apply, work))), _Tally()
        for done, size in zip(accumulate(self._sizes), self._sizes, strict=True):
            if size:
                with progress.stage((done - size) / self.n_rows, done / self.n_rows):
                    result, found = next(results)
                tally.add(found)
                yield result
        next(results, None)  # closes the last file, and notices if it has grown
        check_numbers_found(self._set_types, tally.filled)
        self._tally = self._tally or tally

    def notes(self, run: workers.Runner = workers.serial) -> list[str]:
        if self._tally is None:
            for _ in self.map(_nothing, run):
                pass
        plan, schema, tally = self._reader.plan, self._reader.schema, self._tally or _Tally()
        return [
            *plan.notes,
            *(note for name, strays in tally.strays.items() for note in strays.notes(name)),
            *(matching.matching_notes(schema, plan.columns, tally.unseen) if schema else []),
            *column_notes(plan.columns, tally.gaps),
        ]

    def _tasks(self, apply: Callable[[Piece, range], T]) -> Iterator[Callable[[], T]]:
        start = 0
        for piece, size in zip_longest(self._pieces(), self._sizes):
            if piece is None or size is None:
                raise _changed(self._name)
            if size:
                yield partial(apply, piece, range(start, start + size))
            start += size


@dataclass(frozen=True)
class _Reader:
    """All that a worker needs to turn a piece into a block."""

    plan: ColumnPlan
    header: Header
    options: ReadOptions
    schema: Schema | None
    dtypes: dict[str, Any] | None = None

    def apply(self, work: Callable[[Block], T], piece: Piece, rows: range) -> tuple[T, _Tally]:
        raw = piece.raw(self.options)
        if raw is None or len(raw.columns[0]) != len(rows):
            raise _changed(piece.file)
        with progress.stage(0, 0):
            frame, strays = self.plan.convert(self.header.columns(piece.file, raw), rows.start + 1)
        frame = frame.astype(self.dtypes or {}).set_axis(pd.RangeIndex(rows.start, rows.stop))
        features = frame[[c.name for c in self.plan.columns if c.role == "feature"]]
        tally = _Tally(strays, count_gaps(features), frame.dtypes.to_dict())
        tally.filled = {c for c in self.options.types or {} if c in frame and frame[c].count()}
        if self.schema and self.schema.named:
            features = matching.model_columns(self.schema, frame)
            tally.unseen = matching.count_unseen(self.schema, features)
        return work(Block(frame, features, rows.start)), tally


def _nothing(block: Block) -> None:
    """Not a lambda, which could not be sent to another process."""


def _changed(name: str) -> InputError:
    return InputError(f"{name} changed while it was being read. Wait until it is complete.")
