"""Image segmentation (Frigui, section 4.2): pixel features, their scores and the strategies."""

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
