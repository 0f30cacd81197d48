"""A table in a size that does not grow with its rows, which is all that a fit needs."""
