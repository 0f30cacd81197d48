"""The one exporter of tables."""

import io

import pandas as pd
from pandas.api import types

from mapcore.io.tables.raw import unique_names

_FORMULA = r"[\t\r]|\s*[=+\-@＝＋－＠]"
_SIGNED_NUMBER = r"-(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_BLOCK_CELLS = 2_000_000


def to_csv(frame: pd.DataFrame) -> bytes:
    """CSV for spreadsheets: UTF-8 with a byte-order mark, and an apostrophe before formulas.

    The index is left out.

    >>> to_csv(pd.DataFrame({"note": ["=1+1"], "x": [-2]})).decode("utf-8-sig").split()
    ['note,x', "'=1+1,-2"]
    """
    header = _defused(pd.Series([str(name) for name in frame.columns], dtype="str")).tolist()
    output = io.BytesIO()
    output.write("\ufeff".encode())
    # Block by block, so that a sparse table is never dense as a whole.
    step = max(1, _BLOCK_CELLS // max(1, frame.shape[1]))
    for start in range(0, max(1, len(frame)), step):
        rows = frame.iloc[start : start + step].reset_index(drop=True)
        block = pd.DataFrame({j: _defused(cells) for j, (_, cells) in enumerate(rows.items())})
        text = block.to_csv(index=False, header=start == 0 and header, lineterminator="\r\n")
        output.write(text.encode(errors="replace"))
    return output.getvalue()


def with_columns(frame: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Append result columns, row by row. One whose name is taken gets a number.

    >>> list(with_columns(pd.DataFrame({"role": ["cook"]}), pd.DataFrame({"role": ["seed"]})))
    ['role', 'role_2']
    """
    added = pd.DataFrame(added)
    names = unique_names([str(name) for name in [*frame.columns, *added.columns]])
    renamed = added.set_axis(names[frame.shape[1] :], axis=1).set_axis(frame.index)
    return pd.concat([frame, renamed], axis=1)


def _defused(cells: pd.Series) -> pd.Series:
    if isinstance(cells.dtype, pd.SparseDtype):
        cells = cells.sparse.to_dense()
    if types.is_numeric_dtype(cells) or cells.dtype.kind == "M":
        return cells
    text = cells.astype("str")
    risky = text.str.match(f"(?:{_FORMULA})") & ~text.str.fullmatch(_SIGNED_NUMBER)
    return text.mask(risky, "'" + text)
