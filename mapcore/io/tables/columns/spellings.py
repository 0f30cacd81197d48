"""How missing cells and dates are written. The patterns suit both Python and Arrow."""

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "?", "<na>", "\\n")
"""Missing in a column of numbers or categories, in any letter case."""

MISSING_NUMBER = (
    *MISSING,
    *("-", "--", "–", "—", ".", "..", "...", "none", "nil", "missing", "unknown", "n.a.", "-nan"),
    *("#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"),
)
"""Missing among numbers only: as a category, "none" or "-" may mean something."""

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt|[+-]\d\d:?(?:\d\d)?)?"
_DAY = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)",
        r"(?:19|20)\d\d[-/][01]\d",
        rf"(?:[a-z]{{3}},? )?\d\d?[-/. ]+{_MONTH}[-/, ]+\d{{2,4}}",
        rf"(?:[a-z]{{3,9}},? )?{_MONTH}[- ](?:\d\d?,? )?\d{{2,4}}",
    ]
)
DATE = rf"(?i)^(?:(?:{_DAY})(?:[t, ]+{_TIME})?|{_TIME})$"
