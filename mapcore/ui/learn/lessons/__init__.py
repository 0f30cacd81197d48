"""The course, in order. Each module has a ``LESSON``."""

from importlib import import_module

from mapcore.ui.learn.lesson import Lesson

_MODULES = {
    "belonging": "Three ways to belong",
    "cmeans": "Fuzzy c-means step by step",
    "columns": "From columns to a map",
    "roles": "Seeds, noise and boundaries",
    "fooled": "Where the map is fooled",
    "seeding": "Segmenting from seeds",
    "atom": "ATOM in two dimensions",
    "metrics": "The six multi-label metrics",
}
TITLES = dict(enumerate(_MODULES.values(), start=1))


def load(number: int) -> Lesson:
    return import_module(f"{__name__}.{list(_MODULES)[number - 1]}").LESSON
