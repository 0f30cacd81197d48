"""The parts of the Learn page that every lesson shares."""

from pathlib import Path

import streamlit as st

from mapcore.ui import glossary, widgets
from mapcore.ui.data import sources
from mapcore.ui.learn.controls import Controls
from mapcore.ui.learn.lesson import Exercise, Lesson, Practice, Takeaway
from mapcore.ui.learn.lessons import TITLES
from mapcore.ui.navigation import page

WIDTHS = (2.3, 1)
_KEY = "learn-lesson"


def choose_lesson() -> int:
    """The lesson's number: at first the address's, then the picker's."""
    if _KEY not in st.session_state:
        linked = {str(number): number for number in TITLES}.get(st.query_params.get("lesson", "1"))
        st.session_state[_KEY], st.session_state["learn-linked-lesson"] = linked or 1, linked
    number = st.session_state[_KEY]
    _step_button("Back", ":material/chevron_left:", number - 1)
    st.selectbox(
        "Lesson",
        list(TITLES),
        format_func=lambda n: f"{n}. {TITLES[n]}",
        label_visibility="collapsed",
        width=270,
        **widgets.kept(_KEY),
    )
    _step_button("Next", ":material/chevron_right:", number + 1)
    return number


def play(number: int, lesson: Lesson) -> Takeaway | None:
    """The picture beside its controls."""
    left, right = widgets.stacking("lesson", WIDTHS)
    controls = Controls(number, right.container(border=True, gap="xsmall"))
    takeaway = lesson.draw(controls, left.container(gap="xsmall"))
    if st.query_params.to_dict() != controls.address:
        st.query_params.from_dict(controls.address)
    return takeaway


def adapt_browser() -> None:
    """Dark text for a projector, and a Back button that the changing address does not trap."""
    here = Path(__file__).parent
    st.html(here / "style.css")
    st.container(key="learn-script").html(here / "history.html", unsafe_allow_javascript=True)


def explain(takeaway: Takeaway) -> None:
    st.latex(takeaway.equation)
    st.markdown(takeaway.text)


def exercise(number: int, task: Exercise) -> None:
    st.markdown(f"**Predict, then try.** {task.predict}")
    answer = st.radio(
        "Your prediction",
        list(task.answers),
        None,
        label_visibility="collapsed",
        **widgets.kept(f"learn-answer-{number}"),
    )
    if answer is not None:
        show, verdict = (st.success, "Right.") if answer == task.right else (st.info, "Not quite.")
        show(f"**{verdict}** {task.answers[answer]}\n\n**Now try it.** {task.then_try}")


def go_further(takeaway: Takeaway) -> None:
    st.markdown("**The same in Python**")
    st.code(takeaway.code.strip(), "python", wrap_lines=True)
    practice = takeaway.practice
    if practice.note:
        st.caption(practice.note)
    with st.container(horizontal=True):
        warning = None if practice.table is None else "It replaces any table that you uploaded."
        label = f"Open this data in {practice.page.capitalize()}"
        if st.button(label, icon=":material/arrow_forward:", help=warning):
            _open(practice)
        if (table := practice.table) is not None:
            widgets.download_table("Download the data", lambda: table, practice.name, "data")


def terms(lesson: Lesson) -> None:
    """The lesson's own terms first, then the rest of the glossary."""
    with st.expander("Glossary", icon=":material/menu_book:"):
        others = sorted(set(glossary.TERMS) - set(lesson.terms))
        for heading, keys in (("In this lesson", lesson.terms), ("All other terms", others)):
            entries = (glossary.TERMS[key] for key in keys)
            st.caption(heading)
            st.markdown("\n".join(f"- **{entry.title}.** {entry.meaning}" for entry in entries))


def _open(practice: Practice) -> None:
    if practice.table is None:
        sources.offer_sample_photo(practice.page.capitalize(), practice.name)
    else:
        sources.offer_table(practice.name, practice.table, practice.labels)
    st.switch_page(page(practice.page))


def _step_button(label: str, icon: str, to: int) -> None:
    st.button(
        label,
        icon=icon,
        disabled=to not in TITLES,
        on_click=st.session_state.__setitem__,
        args=(_KEY, to),
    )
