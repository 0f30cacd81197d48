"""The readers of spreadsheets, Parquet, JSON and MATLAB files. Each gives a RawTable."""
