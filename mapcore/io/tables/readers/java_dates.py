"""Dates whose layout is given as a pattern of Java's SimpleDateFormat, as in ARFF."""

import re

import pandas as pd

_PIECE = re.compile(r"'((?:[^']|'')*)'|([A-Za-z])\2*|.", re.DOTALL)
_DIRECTIVES = {
    **{"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j"},
    **{"EEEE": "%A", "E": "%a", "H": "%H", "h": "%I", "a": "%p", "m": "%M", "s": "%S"},
    **{"S": "%f", "Z": "%z", "X": "%z", "z": "%Z"},
}


def parse_dates(cells: pd.Series, pattern: str) -> pd.Series | None:
    """Timestamps, in UTC if they have a zone; None unless all fit. No pattern means ISO 8601.

    >>> parse_dates(pd.Series(["01/02/2024"]), "dd/MM/yyyy")[0]
    Timestamp('2024-02-01 00:00:00')
    """
    try:
        layout = _PIECE.sub(_directive, pattern) or "ISO8601"
        return pd.to_datetime(cells, format=layout, utc=True).dt.tz_localize(None)
    except (KeyError, ValueError, re.error):
        return None


def _directive(piece: re.Match[str]) -> str:
    if letter := piece[2]:
        return _DIRECTIVES.get(piece[0]) or _DIRECTIVES[letter]
    literal = piece[0] if piece[1] is None else piece[1].replace("''", "'") or "'"
    return literal.replace("%", "%%")
