"""Check a table and repair it.

`running` checks in the chosen `context`, and `verdict` heads the page. `findings` lists the result
beside its `evidence` and above the `actions`. These add to the visitor's `edits`, whose effect and
log are in `changes`.
"""
