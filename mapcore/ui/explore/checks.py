"""The paper's Figure 2, for the user's own classes."""

import math
from functools import partial

import pandas as pd
import streamlit as st
from sklearn.base import clone

from mapcore.errors import InputError, counted
from mapcore.membership.validation import MOST_CLASSES, ClassCheck, check_against_classes
from mapcore.plots.explore import groups
from mapcore.ui import jobs, widgets
from mapcore.ui.explore.analysis import Analysis

_WEAK = 0.1


def class_columns(analysis: Analysis) -> list[str]:
    """Columns that could hold classes: categories first, then numbers with few values."""
    head = analysis.table.frame.head(2_000)
    columns = sorted(analysis.table.columns, key=lambda column: column.type != "category")
    most = {"category": MOST_CLASSES, "number": 10}
    return [
        c.name for c in columns if c.type in most and 2 <= head[c.name].nunique() <= most[c.type]
    ]


def show(analysis: Analysis) -> None:
    if not (candidates := class_columns(analysis)):
        st.info("This check needs a column of classes, such as a species. The table has none.")
        return
    result = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"explore-check-class-{analysis.key}"
        name = st.selectbox("Class column", candidates, width=260, **widgets.kept(key))
        standardize = st.toggle(
            "Standardise columns",
            True,
            help="Off measures distance in the columns' own units, as the paper does for Iris.",
            **widgets.kept("explore-check-standardize"),
        )
    with result:
        if check := jobs.run(
            "explore-check",
            (analysis.key, analysis.settings, name, standardize),
            partial(_check, analysis, name, standardize),
            "Checking",
            shared=analysis.is_sample,
        ):
            _draw(check, len(analysis.codes))


def _check(analysis: Analysis, name: str, standardize: bool) -> ClassCheck:
    X: pd.DataFrame = analysis.X.drop(columns=name, errors="ignore")
    if X.columns.empty:
        raise InputError("The class column is the only one mapped. Map a column of numbers too.")
    model = clone(analysis.model)
    if isinstance(model.n_concepts, dict):
        model.n_concepts.pop(name, None)
    classes = analysis.table.frame[name]
    return check_against_classes(model.fit(X), X, classes, standardize=standardize)


def _draw(check: ClassCheck, n_rows: int) -> None:
    scatter = partial(
        groups.group_scatter, groups=check.classes, names=check.class_names, rows=check.rows
    )
    left, right = st.columns(2)
    with left:
        verdict = _verdict(check.typicality_correlation, expected_sign=-1)
        st.markdown(f"**Are typical rows near their class's centre?**  \n{verdict}")
        titles = ("distance to the class centroid", "typicality")
        widgets.chart(scatter(check.distance, check.typicality, titles=titles), "check-typicality")
    with right:
        verdict = _verdict(check.purity_correlation, expected_sign=1)
        st.markdown(f"**Are pure rows clearly in their class?**  \n{verdict}")
        titles = ("membership in the true class", "purity")
        widgets.chart(scatter(check.membership, check.purity, titles=titles), "check-purity")
    notes = ["The paper's Figure 2. These scores come from a map fitted without the class column."]
    if left_out := n_rows - len(check.rows):
        notes.append(f"Left out: {counted(left_out, 'row')} with no class or a missing number.")
    if len(check.rows) > groups.MOST_POINTS:
        notes.append(f"A random {groups.MOST_POINTS:,} rows are drawn; r counts them all.")
    st.caption(" ".join(notes))


def _verdict(r: float, expected_sign: int) -> str:
    if math.isnan(r):
        return "There is no telling: one of the two never varies."
    if abs(r) < _WEAK:
        return f"Hardly: r = {r:+.2f}."
    return f"{'They tend to be' if r * expected_sign > 0 else 'No, the reverse'}: r = {r:+.2f}."
