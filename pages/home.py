"""Home: what mapcore is for, and a way into each task."""

import streamlit as st

from mapcore.ui import home
from mapcore.ui.navigation import page

st.title("mapcore", anchor=False)
st.markdown(
    "Bring a table or a photograph, and see **what is typical, what is strange and what lies on a "
    "boundary**. Every page opens on a sample, so you can try it before you upload anything."
)

with st.container(horizontal=True, key="cards-home"):
    home.task(
        "explore",
        "Which rows stand out?",
        "Find the strange rows, see why they are strange, and leave with a cleaner table.",
        home.draw_roles,
    )
    home.task(
        "segment",
        "What is in this picture?",
        "Divide a photograph into regions at once, or paint a few strokes to say what you mean.",
        home.draw_segments,
    )
    home.task(
        "classify",
        "Which labels apply?",
        "Compare classifiers for rows that can have several labels, and predict new rows.",
        home.draw_genres,
    )

st.page_link(
    page("learn"), label="Learn how it works, in eight short lessons", icon=":material/school:"
)
st.caption(
    "Built on Frigui's MembershipMap and on Guo, Chung and Li's ATOM. "
    "Your files stay on the computer that runs mapcore."
)
