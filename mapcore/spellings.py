"""How people write a missing cell, in a file or in a DataFrame."""

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "?", "<na>", "\\n")
"""Missing in a column of numbers or categories, in any letter case."""

MISSING_NUMBER = (
    *MISSING,
    *("-", "--", "–", "—", ".", "..", "...", "none", "nil", "missing", "unknown", "n.a.", "-nan"),
    *("#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"),
)
"""Missing among numbers only: as a category, "none" or "-" may mean something."""
