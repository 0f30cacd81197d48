"""Learn: a course of explorable explanations."""

import streamlit as st

from mapcore.ui import widgets
from mapcore.ui.learn import frame, lessons

frame.adapt_browser()
heading = st.container(horizontal=True, vertical_alignment="center")
question = heading.container()
with heading:
    number = frame.choose_lesson()
lesson = lessons.load(number)
question.header(lesson.question, anchor=False)

takeaway = frame.play(number, lesson)

# A row of its own, so that on a narrow window the controls come straight after the picture.
left, right = widgets.stacking("after-lesson", frame.WIDTHS)
if takeaway:
    with left:
        frame.explain(takeaway)
        frame.go_further(takeaway)
with right, st.container(border=True):
    frame.exercise(number, lesson.exercise)
frame.terms(lesson)
