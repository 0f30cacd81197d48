"""Learn: a course of explorable explanations."""

import streamlit as st

from mapcore.ui import widgets
from mapcore.ui.learn import frame, lessons

heading = st.container(horizontal=True, vertical_alignment="center")
question = heading.container()
with heading:
    number = frame.choose_lesson()
lesson = lessons.load(number)
question.header(lesson.question, anchor=False)

takeaway = frame.play(number, lesson)

left, right = widgets.stacking("after-lesson", [1, 1], border=True)
with left:
    frame.exercise(number, lesson.exercise)
if takeaway:
    with right:
        frame.go_further(takeaway)
frame.terms(lesson)
