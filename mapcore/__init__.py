"""See what is typical, strange or on a boundary in tables and photographs."""

from mapcore.errors import InputError

__all__ = ["InputError"]
