"""Names for a batch's images and results, none of which is used twice."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, count
from pathlib import Path

from mapcore.io.source import Source

_LONGEST_STEM = 200  # bytes, which leaves room for an ending within a file name's 255


class ResultNames:
    """Hands out file names that differ from ``taken`` too, even on a drive that ignores case."""

    def __init__(self, taken: Collection[str] = ()) -> None:
        self._used = {name.casefold() for name in taken}

    def claim(self, source: str, *endings: str) -> tuple[str, ...]:
        """A name for each ending, after the file ``source``.

        >>> ResultNames(["A.csv"]).claim("up/a.png", ".csv", "-labels.tif")
        ('a-2.csv', 'a-2-labels.tif')
        """
        safe = re.sub(r"[^\w\-. ()]+", "_", Path(source).stem).lstrip(".") or "image"
        stem = safe.encode()[:_LONGEST_STEM].decode(errors="ignore")
        stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
        sets = (tuple(stem + ending for ending in endings) for stem in stems)
        names = next(names for names in sets if self._used.isdisjoint(map(str.casefold, names)))
        self._used.update(map(str.casefold, names))
        return names


def image_names(files: Sequence[Source | Path]) -> list[str]:
    """Each file's name; where that repeats, its path or else a number tells it apart.

    >>> image_names([Source("a.tif", b""), Source("a.tif", b"")])
    ['a.tif', 'a.tif (2)']
    """
    uses, names = Counter(file.name for file in files), []
    seen: Counter[str] = Counter()
    for file in files:
        name = str(file) if isinstance(file, Path) and uses[file.name] > 1 else file.name
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
