"""The Python lines that reproduce the page's result. Users' text enters only through ``repr``."""

from collections.abc import Mapping
from dataclasses import asdict
from pprint import pformat
from textwrap import indent

import numpy as np

from mapcore.paths import APP_ROOT
from mapcore.ui.download_limits import file_ending
from mapcore.ui.explore.analysis import Analysis, Marks
from mapcore.ui.widgets import file_name


def python_lines(analysis: Analysis, marks: Marks, chosen_format: str | None = None) -> str:
    """A script that leaves the scored and the cleaned table in ``scored`` and ``cleaned``."""
    noise, name = marks.roles.noise, analysis.table.name
    ending = file_ending(analysis.table, chosen_format)
    by_hand = [
        f"dropped[{_literal(np.flatnonzero(rows).tolist())}] = {value}  # {verb} by hand, from 0"
        for rows, value, verb in (
            (noise & ~marks.dropped, False, "kept"),
            (marks.dropped & ~noise, True, "dropped"),
        )
        if rows.any()
    ]
    lines = [
        "from mapcore import MembershipMap, read_table",
        "from mapcore.io import ReadOptions, export",
        "from mapcore.membership import Cutoffs",
        *(["from mapcore.paths import APP_ROOT"] if analysis.is_sample else []),
        "",
        *_reading(analysis),
        f"X = table.frame[{_literal(analysis.columns)}]",
        "",
        f"model = {_call('MembershipMap', analysis.model.get_params())}.fit(X)",
        "scores = model.scores(X)",
        f"cutoffs = {_call('Cutoffs', asdict(marks.cutoffs))}",
        "roles = cutoffs.apply(scores)",
        "scored = export.with_columns(table.written, model.findings(X, roles, scores))",
        "",
        "dropped = roles.noise.copy()",
        *by_hand,
        "cleaned = table.written[~dropped]",
        "",
        f"export.write_table(scored, {file_name(name, f'scores.{ending}')!r}, table.layout)",
        f"export.write_table(cleaned, {file_name(name, f'cleaned.{ending}')!r}, table.layout)",
    ]
    return "\n".join(lines) + "\n"


def _reading(analysis: Analysis) -> list[str]:
    request = analysis.request
    given = {name: value for name, value in asdict(request.options).items() if value or value == 0}
    path = repr(analysis.table.name)
    if analysis.is_sample and (on_disk := request.files[0].path):
        path = f"APP_ROOT / {on_disk.relative_to(APP_ROOT).as_posix()!r}"
    label_file = "".join(f", label_file={file.name!r}" for file in request.files[1:])
    return [
        f"options = {_call('ReadOptions', given)}",
        f"table = read_table({path}{label_file}, options=options)",
    ]


def _call(name: str, arguments: Mapping[str, object]) -> str:
    each = [f"{key}={_literal(value)}" for key, value in arguments.items()]
    if len(line := ", ".join(each)) <= 70:
        return f"{name}({line})"
    return f"{name}(\n" + "".join(f"    {argument},\n" for argument in each) + ")"


def _literal(value: object) -> str:
    if isinstance(value, float):
        return repr(float(value)) if np.isfinite(value) else f"float('{value}')"
    text = pformat(value, compact=True, sort_dicts=False)
    if isinstance(value, list | dict) and "\n" in text:
        return f"{text[0]}\n{indent(' ' + text[1:-1], '   ')}\n{text[-1]}"
    return text
