"""Results out.

``tables`` writes CSV and Parquet and ``xlsx`` writes workbooks, all from the Arrow arrays of
``cells``. ``results`` lays out a comparison of classifiers as text or LaTeX.
"""

from mapcore.io.export.tables import FORMATS, to_csv, with_columns, write_table

__all__ = ["FORMATS", "to_csv", "with_columns", "write_table"]
