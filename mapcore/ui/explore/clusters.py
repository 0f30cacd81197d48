"""Cluster the table in several ways, and compare the results."""

import hashlib
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from mapcore.io import export
from mapcore.membership import Roles
from mapcore.membership.inspection.clustering import RowClusters, agreement, cluster_rows
from mapcore.membership.inspection.projection import project
from mapcore.plots.explore import groups
from mapcore.ui import jobs, widgets
from mapcore.ui.download_limits import one_button
from mapcore.ui.explore.analysis import Analysis, Marks
from mapcore.ui.explore.checks import class_columns

_BASES = {
    "raw": "Raw columns",
    "soft": "Soft map",
    "possibilistic": "Possibilistic map",
    "crisp": "Crisp map",
}
_STRATEGIES = {"all": "Kept rows", "seeds": "Seeds only", "cleaned": "No noise or boundary"}
_COMPARED_ROWS = 20_000


def show(analysis: Analysis, marks: Marks) -> None:
    kept, roles = ~marks.dropped, marks.roles
    result = st.container()
    with st.container(horizontal=True):
        n_clusters = st.number_input(
            "Clusters", 2, 20, 3, width=140, **widgets.kept("explore-clusters")
        )
        bases = st.multiselect(
            "Cluster on",
            list(_BASES),
            ["raw", "soft"],
            format_func=_BASES.__getitem__,
            **widgets.kept("explore-bases"),
        )
        classes = st.selectbox(
            "Compare with",
            class_columns(analysis),
            None,
            placeholder="A class column",
            width=200,
            **widgets.kept(f"explore-cluster-class-{analysis.key}"),
        )
    with result:
        if not bases:
            st.info("Choose what to cluster on, below.")
        elif found := jobs.run(
            "explore-clusters",
            (analysis.key, analysis.settings, n_clusters, tuple(bases), _digest(roles, kept)),
            partial(_cluster, analysis, roles, kept, n_clusters, tuple(bases)),
            "Clustering",
            shared=analysis.is_sample,
        ):
            _draw(analysis, kept, *found, classes)


def _cluster(
    analysis: Analysis, roles: Roles, kept: np.ndarray, n_clusters: int, bases: tuple[str, ...]
) -> tuple[list[RowClusters], np.ndarray]:
    X, roles = analysis.X[kept], Roles(roles.seed[kept], roles.noise[kept], roles.boundary[kept])
    results = list(cluster_rows(analysis.model, X, roles, n_clusters, bases))
    return results, project(analysis.model, X).points.T


def _draw(
    analysis: Analysis,
    kept: np.ndarray,
    results: list[RowClusters],
    flat: np.ndarray,
    classes: str | None,
) -> None:
    titles = [f"{_BASES[r.basis]}, {_STRATEGIES[r.strategy].lower()}" for r in results]
    table = pd.DataFrame(
        {
            "clusters": [r.labels.max() + 1 for r in results],
            "rows used": [r.n_clustered for r in results],
            "ms": [round(1000 * r.seconds) for r in results],
            "separation": [r.silhouette for r in results],
        },
        index=pd.Index(titles, name="way"),
    )
    rows = np.random.default_rng(0).permutation(len(flat))[:_COMPARED_ROWS]
    other = analysis.table.frame[classes][kept].iloc[rows] if classes else results[0].labels[rows]
    table["agreement"] = [agreement(r.labels[rows], other) for r in results]
    two_digits = st.column_config.NumberColumn(format="%.2f")
    picked = widgets.table(
        table,
        column_config=dict.fromkeys(["separation", "agreement"], two_digits),
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"explore-cluster-way-{len(results)}",
    )
    st.caption(
        "Separation is the silhouette on the standardised columns; higher is better. Agreement is "
        f"the adjusted Rand index with {'the class column' if classes else 'the first way'}: 1 for "
        "the same groups, 0 by chance. On a large table both use a sample. Pick a line to draw it."
    )
    chosen = results[next(iter(picked.selection.rows), 0)]
    names = [f"cluster {k + 1} ({n:,})" for k, n in enumerate(np.bincount(chosen.labels))]
    axes = ("first principal direction", "second principal direction")
    widgets.chart(
        groups.group_scatter(flat[:, 0], flat[:, 1], chosen.labels, names, axes),
        "explore-cluster-map",
    )
    added = {f"cluster_{r.basis}_{r.strategy}": r.labels + 1 for r in results}
    frame = analysis.table.frame
    one_button(
        analysis.table,
        "Table with clusters",
        "clusters",
        (len(flat), frame.shape[1] + len(added)),
        lambda: export.with_columns(analysis.table.written[kept], pd.DataFrame(added)),
    )


def _digest(roles: Roles, kept: np.ndarray) -> str:
    return hashlib.sha256(
        bytes(np.packbits([kept, roles.seed, roles.noise | roles.boundary]))
    ).hexdigest()
