"""Read a column of dates as it stands, with no refusal of the cells that do not parse."""

import warnings

import pandas as pd
from pandas.tseries.api import guess_datetime_format

_TRIED_CELLS, _GUESSED_CELLS, _MOST_RETRIED = 1000, 8, 5000
_SHORT_YEARS = ("%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%m-%y", "%d-%b-%y", "%b-%y", "%b %y")


def as_times(cells: pd.Series) -> pd.Series:
    """Timestamps without a zone, by the format that suits most cells, and NaT for what is no date.

    >>> as_times(pd.Series(["01.02.2020", "13.02.2020", "soon"])).dt.month.tolist()
    [2.0, 2.0, nan]
    """
    if cells.dtype.kind == "M":
        return cells.dt.tz_localize(None)
    text = cells.astype("str").str.strip()
    tried = text.dropna().iloc[:: max(1, len(text) // _TRIED_CELLS)]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        guesses = [
            guess_datetime_format(cell, dayfirst=day_first)
            for cell in tried.iloc[:: max(1, len(tried) // _GUESSED_CELLS)]
            for day_first in (False, True)
        ]
        styles = dict.fromkeys(["ISO8601", *filter(None, guesses), *_SHORT_YEARS])
        style = max(styles, key=lambda style: _parsed(tried, style).count())
        times = _parsed(text, style)
        rest = text[times.isna() & text.str.contains(r"\d\W+\w+\W+\d|^[A-Za-z]{3,}\W+\d")]
        if 0 < len(rest) <= _MOST_RETRIED:
            times = times.fillna(_parsed(rest, "mixed", style.startswith("%d")))
    return times


def _parsed(text: pd.Series, style: str, day_first: bool = False) -> pd.Series:
    times = pd.to_datetime(
        text, format=style, dayfirst=day_first, errors="coerce", utc=True, cache=False
    )
    return times.dt.tz_localize(None).dt.as_unit("us")
