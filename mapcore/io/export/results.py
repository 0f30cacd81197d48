"""A comparison of classifiers as text: for reading, and for a paper."""

import re

from mapcore.multilabel.comparison import Comparison, readable

_LATEX_WORDS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


def to_latex(comparison: Comparison) -> bytes:
    """A ``tabular`` that needs no package, with each metric's best in bold."""
    table = readable(comparison, lambda cell: rf"\textbf{{{cell}}}")
    header = " & ".join(["", *map(_escaped, table.columns)])
    body = [" & ".join([str(title), *cells]) + r" \\" for title, *cells in table.itertuples()]
    opening = rf"\begin{{tabular}}{{l{'c' * table.shape[1]}}}"
    lines = [opening, r"\hline", header + r" \\", r"\hline", *body, r"\hline", r"\end{tabular}", ""]
    signs = {"±": r"$\pm$", "↑": r"$\uparrow$", "↓": r"$\downarrow$", "–": "--"}
    return "\n".join(lines).translate(str.maketrans(signs)).encode()


def _escaped(text: str) -> str:
    return re.sub(r"[\\~^&%$#_{}]", lambda sign: _LATEX_WORDS.get(sign[0], "\\" + sign[0]), text)
