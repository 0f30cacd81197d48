"""A PNG's text and colour profile, which may be far larger than Pillow accepts."""

import struct
import zlib
from contextlib import suppress
from typing import Any

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_MOST_BYTES = 64 * 2**20
_ORIENTING = (b"XML:com.adobe.xmp", b"Raw profile type exif")  # the texts that may hold a turn


def split_metadata(data: bytes) -> tuple[bytes, dict[str, Any]]:
    """The file without those chunks, and what matters of them, under Pillow's ``info`` keys."""
    kept, at = [SIGNATURE], len(SIGNATURE)
    wanted: dict[str, tuple[bytes, bytes]] = {}
    while at + 12 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        chunk, at = data[at : at + length + 12], at + length + 12
        if kind in (b"iCCP", b"tEXt", b"zTXt", b"iTXt"):
            keyword, _, body = chunk[8:-4].partition(b"\0")
            if kind == b"iCCP" or keyword in _ORIENTING:
                wanted["icc_profile" if kind == b"iCCP" else keyword.decode()] = kind, body
        else:
            kept.append(chunk)
        if kind == b"IEND":
            break
    info = {}
    for key, (kind, body) in wanted.items():
        with suppress(zlib.error, IndexError):  # broken metadata leaves the pixels usable
            content = _content(kind, body)
            info[key] = content if kind == b"iCCP" else content.decode(errors="replace")
    return b"".join(kept), info


def _content(kind: bytes, body: bytes) -> bytes:
    if kind == b"iTXt":  # a flag, a method, a language and a translated keyword come first
        packed, body = bool(body[0]), body[2:].split(b"\0", 2)[2]
    elif packed := kind != b"tEXt":
        body = body[1:]
    return zlib.decompressobj().decompress(body, _MOST_BYTES) if packed else body
