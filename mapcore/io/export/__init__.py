"""Results out.

``tables`` chooses the format and writes Parquet, ``delimited`` writes text and ``xlsx`` workbooks,
all from the Arrow arrays of ``cells``. ``as_written`` fits a file's own cells to each format.
``results`` lays out a comparison of classifiers as text or LaTeX.
"""

from mapcore.io.export.tables import FORMATS, to_bytes, to_csv, with_columns, write_table

__all__ = ["FORMATS", "to_bytes", "to_csv", "with_columns", "write_table"]
