"""The Explore page. `checking` finds and repairs errors, and needs no map.

`settings` lead to the map's `analysis`, which `mapped` lays out and in which the visitor makes a
`selection`. Its tabs are `typical` (with `charts`, `details` and `listing`), `apply`, and the
paper's `views`, `checks` and `clusters`. `downloads` offers the files and the Python `script`.
A table of objects from the Segment page brings its `thumbnails`.
"""
