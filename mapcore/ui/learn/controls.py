"""Controls whose values live in the address, so that a pasted link shows the same picture."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from mapcore.ui import widgets

T = TypeVar("T")
Number = TypeVar("Number", int, float)

MOST_SEED = 9999


class Controls:
    """One lesson's settings panel. A bad value in the address falls back to the default."""

    def __init__(self, lesson: int, panel: widgets.Container) -> None:
        self.panel = panel
        self.address = {"lesson": str(lesson)}
        self._lesson = lesson
        # After a change of lesson, the address still holds the settings of the one before.
        fresh = st.session_state.get("learn-linked-lesson") == lesson
        self._linked = st.query_params.to_dict() if fresh else {}

    def slider(
        self,
        name: str,
        label: str,
        low: Number,
        high: Number,
        default: Number,
        step: Number,
        **more: Any,
    ) -> Number:
        key = self._start(name, default, lambda text: _number(text, type(default), low, high))
        value = self.panel.slider(label, low, high, step=step, **widgets.kept(key), **more)
        return self._note(name, value, default)

    def scale(self, name: str, label: str, stops: Sequence[float], default: float) -> float:
        """A slider whose stops are not evenly spaced."""
        key = self._start(name, default, lambda text: stops[stops.index(float(text))])
        value = self.panel.select_slider(
            label, stops, format_func="{:g}".format, **widgets.kept(key)
        )
        return self._note(name, value, default)

    def choice(self, name: str, label: str, titles: Mapping[str, str], **more: Any) -> str:
        """One of a few options, as buttons. The first is the default."""
        key = self._start_choice(name, titles)
        value = self.panel.segmented_control(
            label,
            list(titles),
            required=True,
            format_func=titles.__getitem__,
            **widgets.kept(key),
            **more,
        )
        return self._note(name, value or next(iter(titles)), next(iter(titles)))

    def menu(self, name: str, label: str, titles: Mapping[str, str], **more: Any) -> str:
        """One of many options. The first is the default."""
        with self.panel:
            value = widgets.menu(label, titles, self._start_choice(name, titles), **more)
        return self._note(name, value, next(iter(titles)))

    def toggle(self, name: str, label: str, default: bool, **more: Any) -> bool:
        key = self._start(name, default, {"True": True, "False": False}.__getitem__)
        return self._note(name, self.panel.toggle(label, **widgets.kept(key), **more), default)

    def seed(self) -> int:
        key = self._start("seed", 0, lambda text: _number(text, int, 0, MOST_SEED))
        line = self.panel.container(horizontal=True, vertical_alignment="center")
        line.caption("Random seed")
        value = line.number_input(
            "Random seed",
            0,
            MOST_SEED,
            label_visibility="collapsed",
            width=130,
            **widgets.kept(key),
        )
        self.address["seed"] = str(value)
        return value

    @contextmanager
    def side_by_side(self) -> Iterator[None]:
        """The controls made within share one line."""
        whole, self.panel = self.panel, self.panel.container(horizontal=True)
        yield
        self.panel = whole

    def linked(self, name: str, default: T, parse: Callable[[str], T]) -> T:
        """A value from the address for something that is no control here, such as a drawing.

        ``parse`` raises ValueError for a bad value. Write changes back to ``address``.
        """
        try:
            return parse(self._linked[name])
        except (KeyError, ValueError):
            return default

    def _start(self, name: str, default: T, parse: Callable[[str], T]) -> str:
        key = f"learn-{self._lesson}-{name}"
        if key not in st.session_state:
            st.session_state[key] = self.linked(name, default, parse)
        return key

    def _start_choice(self, name: str, titles: Mapping[str, str]) -> str:
        return self._start(name, next(iter(titles)), {key: key for key in titles}.__getitem__)

    def _note(self, name: str, value: T, default: T) -> T:
        if value != default:
            self.address[name] = f"{value:g}" if isinstance(value, float) else str(value)
        return value


def _number(text: str, kind: Callable[[str], Number], low: float, high: float) -> Number:
    number = kind(text)
    if not low <= number <= high:
        raise ValueError(text)
    return number
