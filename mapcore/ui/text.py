"""Messages, and users' text made safe for the places where Streamlit renders Markdown."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from mapcore.errors import InputError, counted

_log = logging.getLogger("mapcore")
_JOINER = "\N{WORD JOINER}"
_AUTOMATIC = re.compile(r":(?=\S)|(?<=www)(?=\.)|@|-(?=[->])|[<>~](?=[-=])", re.IGNORECASE)


def literal(text: object) -> str:
    """Text that shows as written in a label, caption, alert, heading or option."""
    # Links, emoji and arrows are recognised after escapes are undone, so break them up unseen.
    broken = _AUTOMATIC.sub(lambda match: match[0] + _JOINER, " ".join(str(text).split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", broken)


def explain(error: Exception) -> str:
    """A sentence for the user. The traceback of an unexpected error goes to the server's log."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "This needs more memory than the machine has. Try fewer rows, columns or pixels."
    _log.error("Unexpected error", exc_info=error)
    return (
        "Something went wrong inside mapcore. Your data is still loaded; try other settings. "
        "The terminal that runs mapcore has the details for a bug report."
    )


def show_error(message: str) -> None:
    st.error(literal(message), icon=":material/error:")


def show_notes(notes: Sequence[str], about: str) -> None:
    """Fold ``notes`` away under a line such as "3 notes on reading the file"."""
    if notes:
        label = f"{counted(len(notes), 'note')} on {about}"
        with st.expander(label, icon=":material/info:", type="compact"):
            note_list(notes)


def note_list(notes: Sequence[str]) -> None:
    if notes:
        st.markdown("\n".join(f"- {literal(note)}" for note in notes))


@contextmanager
def guarded() -> Iterator[None]:
    """Turn an error into a message where it happens, and let the rest of the page draw."""
    try:
        yield
    except Exception as error:
        show_error(explain(error))
