"""Column types: `rules` decides each from the cells that `sampling` picks; `convert` applies it.

`values` knows how numbers, dates and missing cells are written, and `marks` finds the decimal mark.
"""
