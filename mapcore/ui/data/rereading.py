"""Read a file again with other settings, keeping the column choices that still apply."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mapcore import progress
from mapcore.errors import InputError, quoted
from mapcore.io import ReadOptions, Table
from mapcore.ui.data.correspondence import Correspondence, by_content, by_position

_CUTTING = ("separator", "header_row", "skip_below_header", "skip_at_end", "pad_short_rows")


@dataclass(frozen=True)
class Reading:
    """A table and the options that gave it.

    After a reread of the same sheet, ``moved`` says where the earlier rows and columns are, and
    ``lost`` names the types and roles that could not be kept.
    """

    table: Table
    options: ReadOptions
    moved: Correspondence | None = None
    lost: tuple[str, ...] = ()


def read_again(
    earlier: Reading | None, options: ReadOptions, read: Callable[[ReadOptions], Table]
) -> Reading:
    """Read with ``options``, whose types and roles go by the column names of ``earlier``."""
    if earlier is None or options.sheet != earlier.options.sheet:
        return Reading(read(options), options)
    if all(getattr(options, n) == getattr(earlier.options, n) for n in (*_CUTTING, "encoding")):
        table = read(options)
        return Reading(table, options, _match(earlier, table, options))

    # The new names are known only once the file has been read.
    bare = replace(options, types=None, roles=None)
    with progress.stage(0, 0.5):
        table = read(bare)
    moved = _match(earlier, table, options)
    types, no_type = moved.move_columns(options.types or {})
    roles, no_role = moved.move_columns(options.roles or {})
    lost = []
    if gone := list(dict.fromkeys([*no_type, *no_role])):
        lost.append(f"The type or role set for {quoted(gone)}: this reading has no such column.")
    unlabelled = {name: role for name, role in roles.items() if role != "label"}
    for tried in [roles] if unlabelled == roles else [roles, unlabelled]:
        carried = replace(options, types=types or None, roles=tried or None)
        try:
            with progress.stage(0.5, 1):
                table = table if carried == bare else read(carried)
            return Reading(table, carried, moved, tuple(lost))
        except InputError as error:
            labels = [name for name in tried if name not in unlabelled]
            what = "label role" if labels else "type or role"
            lost.append(f"The {what} set for {quoted(labels or types | tried)}. {error}")
    return Reading(table, bare, moved, tuple(lost))


def _match(earlier: Reading, table: Table, options: ReadOptions) -> Correspondence:
    old, new = earlier.table, table
    same_cuts = all(getattr(options, n) == getattr(earlier.options, n) for n in _CUTTING)
    same_columns = (
        old.detected.separator == new.detected.separator
        and old.frame.shape[1] == new.frame.shape[1]
    )
    same_rows = old.detected.header_row == new.detected.header_row
    if same_cuts and same_columns and same_rows and len(old.frame) == len(new.frame):
        return by_position(old.frame, new.frame)
    return by_content(old.written, new.written, same_columns)
