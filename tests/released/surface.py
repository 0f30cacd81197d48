"""What programs may rely on: names, signatures, flags and routes.

``python -m tests.released.surface FOLDER`` writes them to ``FOLDER/surface.json`` for a release.
"""

import dataclasses
import inspect
import json
import sys
from pathlib import Path
from pkgutil import resolve_name

import mapcore
from mapcore.cli import main

RELEASES = Path(__file__).parents[1] / "data" / "released"
PLAIN = (type(None), bool, int, float, str)


def signature(thing):
    """Each named parameter's place, unless it is keyword-only, and its default."""
    if not callable(thing) or thing is mapcore.InputError:
        return {}
    return {
        p.name: {"place": None if p.kind == p.KEYWORD_ONLY else place, "default": default_of(p)}
        for place, p in enumerate(inspect.signature(thing).parameters.values())
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    }


def default_of(parameter):
    if parameter.default is parameter.empty:
        return "required"
    return [parameter.default] if isinstance(parameter.default, PLAIN) else "optional"


def members(thing):
    """The public methods, properties and fields that a class of ours has."""
    ours = [c for c in getattr(thing, "__mro__", ()) if c.__module__.startswith("mapcore")]
    names = {name for cls in ours for name in vars(cls)}
    if dataclasses.is_dataclass(thing):
        names |= {field.name for field in dataclasses.fields(thing)}
    return {
        name: signature(getattr(thing, name, None))
        for name in sorted(names)
        if not name.startswith(("_", "set_"))
    }


def flags():
    """For each command, each flag's choices, where it has any, and its plain default."""
    commands = {name: main.get_command(None, name) for name in main.list_commands(None)}
    return {
        name: {
            flag: {
                "choices": list(getattr(option.type, "choices", ())),
                "default": option.default if isinstance(option.default, PLAIN) else None,
            }
            for option in command.params
            for flag in option.opts
            if flag.startswith("-")
        }
        for name, command in commands.items()
    }


def record(folder, names):
    things = {name: resolve_name(name) for name in sorted(names)}
    api = {name: {"call": signature(t), "members": members(t)} for name, t in things.items()}
    lines = [f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in api.items()]
    text = '{"api": {\n' + ",\n".join(lines) + f'\n}},\n"flags": {json.dumps(flags())}}}\n'
    (folder / "surface.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    earlier = [json.loads(file.read_bytes())["api"] for file in RELEASES.glob("*/surface.json")]
    record(Path(sys.argv[1]), {f"mapcore:{name}" for name in mapcore.__all__}.union(*earlier))
