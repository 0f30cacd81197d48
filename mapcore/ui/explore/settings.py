"""The Explore page's settings panel."""

from dataclasses import asdict, dataclass

import streamlit as st

from mapcore.io import Table
from mapcore.membership import Cutoffs, Scores, find_cutoffs
from mapcore.ui.explore.analysis import MapSettings
from mapcore.ui.uploads import Loaded

_NOISE_SCORES = {"typicality": "Low typicality", "norm": "Small norm"}


@dataclass(frozen=True)
class RoleSettings:
    """The arguments of `find_cutoffs`. Changing them needs no refit."""

    seed: float
    noise: float
    boundary: float
    by: str
    noise_score: str

    def cutoffs(self, scores: Scores) -> Cutoffs:
        return find_cutoffs(scores, **asdict(self))


def ask(loaded: Loaded[Table]) -> tuple[MapSettings, RoleSettings]:
    st.markdown("**How many rows to single out**")
    limits = st.container()
    n_concepts = st.slider(
        "Groups per column (sub-concepts)",
        2,
        14,
        3,
        key="explore-concepts",
        persist_state="session",
        help="Each numeric column is split into this many groups, such as low, medium and high.",
    )
    with st.expander("Advanced"):
        by, noise_score = _ask_role_rules()
        map_settings = MapSettings(_ask_columns(loaded), n_concepts, *_ask_fit())
    with limits:
        amounts = _ask_shares() if by == "share" else _ask_thresholds(noise_score)
    return map_settings, RoleSettings(*amounts, by, noise_score)


def _ask_shares() -> tuple[float, float, float]:
    def share(role: str, label: str, meaning: str) -> float:
        key = f"explore-share-{role}"
        percent = st.slider(
            label, 0.0, 30.0, 5.0, 0.5, "%g%%", key=key, help=meaning, persist_state="session"
        )
        return percent / 100

    return (
        share("seed", "Typical (seeds)", "Rows at the heart of a group in every column."),
        share("noise", "Strange (noise)", "Rows far from every group in some column."),
        share("boundary", "In between (boundary)", "Rows between two groups in some column."),
    )


def _ask_thresholds(noise_score: str) -> tuple[float, float, float]:
    def threshold(name: str, label: str, value: float, most: float | None = 1.0) -> float:
        key = f"explore-threshold-{name}"
        return st.number_input(label, 0.0, most, value, 0.05, key=key, persist_state="session")

    most_noise = 1.0 if noise_score == "typicality" else None
    return (
        threshold("seed", "Typical: typicality at least", 0.8),
        threshold(noise_score, f"Strange: {noise_score} below", 0.25, most_noise),
        threshold("boundary", "In between: purity below", 0.55),
    )


def _ask_role_rules() -> tuple[str, str]:
    by = st.radio(
        "Single rows out by",
        ["share", "threshold"],
        format_func=str.capitalize,
        horizontal=True,
        key="explore-by",
        persist_state="session",
    )
    noise_score = st.radio(
        "Strange means",
        list(_NOISE_SCORES),
        format_func=_NOISE_SCORES.__getitem__,
        key="explore-noise-score",
        persist_state="session",
        help="Low typicality needs one odd column. A small norm needs the whole row to be odd.",
    )
    return by, noise_score


def _ask_columns(loaded: Loaded[Table]) -> tuple[str, ...]:
    names = list(loaded.data.features.columns)
    left_out = st.multiselect(
        "Columns to leave out",
        names,
        placeholder="None",
        key=f"explore-left-out-{loaded.key}",
        persist_state="session",
    )
    return tuple(name for name in names if name not in left_out)


def _ask_fit() -> tuple[float, bool]:
    m = st.slider(
        "Fuzziness (m)",
        1.1,
        4.0,
        2.0,
        0.1,
        "%.1f",
        key="explore-m",
        persist_state="session",
        help="Near 1 a value belongs to one group. Higher, it is shared more widely.",
    )
    robust = st.toggle(
        "Resist typos",
        True,
        key="explore-robust",
        persist_state="session",
        help="Keeps a few far-out values, such as -999, from forming a group. They are still "
        "scored. Off is the paper's plain fuzzy c-means.",
    )
    return m, robust
