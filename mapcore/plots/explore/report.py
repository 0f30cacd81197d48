"""The findings on a table as one HTML file that needs no network."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from mapcore.errors import counted
from mapcore.membership import ROLES, MembershipMap, Roles, Scores
from mapcore.plots import scatter, style
from mapcore.plots.explore import concepts

MOST_ROWS = 25
MOST_COLUMNS = 24
MOST_CHANGES = 200
MOST_CELLS_IN_A_ROW = 2  # enough to recognise the row; its reason gives the values that matter

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
_CSS = """
:root { color-scheme: light dark; --page: #fff; --ink: #1f2630; --soft: #5a6472; --line: #e1e4e9 }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #0e1117; --ink: #eceff3; --soft: #a3acb9; --line: #2c323c } }
body { background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
  max-width: 1100px; margin: 2rem auto; padding: 0 1.2rem }
h1, h3, li { overflow-wrap: anywhere } h1 { margin-bottom: 0 } h3 { margin: 0; font-size: 1rem }
h2 { margin: 2.2rem 0 .2rem } p { color: var(--soft); margin: .3rem 0 .8rem }
.grid { display: grid; gap: .8rem; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)) }
.counts { grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)) }
.card { border: 1px solid var(--line); border-radius: 8px; padding: .7rem .9rem; min-width: 0;
  break-inside: avoid }
.card b { display: block; font-size: 1.9rem }
.wide { overflow-x: auto } table { border-collapse: collapse; width: 100%; font-size: .9rem }
th, td { text-align: left; padding: .35rem .6rem; border-bottom: 1px solid var(--line) }
th { color: var(--soft) } .reasons td:nth-child(3) { min-width: 18rem }
.xtick text, .ytick text, .xtitle, .ytitle, .legendtext { fill: var(--soft) !important }
.gridlayer path { stroke: var(--line) !important }
"""


@dataclass(frozen=True)
class Checking:
    """The check's ``verdict`` and ``items``, and the ``summary`` and ``log`` of the repairs."""

    verdict: str
    items: pd.DataFrame
    summary: str
    warnings: Sequence[str]
    log: pd.DataFrame


@dataclass(frozen=True)
class Report:
    """What a report tells of. ``frame`` has the table's every column, and ``X`` the mapped ones."""

    name: str
    frame: pd.DataFrame
    X: pd.DataFrame
    model: MembershipMap
    scores: Scores
    roles: Roles
    dropped: np.ndarray
    notes: Sequence[str]
    settings: Mapping[str, object]
    checking: Checking


def to_html(report: Report) -> bytes:
    """The whole page. Every piece of the user's text is escaped."""
    n_rows, title = len(report.X), escape(report.name)
    codes = report.model.schema_.codes(report.X)
    notes = "".join(f"<li>{escape(note)}</li>" for note in report.notes)
    parts = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}: mapcore report</title><style>{_CSS}</style>",
        f"<script>{get_plotlyjs()}</script></head><body><h1>{title}</h1>",
        f"<p>{counted(n_rows, 'row')} and {counted(codes.shape[1], 'mapped column')}.</p>",
        _checking(report.checking),
        "<h2>Typical and strange rows</h2><p>Each role is a share of the rows, before any repair. "
        "A strange row need not be wrong.</p>",
        _counts(report.roles),
        _strangest(report),
        _overview(report),
        _columns(report.model, codes),
        f"<h2>Notes on reading the file</h2><ul>{notes}</ul>" if notes else "",
        "<h2>Settings</h2>",
        _table(["Setting", "Value"], report.settings.items()),
        "</body></html>",
    ]
    return "\n".join(parts).encode(errors="backslashreplace")


def _checking(checking: Checking) -> str:
    items, log, parts = checking.items, checking.log, []
    if checking.verdict:
        parts.append(f"<h2>What is wrong</h2><p><b>{escape(checking.verdict)}</b></p>")
    if len(items):
        lines = items[["verdict", "title", "reason"]].head(MOST_ROWS).to_numpy()
        parts += [_table(["Verdict", "Finding", "For example"], lines), _first(MOST_ROWS, items)]
    parts.append(f"<h2>What was changed</h2><p>{escape(checking.summary)}</p>")
    parts += [f"<p><b>Warning:</b> {escape(warning)}</p>" for warning in checking.warnings]
    if len(log):
        changes = [[*map(_cell, line[:-1]), line[-1]] for line in log.head(MOST_CHANGES).to_numpy()]
        table = _table(["Row", "Column", "Change", "Before", "After", "Reason"], changes)
        parts.append(f"<details{' open' * (len(log) <= MOST_ROWS)}><summary>Each change</summary>")
        parts += [table, _first(MOST_CHANGES, log), "</details>"]
    return "".join(parts)


