"""A program written against a release keeps working."""

import json
from pkgutil import resolve_name

import pytest

from mapcore.old_paths import MOVED
from mapcore.ui.navigation import PAGES
from tests.released.surface import RELEASES, flags, members, signature

SURFACES = {f.parent.name: json.loads(f.read_bytes()) for f in RELEASES.glob("*/surface.json")}


def breaks(old, new):
    """The parameters for which a call of ``old`` fails, or means something else, with ``new``."""
    added = [name for name in new.keys() - old.keys() if new[name]["default"] == "required"]
    return added + [
        name
        for name, was in old.items()
        if name not in new
        or was["place"] not in (None, new[name]["place"])
        or was["default"] not in ("required", new[name]["default"])
    ]


@pytest.mark.parametrize(
    ("later", "broken"),
    [
        (lambda a, b=1, d=0, *, c=2: 0, []),
        (lambda a=0, b=1, c=2: 0, []),
        (lambda a, *, c=2: 0, ["b"]),
        (lambda a, d=0, b=1, c=2: 0, ["b"]),
        (lambda a, b=1, *, c=3: 0, ["c"]),
        (lambda a, b=1, *, c=2, d: 0, ["d"]),
    ],
)
def test_the_check_tells_an_addition_from_a_break(later, broken):
    assert breaks(signature(lambda a, b=1, *, c=2: 0), signature(later)) == broken


@pytest.mark.parametrize("release", SURFACES)
def test_released_names_take_the_calls_that_they_took(release):
    broken = {}
    for name, old in SURFACES[release]["api"].items():
        thing = resolve_name(name)
        broken[name], has = breaks(old["call"], signature(thing)), members(thing)
        for member, call in old["members"].items():
            broken[f"{name}.{member}"] = breaks(call, has[member]) if member in has else "gone"
    assert {name: fault for name, fault in broken.items() if fault} == {}


@pytest.mark.parametrize("release", SURFACES)
def test_released_flags_keep_their_choices_and_defaults(release):
    today = flags()
    for command, old_flags in SURFACES[release]["flags"].items():
        for flag, old in old_flags.items():
            assert set(old["choices"]) <= set(today[command][flag]["choices"]), (command, flag)
            assert old["default"] == today[command][flag]["default"], (command, flag)


def test_released_routes_remain():
    assert {"home", "explore", "segment", "classify", "learn"} <= set(PAGES)


@pytest.mark.parametrize("old", MOVED)
def test_an_old_path_gives_the_very_module_at_the_new_one(old):
    module = resolve_name(f"{old}:")
    assert module is resolve_name(f"{MOVED[old]}:")
    assert module.__spec__.name == MOVED[old]
