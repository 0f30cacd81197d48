"""Choose a raster's channels by name or position."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral

import numpy as np

from mapcore.errors import InputError, quoted
from mapcore.imaging.raster import Raster

Channels = Sequence[str | int] | str | int | None


def with_channels(raster: Raster, channels: Sequence[str | int] | str | int) -> Raster:
    """The raster with only these channels, by name or position, in their order."""
    wanted = (
        list(channels) if np.iterable(channels) and not isinstance(channels, str) else [channels]
    )
    kept = list(dict.fromkeys(channel_position(raster, channel) for channel in wanted))
    if not kept:
        raise InputError(f"No channel is chosen. Choose from {quoted(raster.channel_names)}.")
    if kept == list(range(len(raster.channel_names))):
        return raster
    names = tuple(raster.channel_names[at] for at in kept)
    return replace(raster, pixels=raster.pixels[..., kept], channel_names=names, to_srgb=None)


def channel_position(raster: Raster, channel: object) -> int:
    """Where a channel is, given its position or its name in any case.

    A number typed as text counts from 1, so that "2" is "channel 2".
    """
    names = raster.channel_names
    if isinstance(channel, Integral) and is_position(channel, len(names)):
        return int(channel)
    for spell in str, str.casefold:
        if isinstance(channel, str) and spell(channel) in (spelled := list(map(spell, names))):
            return spelled.index(spell(channel))
    if isinstance(channel, str) and channel.isdecimal() and 1 <= int(channel) <= len(names):
        return int(channel) - 1  # only now, since a channel may be named for a wavelength
    first = 1 if isinstance(channel, str) else 0
    raise InputError(
        f"{raster.name} has no channel {channel!r}. Choose from {quoted(names, 12)}, "
        f"or give a number from {first} to {len(names) - 1 + first}."
    )


def is_position(value: object, length: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and 0 <= int(value) < length
