"""What is known of the first table, and how to read a second one like it."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from mapcore import progress, workers
from mapcore.errors import InputError, quoted
from mapcore.io import ReadOptions, Table
from mapcore.io.blocks import Block, Blocks
from mapcore.membership import MembershipMap
from mapcore.membership.concepts import Concepts
from mapcore.membership.extraction import table_concepts
from mapcore.membership.summary.mergeable import Summary
from mapcore.quality.changes.tallies import Tally, added
from mapcore.schema import Schema

T = TypeVar("T")


@dataclass(frozen=True)
class Baseline:
    """The ``mapped`` columns' sub-concepts, and tallies of those set ``aside``.

    A map alone has no such tallies. One that was saved without its counts gives only the most
    that may have been missing, and ``exact`` is then False.
    """

    schema: Schema
    mapped: dict[str, Concepts]
    aside: dict[str, Tally] = field(default_factory=dict)
    from_map: bool = False
    exact: bool = True

    @classmethod
    def of_table(cls, table: Table, model: MembershipMap | None = None) -> "Baseline":
        """``model``, if given, was fitted on this table."""
        if model is None:
            features = table.with_labels(None).features if table.label_columns else table.features
            return cls._of_summary(*_summarised(Block(table.frame, features)))
        mapped = dict(zip(model.schema_.names, model.concepts_, strict=True))
        return cls(model.schema_, mapped, _aside(table.frame, mapped))

    @classmethod
    def of_blocks(cls, blocks: Blocks, run: workers.Runner = workers.serial) -> "Baseline":
        parts = blocks.map(_summarised, run)
        summary, aside = next(parts)
        for later, more in parts:
            summary, aside = summary and later and summary.merged(later), added(aside, more)
        return cls._of_summary(summary, aside)

    @classmethod
    def of_map(cls, model: MembershipMap) -> "Baseline":
        concepts, known = model.concepts_, model.reference_scores_.known
        exact = all(column.n_rows for column in concepts)
        if not exact:
            most = min(round((1 - known).sum() * len(concepts)), int(np.sum(known < 1)))
            concepts = [replace(c, n_rows=len(known), n_missing=most) for c in concepts]
        mapped = dict(zip(model.schema_.names, concepts, strict=True))
        return cls(model.schema_, mapped, from_map=True, exact=exact)

    @classmethod
    def _of_summary(cls, summary: Summary | None, aside: dict[str, Tally]) -> "Baseline":
        if summary is None:
            return cls(Schema((), named=True), {}, aside)
        mapped = dict(zip(summary.schema.names, table_concepts(summary), strict=True))
        return cls(summary.schema, mapped, aside)

    @property
    def reading(self) -> ReadOptions:
        return ReadOptions(**self.schema.reading or {})

    def tally(self, frame: pd.DataFrame) -> dict[str, Tally]:
        """Count every column of a second table, or of one of its blocks."""
        names = list(map(str, frame.columns))
        if not self.schema.named and len(names) == len(self.mapped):
            names = list(self.mapped)
        return {
            name: Tally.of(frame.iloc[:, j], self.mapped.get(name))
            for j, name in progress.track(list(enumerate(names)))
        }

    def tally_blocks(
        self, blocks: Blocks, run: workers.Runner = workers.serial
    ) -> dict[str, Tally]:
        parts = blocks.map(partial(_tally_block, self), run)
        total = next(parts)
        for part in parts:
            total = added(total, part)
        return total


def read_alike(
    schema: Schema, read: Callable[[Schema | None], T], columns: Callable[[T], Collection[str]]
) -> T:
    """Read a table for a model, though it may lack some of the columns or have retyped them."""
    try:
        return read(schema)
    except InputError:
        plain = read(None)
        present = set(columns(plain))
        if not (shared := tuple(c for c in schema.columns if c.name in present)):
            raise InputError(
                f"The tables have no column to compare. The first has {quoted(schema.names)}, and "
                f"the second {quoted(columns(plain))}. Give the same columns the same names."
            ) from None
    with suppress(InputError):
        return read(replace(schema, columns=shared))
    return plain


def _summarised(block: Block) -> tuple[Summary | None, dict[str, Tally]]:
    summary = Summary.of(block.features, block.start) if block.features.shape[1] else None
    return summary, _aside(block.frame, block.features.columns)


def _aside(frame: pd.DataFrame, mapped: Collection[str]) -> dict[str, Tally]:
    return {name: Tally.of(frame[name], None) for name in frame.columns if name not in mapped}


def _tally_block(baseline: Baseline, block: Block) -> dict[str, Tally]:
    with progress.stage(0, 0):
        return baseline.tally(block.frame)
