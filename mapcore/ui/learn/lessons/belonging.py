"""Lesson 1: the crisp, soft and possibilistic labels of one value."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mapcore.datasets.samples import load_table
from mapcore.membership import MembershipMap
from mapcore.membership.concepts import NumericConcepts
from mapcore.plots.lessons.belonging import three_labels
from mapcore.ui import glossary, widgets
from mapcore.ui.cache import shared
from mapcore.ui.learn.controls import Controls
from mapcore.ui.learn.lesson import PICTURE_HEIGHT, Exercise, Lesson, Practice, Takeaway

COLUMN = "petal_length_cm"
# Fine steps among the real petals, and coarse ones far from them.
LENGTHS = [tenths / 10 for tenths in (*range(80), *range(80, 401, 10))]


def draw(controls: Controls, stage: widgets.Container) -> Takeaway:
    x = controls.scale("x", "Petal length (cm)", LENGTHS, 12.0)
    m = controls.slider("m", "Fuzziness (m)", 1.1, 5.0, 2.0, 0.1, help=glossary.meaning("m"))
    eta = controls.slider("eta", "Width (η, cm)", 0.1, 8.0, 1.0, 0.1, help=glossary.meaning("eta"))
    controls.panel.caption(
        "The grey ticks are 150 iris petals. Fuzzy c-means finds a short and a long group among "
        "them, and the dotted line is your petal. A membership map learns η from the data; here "
        "you set it."
    )
    petals, learned = _petals(m)
    groups = replace(learned, names=("short", "long"), widths=np.full(2, eta))
    with stage:
        picture = three_labels(groups, petals.to_numpy()[:, 0], x, "Petal (cm)", PICTURE_HEIGHT)
        widgets.chart(picture, "belonging")

    point = np.array([x])
    near = int(groups.nearest(point)[0])
    soft, typical = (groups.labels(point, kind)[near, 0] for kind in ("soft", "possibilistic"))
    gaps = np.abs(x - groups.centers)
    name, own, other = groups.names[near], gaps[near], gaps[1 - near]
    power = f"2/({m:g}-1)"
    return Takeaway(
        f"A petal of {x:g} cm is {own:.2f} cm from the **{name}** centre and {other:.2f} cm from "
        f"the other, so its crisp label is wholly {name}. Its soft label, **{soft:.2f}**, only "
        "compares those two distances: the farther away, the nearer their ratio is to 1 and each "
        f"share to a half. Its possibilistic label, **{typical:.2f}**, compares the distance "
        "with η, so "
        + (
            f"this petal counts as a typical {name} one."
            if typical >= 0.5
            else "it can say what the others cannot: this petal is typical of neither group."
        ),
        rf"\text{{soft}} = \frac{{1}}{{1 + ({own:.2f}/{other:.2f})^{{{power}}}}} = {soft:.2f}"
        rf"\qquad \text{{possibilistic}} = \frac{{1}}{{1 + ({own:.2f}/{eta:g})^{{{power}}}}}"
        f" = {typical:.2f}",
        f"""
from mapcore import MembershipMap
from mapcore.datasets.samples import load_table
from mapcore.membership import fcm

petals = load_table("iris").frame[["{COLUMN}"]]
model = MembershipMap(n_concepts=2, m={m:g}).fit(petals)
squared = ({x:g} - model.centers_[0][:, None]) ** 2
print(fcm.crisp_labels(squared).T)
print(fcm.soft_labels(squared, {m:g}).T.round(2))
print(fcm.possibilistic_labels(squared / {eta:g}**2, {m:g}).T.round(2))
""",
        Practice("explore", "petals", petals),
    )


@shared
def _petals(m: float) -> tuple[pd.DataFrame, NumericConcepts]:
    petals = load_table("iris").frame[[COLUMN]]
    groups = MembershipMap(n_concepts=2, m=m).fit(petals).concepts_[0]
    assert isinstance(groups, NumericConcepts)
    return petals, groups


LESSON = Lesson(
    "What does it mean to belong to a group?",
    draw,
    Exercise(
        "With m = 2, a petal is mistyped as 40 cm. What is its soft label for the long group?",
        {
            "Nearly 1": "That is its crisp label. Seen from 40 cm, the short centre is hardly "
            "farther than the long one.",
            "About one half": "The distances are about 35 and 39 cm. Soft labels see only their "
            "ratio and must sum to 1, so the typo looks like a petal between the groups.",
            "Nearly 0": "That is its possibilistic label. Soft labels must sum to 1, so they "
            "cannot both be small.",
        },
        "About one half",
        "Slide the petal to 40 cm, then to 3.3 cm. The soft labels are almost the same.",
    ),
    ("concept", "crisp", "soft", "possibilistic", "m", "eta"),
)
