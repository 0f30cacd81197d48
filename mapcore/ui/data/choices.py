"""What a visitor has chosen about a table's rows and columns. It follows them through a reread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import streamlit as st

from mapcore.errors import quoted
from mapcore.ui.data.correspondence import Correspondence

MOST_TABLES_REMEMBERED = 24


class Choice(Protocol):
    def follow(self, moved: Correspondence) -> list[str]:
        """Move to the new rows and columns, and name what could not be kept."""


C = TypeVar("C", bound=Choice)


@dataclass
class ColumnChoice:
    """Columns picked under the control called ``label``, each perhaps with a value.

    ``picked`` is None until the visitor picks. ``label`` is empty for one that is not shown.
    """

    label: str
    picked: dict[str, Any] | None = None

    def follow(self, moved: Correspondence) -> list[str]:
        if not self.picked:
            return []
        kept, gone = moved.move_columns(self.picked)
        self.picked = kept or None
        note = f"{quoted(gone)} under '{self.label}': this reading has no such column."
        return [note] if gone and self.label else []


def of(data_key: str, name: str, new: Callable[[], C]) -> C:
    """The visitor's choice of this name for the table of this key."""
    known = _known()
    choices = known[data_key] = known.pop(data_key, {})
    if len(known) > MOST_TABLES_REMEMBERED:
        del known[next(iter(known))]
    if name not in choices:
        choices[name] = new()
    return choices[name]


def carry(old_key: str, new_key: str, moved: Correspondence) -> list[str]:
    """Hand every page's choices to the new reading. Returns what could not be kept."""
    choices = _known()[new_key] = _known().pop(old_key, {})
    return [note for choice in choices.values() for note in choice.follow(moved)]


def of_columns(data_key: str, label: str) -> ColumnChoice:
    return of(data_key, label, lambda: ColumnChoice(label))


def pick_columns(
    data_key: str, label: str, names: Sequence[str], default: Sequence[str] = (), **more: Any
) -> list[str]:
    """A multiselect of columns, whose choice outlasts a page switch and a reread."""
    choice, key = of_columns(data_key, label), f"columns-{label}-{data_key}"

    def keep() -> None:
        choice.picked = {name: (choice.picked or {}).get(name) for name in st.session_state[key]}

    offered, wanted = set(names), default if choice.picked is None else choice.picked
    st.session_state[key] = [name for name in wanted if name in offered]
    return st.multiselect(label, names, key=key, on_change=keep, **more)


def _known() -> dict[str, dict[str, Any]]:
    return st.session_state.setdefault("choices", {})
