"""The declarations at the top of an ARFF file, and the quoting that its rows share."""

import re
from dataclasses import dataclass

from mapcore.errors import InputError

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|,)((?:\s*(?:\d+\s+)?(?:{QUOTED}))?[^,]*)")
_UNCOMMENTED = re.compile(rf"(?:{QUOTED}|[^%])*+")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_KINDS = {
    **dict.fromkeys(("numeric", "real", "integer"), "numeric"),
    **dict.fromkeys(("string", "date"), "text"),
}


@dataclass(frozen=True)
class Attribute:
    """A declared column: ``numeric``, ``text``, or ``nominal`` with its values."""

    name: str
    kind: str
    values: tuple[str, ...] = ()


def read_header(name: str, lines: list[str]) -> tuple[str, list[Attribute], int]:
    """The relation's name, the attributes, and the number of the ``@data`` line."""
    relation = ""
    attributes: list[Attribute] = []
    for number, line in enumerate(map(uncommented, lines), 1):
        if line.lower().startswith("@relation"):
            relation = unquoted(line[len("@relation") :])
        elif line.lower() == "@data" and attributes:
            return relation, attributes, number
        elif line:
            attributes.append(_attribute(name, number, line))
    raise InputError(f"{name} has no @data line. Check that the file is complete.")


def uncommented(line: str) -> str:
    """A line without its comment and outer blanks."""
    match = _UNCOMMENTED.match(line) if "%" in line else None
    return (match[0] if match else line).strip()


def split_values(text: str) -> list[str]:
    """Split at the commas that are outside quotes.

    >>> [unquoted(value) for value in split_values("1, 'a, b',?")]
    ['1', 'a, b', '?']
    """
    return [value.strip() for value in _VALUE.findall(" " + text)]


def unquoted(word: str) -> str:
    word = word.strip()
    if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"":
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), word[1:-1])
    return word


def _attribute(name: str, number: int, line: str) -> Attribute:
    if match := _ATTRIBUTE.fullmatch(line):
        declared = match[2]
        if declared.startswith("{") and declared.endswith("}"):
            values = (unquoted(value).strip() for value in split_values(declared[1:-1]))
            return Attribute(unquoted(match[1]), "nominal", tuple(dict.fromkeys(values)))
        if kind := _KINDS.get(re.split(r"\W", declared.lower())[0]):
            return Attribute(unquoted(match[1]), kind)
    raise InputError(
        f"{name} cannot be read at line {number}: '{line[:60]}'. Above @data, each line must be "
        "an @attribute with a name and a type: numeric, string, date or {a, b}."
    )
