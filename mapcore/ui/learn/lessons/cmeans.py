"""Lesson 2: fuzzy c-means, one update at a time."""

from functools import partial
from itertools import islice

import numpy as np
import pandas as pd
import streamlit as st

from mapcore.datasets.samples import load_table
from mapcore.membership import fcm
from mapcore.plots.lessons.cmeans import steps_of_c_means
from mapcore.ui import glossary, widgets
from mapcore.ui.cache import shared
from mapcore.ui.learn.controls import Controls
from mapcore.ui.learn.lesson import PICTURE_HEIGHT, Exercise, Lesson, Practice, Takeaway

STARTS = {
    "corner": "In one corner",
    "random": "On random points",
    "spread": "Spread out (k-means++)",
    "same": "All on one point",
    "clicks": "Where I click",
}
_RANDOM_STARTS = ("random", "spread", "same")
MOST_CENTERS = 6
MOST_STEPS = 30
_CLICKS = "learn-2-clicks"


def draw(controls: Controls, stage: widgets.Container) -> Takeaway:
    how = controls.menu("start", "The centres start", STARTS, help=glossary.meaning("fcm"))
    count = controls.slider("centers", "Number of centres", 2, MOST_CENTERS, 4, 1)
    m = controls.slider("m", "Fuzziness (m)", 1.1, 5.0, 2.0, 0.1, help=glossary.meaning("m"))
    seed = controls.seed() if how in _RANDOM_STARTS else 0
    table = _table()
    points = table.to_numpy()
    clicks = _clicks(controls, len(points)) if how == "clicks" else []
    controls.panel.caption(
        f"Click up to {count} points: each click starts a centre there."
        if how == "clicks"
        else "Diamonds are centres, and lines their paths so far. A point has the colour of its "
        "nearest centre, and is paler the more it is shared."
    )

    start = _start(points, how, count, seed, clicks)
    last = fcm.fuzzy_c_means(points, start, m, tolerance=1e-3, max_iter=MOST_STEPS)
    history = list(islice(fcm.iterate(points, start, m), last.n_iter + 1))
    # A new key after each click clears the selection, which would dim the other points.
    key = f"cmeans-{how}-{count}-{m}-{seed}-{clicks}"
    clickable = {"on_select": partial(_note_click, key), "selection_mode": "points"}
    with stage:
        picture = steps_of_c_means(points, history, m, PICTURE_HEIGHT)
        widgets.chart(picture, key, **(clickable if how == "clicks" else {}))

    first, second = history[:2]
    x, y = second.centers[0]
    ending = "The centres settle" if last.n_iter < MOST_STEPS else "The picture stops"
    return Takeaway(
        "Press **Play**. Each step shares every point among the centres (the soft labels *u*), "
        "then moves each centre *c* to the weighted mean of the points; the first step takes the "
        f"green one to ({x:.2f}, {y:.2f}). Neither move can raise the objective *J*. {ending} "
        f"after **{last.n_iter} steps**, at **{last.objective:,.1f}**.",
        rf"c \leftarrow \frac{{\sum u^{{{m:g}}} x}}{{\sum u^{{{m:g}}}}} \qquad "
        rf"J = \sum u^{{{m:g}}}\, \lVert x - c \rVert^2:\quad {first.objective:.1f} \to "
        rf"{second.objective:.1f} \to \dots \to {last.objective:.1f}",
        f"""
from itertools import islice
from mapcore.datasets.samples import load_table
from mapcore.membership import fcm

points = load_table("clusters").frame.to_numpy()
start = {start.tolist()}
for step in islice(fcm.iterate(points, start, m={m:g}), {len(history)}):
    print(step.n_iter, round(step.objective, 1))
""",
        Practice("explore", "clusters", table),
    )


@shared
def _table() -> pd.DataFrame:
    return load_table("clusters").frame


def _start(points: np.ndarray, how: str, count: int, seed: int, clicks: list[int]) -> np.ndarray:
    """Centres that no click has placed yet wait in the corner."""
    if how == "spread":
        return fcm.spread_start(points, count, seed)
    drawn = np.random.default_rng(seed).choice(len(points), count, replace=False)
    corner = np.argsort(points.sum(axis=1), kind="stable")[:count].tolist()
    rows = {"random": drawn, "same": drawn[[0] * count]}
    return points[rows.get(how, (clicks[-count:] + corner)[:count])]


def _clicks(controls: Controls, n_points: int) -> list[int]:
    """The rows that were clicked last, oldest first."""

    def parse(text: str) -> list[int]:
        rows = [int(part) for part in text.split("-")]
        if max(rows) >= n_points:
            raise ValueError(text)
        return rows[-MOST_CENTERS:]

    linked: list[int] = controls.linked("clicks", [], parse)
    clicks = st.session_state.setdefault(_CLICKS, linked)
    if clicks:
        controls.address["clicks"] = "-".join(map(str, clicks))
    return clicks


def _note_click(key: str) -> None:
    chosen = st.session_state[key]["selection"]["points"]
    rows = [point["point_index"] for point in chosen if point["curve_number"] == 0]
    st.session_state[_CLICKS] = (st.session_state[_CLICKS] + rows)[-MOST_CENTERS:]


LESSON = Lesson(
    "How do the centres find the groups?",
    draw,
    Exercise(
        "All four centres start on exactly the same point. Where do they end?",
        {
            "One in each cluster, only later": "They would, if they started even slightly apart. "
            "But nothing in an update tells identical centres apart.",
            "Together, in the middle of all the points": "Every point is shared equally, so each "
            "centre moves to the same mean and stays. The objective stops falling, though it is "
            "far from its least value.",
            "Together, where they started": "They stay together, but every point pulls on them, "
            "however far away it is.",
        },
        "Together, in the middle of all the points",
        "Start the centres **All on one point**, and compare the last objective with that of "
        "**In one corner**.",
    ),
    ("fcm", "objective", "soft", "m"),
)
