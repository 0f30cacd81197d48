"""Checks of words, dates, repeats and context. Each module has a `Check` and a way to learn it."""
