"""A file's name and bytes, wherever they came from."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mapcore import limits
from mapcore.errors import InputError

UNNAMED = "The file"
_SYSTEM_FILE = re.compile(
    r"(?:\.|~\$).*|.*(?:\.crc|:zone\.identifier|_\$folder\$)"
    r"|desktop\.ini|(?:eh)?thumbs(?:_vista)?\.db|icon\r|__macosx|@eadir|__pycache__"
    r"|\$recycle\.bin|system volume information|lost\+found"
    r"|_(?:success|temporary|(?:common_|spark_)?metadata|(?:started|committed)_\w+)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Source:
    """A file in memory. ``path`` is set when it is on disk, where it may have neighbours."""

    name: str
    data: bytes = field(repr=False)
    path: Path | None = None


def open_source(source: Any) -> Source:
    """Read a path, bytes or a binary file object. A `Source` is only checked.

    >>> open_source(b"a,b").data
    b'a,b'
    """
    if isinstance(source, Source):
        opened = source
    elif isinstance(source, str | os.PathLike):
        opened = _from_path(Path(os.path.expanduser(source)))  # noqa: PTH111 (never raises)
    elif isinstance(source, bytes | bytearray | memoryview):
        opened = Source(UNNAMED, bytes(source))
    elif hasattr(source, "read"):
        opened = _from_file(source)
    else:
        raise InputError(
            f"A {type(source).__name__} is not a file. Give a path, bytes or an open binary file."
        )
    if not opened.data:
        raise InputError(f"{opened.name} is empty. Save or download it again.")
    _check_size(opened.name, len(opened.data))
    return opened


def is_system_file(name: str) -> bool:
    """Whether a file or folder is hidden, or left by the system or a program for its own use.

    >>> [is_system_file(name) for name in ("Desktop.ini", "~$sales.xlsx", "_DSC0001.jpg")]
    [True, True, False]
    """
    return bool(_SYSTEM_FILE.fullmatch(name))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the system's refusal to read a path into a message."""
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check its name and folder.") from error
    except OSError as error:
        raise InputError(
            f"{path} cannot be read ({error.strerror}). "
            "Check its permissions, and close any program that has it open."
        ) from error


def _from_path(path: Path) -> Source:
    with reading(path):
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file inside it.")
        _check_size(path.name, path.stat().st_size)
        return Source(path.name, path.read_bytes(), path)


def _from_file(file: Any) -> Source:
    given = getattr(file, "name", None)
    name = Path(given).name if isinstance(given, str) else UNNAMED
    try:
        # An upload is read again on every rerun of a page, so start from the top.
        if hasattr(file, "seekable") and file.seekable():
            file.seek(0)
        data = file.read()
    except (OSError, ValueError) as error:
        raise InputError(f"{name} cannot be read ({error}). Open it with mode 'rb'.") from error
    on_disk = isinstance(given, str) and hasattr(file, "mode")
    return Source(
        name,
        data.encode() if isinstance(data, str) else data,
        Path(str(given)) if on_disk else None,
    )


def _check_size(name: str, size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} is {size / 2**20:,.0f} MB and the limit is "
            f"{limits.MAX_UNPACKED_BYTES / 2**20:,.0f} MB. Split it into smaller files."
        )
