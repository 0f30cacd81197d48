"""The Explore page: `settings` lead to an `analysis`, in which the visitor makes a `selection`.

The tabs are `findings` (with `charts` and `details`), `views`, `checks`, `clusters` and `apply`.
`listing` draws rows for them, and `downloads` offers the files and the Python `script`.
"""
