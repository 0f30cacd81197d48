"""Image segmentation. `segmentation.segment` runs every automatic method.

Frigui's section 4.2, in order:

=======================================  ====================================================
Six colour and texture features          `features.pixel_features`
Typicality (eq. 5) and purity (eq. 6)    `analysis.analyze_image`
Seed, noise and boundary pixels          `analysis.ImageAnalysis.roles`
Figure 3's three ways to cluster         `segmentation.segment`, with `membership.strategies`
Its claims, measured on one picture      `claims.weigh_claims`
=======================================  ====================================================

Our own methods are the folders `regions` (the default) and `strokes`, which share the region
adjacency `graph`. `scaling` and `upscaling` go to the working size and back. `pixels` and
`objects` work at full resolution, on the stored values of a `raster`, which `display` makes
visible. `results` holds label maps, `measurements` describes their regions, and `metrics` and
`comparison` score them.
"""

from mapcore.imaging.analysis import ImageAnalysis, analyze_image
from mapcore.imaging.features import FEATURE_NAMES, pixel_features
from mapcore.imaging.metrics import SegmentationScores, segmentation_scores
from mapcore.imaging.regions import RegionTree, build_tree
from mapcore.imaging.results import Segmentation
from mapcore.imaging.segmentation import METHODS, segment
from mapcore.imaging.upscaling import refine_labels

__all__ = [
    "FEATURE_NAMES",
    "METHODS",
    "ImageAnalysis",
    "RegionTree",
    "Segmentation",
    "SegmentationScores",
    "analyze_image",
    "build_tree",
    "pixel_features",
    "refine_labels",
    "segment",
    "segmentation_scores",
]
