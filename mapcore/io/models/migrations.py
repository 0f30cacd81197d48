"""How the files of earlier format versions become today's models.

A new parameter, or a new dataclass field with a default, needs nothing here: a file that lacks it
gets the default. Any other change to what a class saves takes a new version, and a step that
brings the fields of the version before up to it.
"""

from collections.abc import Callable
from typing import Any

Fields = dict[str, Any]


def _renamed(old: str, new: str) -> Callable[[Fields], Fields]:
    return lambda fields: {new if name == old else name: value for name, value in fields.items()}


MIGRATIONS: dict[int, dict[str, Callable[[Fields], Fields]]] = {
    1: {},
    2: {"Mixer": _renamed("level", "intercept")},
}
"""For each version, the step that leads to it, by the type's name in `registry`."""


def current_version() -> int:
    return max(MIGRATIONS)


def migrate(type_name: str, fields: Fields, version: int) -> Fields:
    """Today's fields of an object saved at ``version``. Objects inside it are already today's."""
    for later in range(version + 1, current_version() + 1):
        if step := MIGRATIONS[later].get(type_name):
            fields = step(fields)
    return fields
