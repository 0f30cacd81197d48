"""Delimited text: `encoding` gives UTF-8, `dialect` finds the separator and the header, and
`delimited` splits the rows with Arrow. `records` is a slow parser that can name a faulty line.
"""