def _first(most: int, lines: pd.DataFrame) -> str:
    return f"<p>The first {most} of {len(lines):,}.</p>" if len(lines) > most else ""


def _counts(roles: Roles) -> str:
    counts = dict(zip(ROLES, np.bincount(roles.codes, minlength=len(ROLES)), strict=True))
    cards = "".join(
        f'<div class="card" style="border-top: 4px solid {style.ROLE_COLORS[role]}">'
        f"{title.capitalize()}<b>{counts[role]:,}</b></div>"
        for role, title in scatter.ROLE_TITLES.items()
    )
    return f'<div class="grid counts">{cards}</div>'


def _strangest(report: Report) -> str:
    score, noise = report.scores.outlier_score, np.flatnonzero(report.roles.noise)
    rows = noise[np.argsort(-score[noise], kind="stable")[:MOST_ROWS]]
    if not len(rows):
        return "<h2>The strangest rows</h2><p>No row counts as strange with these settings.</p>"
    cells = report.frame.iloc[rows, :MOST_CELLS_IN_A_ROW]
    reasons = report.model.reasons(report.X.iloc[rows], noise=True)
    lines = [
        [row + 1, f"{score[row]:.1f}", reason, "dropped" if report.dropped[row] else "kept"]
        + [_cell(value) for value in values]
        for row, reason, values in zip(rows, reasons, cells.itertuples(index=False), strict=True)
    ]
    which = f"The first {len(rows)} of {len(noise):,}. " if len(rows) < len(noise) else ""
    return (
        f"<h2>The strangest rows</h2><p>{which}An ordinary row has an outlier score near 0.</p>"
        + _table(["Row", "Score", "Reason", "Status", *cells.columns], lines, "reasons")
    )


def _overview(report: Report) -> str:
    figure, note = scatter.typicality_and_purity(report.scores, report.roles)
    return (
        "<h2>Typicality against purity</h2><p>Typicality is near 1 at the heart of a group in "
        f"every column. Purity is low between two groups.{note and ' ' + note}</p>"
    ) + _chart(figure, "rows")


def _columns(model: MembershipMap, codes: np.ndarray) -> str:
    names = model.schema_.names
    cards = "".join(
        f'<div class="card"><h3>{escape(name)}</h3>'
        f"{_chart(concepts.column_figure(model.concepts_[j], codes[:, j], 'soft'), f'column-{j}')}"
        "</div>"
        for j, name in enumerate(names[:MOST_COLUMNS])
    )
    which = f" The first {MOST_COLUMNS} of {len(names):,}." if len(names) > MOST_COLUMNS else ""
    return (
        "<h2>Each column's groups</h2><p>Bars count the rows, and curves show how much a value "
        f'belongs to each group (sub-concept).{which}</p><div class="grid">{cards}</div>'
        # A chart is drawn before its neighbours and the scroll bar have taken their room.
        '<script>addEventListener("load", () => dispatchEvent(new Event("resize")))</script>'
    )


def _chart(figure: go.Figure, name: str) -> str:
    clear = "rgba(0,0,0,0)"
    figure.update_layout(paper_bgcolor=clear, plot_bgcolor=clear, font_family="system-ui")
    config = {"displayModeBar": False, "responsive": True}
    return figure.to_html(full_html=False, include_plotlyjs=False, config=config, div_id=name)


def _cell(value: object) -> str:
    if pd.isna(value) is True:
        return ""
    text = f"{value:.8g}" if isinstance(value, float) else str(value)
    return text if len(text) <= 60 else text[:59] + "…"


def _table(header: Sequence[str], lines: Iterable[Iterable[object]], css_class: str = "") -> str:
    def line(cells: Iterable[object], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line(cells, "td") for cells in lines)
    return f'<div class="wide {css_class}"><table>{line(header, "th")}{body}</table></div>'
