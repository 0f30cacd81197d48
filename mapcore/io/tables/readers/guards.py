"""The refusals that the format readers share."""

from collections.abc import Iterator
from contextlib import contextmanager

from mapcore import limits
from mapcore.errors import InputError


def damaged(name: str, kind: str) -> InputError:
    return InputError(
        f"{name} looks like {kind}, but it is damaged or incomplete. Save or download it again."
    )


@contextmanager
def decoding(name: str, kind: str) -> Iterator[None]:
    """Blame the file for whatever a decoder raises: damage shows as almost any exception."""
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(
            f"{name} needs more memory than is free, or it is damaged. Keep fewer rows or columns."
        ) from error
    except NotImplementedError as error:
        raise InputError(
            f"{name} is {kind} with a feature that cannot be read ({error}). Save it as CSV."
        ) from error
    except Exception as error:
        raise damaged(name, kind) from error


def check_unpacked(name: str, size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of "
            f"{limits.MAX_UNPACKED_BYTES / 2**20:,.0f} MB. Split it into smaller files."
        )


def check_values(name: str, count: int) -> None:
    """Refuse too many values, where lists make them more than rows × columns."""
    if count > limits.MAX_CELLS:
        raise InputError(
            f"{name} holds {count:,} values and the limit is {limits.MAX_CELLS:,} cells. "
            "Keep fewer rows or columns."
        )
