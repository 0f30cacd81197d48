"""Tables that are read a block of rows at a time, so that they need not fit in memory."""

from mapcore.io.blocks.table import BLOCK_MB, Block, Blocks, read_blocks

__all__ = ["BLOCK_MB", "Block", "Blocks", "read_blocks"]
