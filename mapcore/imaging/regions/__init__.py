"""The `regions` method, which is ours: watershed patches, merged by two small learned networks.

`edges` and `cues` measure the picture and its patches, `merging` prices each merge with a
`network`, and `tree` orders the merges and cuts them at any detail.
"""

from mapcore.imaging.regions.tree import (
    CUT_HEIGHTS,
    DEFAULT_DETAIL,
    RegionTree,
    build_tree,
    join_patches,
)

__all__ = ["CUT_HEIGHTS", "DEFAULT_DETAIL", "RegionTree", "build_tree", "join_patches"]
