"""The `regions` method, which is ours: watershed patches, merged by two small learned networks."""

from mapcore.imaging.regions.tree import (
    CUT_HEIGHTS,
    DEFAULT_DETAIL,
    RegionTree,
    build_tree,
    join_patches,
)

__all__ = ["CUT_HEIGHTS", "DEFAULT_DETAIL", "RegionTree", "build_tree", "join_patches"]
