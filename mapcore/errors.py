"""The one error that users are meant to see, and the parameter checks that raise it."""

import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real


class InputError(ValueError):
    """Something the user can mend: the message names the cause and the remedy.

    It is a `ValueError`, and its message is fit to be shown to users as it is.

    Examples
    --------
    >>> import mapcore
    >>> mapcore.MembershipMap(kind="hard").fit([[1.0], [2.0]])
    Traceback (most recent call last):
    mapcore.errors.InputError: kind='hard' is not known. Choose from ...
    """


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a parameter that is not one of ``choices``."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name}={value!r} is not known. Choose from {quoted(choices)}.")


def check_flag(name: str, value: object) -> None:
    """Refuse a parameter that is not True or False: the text "no" would count as true."""
    if value not in (True, False):
        raise InputError(f"{name}={value!r} is not known. Give True or False.")


def check_count(name: str, value: object, least: int = 1, most: float = math.inf) -> None:
    """Refuse a parameter that is not a whole number from ``least`` to ``most``."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        bounds = f"of at least {least}" if math.isinf(most) else f"from {least} to {most:,}"
        raise InputError(f"{name}={value!r} is out of range. Give a whole number {bounds}.")


def check_number(
    name: str, value: object, low: float, high: float = math.inf, *, above: bool = False
) -> None:
    """Refuse a parameter outside ``[low, high]``, or outside ``(low, high]`` with ``above``."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not (math.isfinite(number) and low <= number <= high) or (above and number == low):
        bounds = f"above {low:g}" if above else f"of at least {low:g}"
        bounds += "" if math.isinf(high) else f" and at most {high:g}"
        raise InputError(f"{name}={value!r} is out of range. Give a number {bounds}.")


def quoted(names: Iterable[object], most: int = 6) -> str:
    """List names for a message.

    >>> quoted("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    words = [f"'{name}'" for name in names]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Write a count with its noun.

    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
