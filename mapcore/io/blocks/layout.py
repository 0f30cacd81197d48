"""The columns of a table's first rows, which all later rows must match."""

from dataclasses import dataclass

import pyarrow as pa

from mapcore.errors import InputError, quoted
from mapcore.io.tables.raw import RawColumn, RawTable, unique_names

_ROW_LABELS = "index"


@dataclass(frozen=True)
class Layout:
    """The columns' names, the file that they come from, and those that other files may lack."""

    file: str
    names: tuple[str, ...]
    optional: frozenset[str]

    @classmethod
    def of(cls, file: str, raw: RawTable) -> "Layout":
        names = unique_names(raw.names)
        # pandas stores the row labels of a filtered frame, and not those of an unfiltered one.
        optional = {_ROW_LABELS} & set(raw.identifiers)
        columns = zip(names, raw.names, raw.columns, strict=True)
        optional |= {name for name, given, cells in columns if not given and _is_blank(cells)}
        return cls(file, tuple(names), frozenset(optional))

    def columns(self, file: str, raw: RawTable) -> list[RawColumn]:
        """The columns of later rows, matched by name."""
        later = Layout.of(file, raw)
        lacking, extra = self._beyond(later), later._beyond(self)
        if lacking or extra:
            fault = f"lacks {quoted(lacking)}" if lacking else f"also has {quoted(extra)}"
            raise InputError(self._mismatch(file, fault, [*lacking, *extra]))
        own = dict(zip(later.names, raw.columns, strict=True))
        blank = pa.chunked_array([pa.nulls(len(raw.columns[0]), pa.string())])
        return [own.get(name, blank) for name in self.names]

    def notes(self, raw: RawTable) -> list[str]:
        """On what `columns` leaves out."""
        if _ROW_LABELS in raw.identifiers and _ROW_LABELS not in self.names:
            return [f"The saved row labels were left out, since {self.file} has none."]
        return []

    def _beyond(self, other: "Layout") -> list[str]:
        harmless = self.optional.union(other.names)
        return [name for name in self.names if name not in harmless]

    def _mismatch(self, file: str, fault: str, names: list[str]) -> str:
        if file != self.file:
            return (
                f"{file} {fault}, unlike {self.file}. Give all files the same columns, or move "
                "the odd one out of the folder."
            )
        # Within a file, only the columns that lists or maps are spread over can differ.
        return (
            f"The lists or maps in '{min(names, key=len).rsplit('.', 1)[0]}' change shape partway "
            f"through {file}. Set that column's type to text."
        )


def _is_blank(cells: RawColumn) -> bool:
    return isinstance(cells, pa.ChunkedArray) and cells.null_count == len(cells)
