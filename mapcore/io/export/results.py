"""A comparison of classifiers as text: for reading, and for a paper."""

import math
import re
from collections.abc import Callable

import pandas as pd

from mapcore.multilabel.comparison import Comparison
from mapcore.multilabel.metrics import ALL_METRICS

_LATEX_WORDS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


def readable(comparison: Comparison, mark_best: Callable[[str], str] = str) -> pd.DataFrame:
    """Metrics × methods of "mean ± deviation", with ``mark_best`` applied to each metric's best."""
    means, deviations, ranks = comparison.means(), comparison.deviations(), comparison.ranks()
    lines = {}
    for name, metric in ALL_METRICS.items():
        cells = map(_cell, means[name], deviations[name])
        best = (ranks[name] == ranks[name].min()) & (len(ranks) > 1)
        title = f"{metric.title} {'↑' if metric.higher_is_better else '↓'}"
        lines[title] = [mark_best(c) if wins else c for c, wins in zip(cells, best, strict=True)]
    lines["Seconds per fit"] = [f"{seconds:.2f}" for seconds in means["fit_seconds"]]
    return pd.DataFrame(lines, index=list(means.index)).T


def to_latex(comparison: Comparison) -> bytes:
    """A ``tabular`` that needs no package, with each metric's best in bold."""
    table = readable(comparison, lambda cell: rf"\textbf{{{cell}}}")
    header = " & ".join(["", *map(_escaped, table.columns)])
    body = [" & ".join([str(title), *cells]) + r" \\" for title, *cells in table.itertuples()]
    opening = rf"\begin{{tabular}}{{l{'c' * table.shape[1]}}}"
    lines = [opening, r"\hline", header + r" \\", r"\hline", *body, r"\hline", r"\end{tabular}", ""]
    signs = {"±": r"$\pm$", "↑": r"$\uparrow$", "↓": r"$\downarrow$", "–": "--"}
    return "\n".join(lines).translate(str.maketrans(signs)).encode()


def _cell(mean: float, deviation: float) -> str:
    if math.isnan(mean):
        return "–"
    return f"{mean:.3f}" + ("" if math.isnan(deviation) else f" ± {deviation:.3f}")


def _escaped(text: str) -> str:
    return re.sub(r"[\\~^&%$#_{}]", lambda sign: _LATEX_WORDS.get(sign[0], "\\" + sign[0]), text)
