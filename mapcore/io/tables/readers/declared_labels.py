"""The label columns that a data set declares: in a Mulan XML file, or by MEKA's -C."""

import re
from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import ElementTree

from mapcore.errors import InputError, counted, quoted
from mapcore.io.source import Source

_AFTER_COLON = re.compile(r":\s*(?:-[\w-]+\s+(?:[^-\s]\S*\s+)?){0,9}?-[Cc]\s+(-?\d{1,9})")


def meka_labels(relation: str, names: list[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The first n columns for ``-C n``, or the last for ``-C -n``, and notes.

    >>> meka_labels("music: -C -2", ["x", "sad", "calm"])[0]
    ('sad', 'calm')
    """
    # Weka appends each filter that it ran, with a -C of its own, and MEKA's may follow a colon.
    own = relation.partition("weka.filters")[0]
    match = re.search(r"(?:^|[\s:])-[Cc]\s+(-?\d{1,9})", own)
    match = match or _AFTER_COLON.search(relation)
    if not match:
        return (), ()
    filters = relation[match.end() :]
    count = int(match[1])
    if re.search(r"attribute\.(Remove|Reorder)\b", filters) or not 0 < abs(count) <= len(names):
        return (), (
            f"The file's '-C {count}' does not fit its columns or predates a change to them, so it "
            "was ignored. Give the XML label list, or choose the labels.",
        )
    labels, end = (names[:count], "first") if count > 0 else (names[count:], "last")
    return tuple(labels), (
        f"The file declares its {end} {counted(len(labels), 'column')} as labels.",
    )


def label_file_beside(path: Path) -> Path | None:
    """The XML file with the same name, less any ending such as "-train" or "-test1"."""
    stem = re.sub(r"(?i)(\.arff)?(\.gz)?$", "", path.name, count=1)
    shared = re.sub(r"(?i)[-_.](train|test|tra|tst|valid|val|sparse)[^.]*$", "", stem)
    files = (path.with_name(name + end) for name in (stem, shared) for end in (".xml", ".XML"))
    return next((file for file in files if file.is_file()), None)


def mulan_labels(xml: Source, table: str, names: list[str]) -> tuple[str, ...]:
    """The columns that the XML file lists, nested or not, in the table's order."""
    try:
        elements = ElementTree.fromstring(xml.data).iter()
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(
            f"{xml.name} is not a valid XML label list ({error}). Give the data set's own XML file."
        ) from error
    listed = {e.get("name", "") for e in elements if e.tag.rpartition("}")[2] == "label"}
    if not listed:
        raise InputError(f'{xml.name} lists no labels. Give each as <label name="…"/>.')
    if unknown := sorted(listed - set(names)):
        raise InputError(
            f"{xml.name} lists {quoted(unknown)}, which {table} lacks. "
            "Give the XML file that belongs to this data set."
        )
    return tuple(name for name in names if name in listed)
