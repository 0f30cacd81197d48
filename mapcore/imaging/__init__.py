"""Image segmentation (Frigui, section 4.2): pixel features, their scores and the strategies."""

from mapcore.imaging.analysis import ImageAnalysis, analyze_image
from mapcore.imaging.features import FEATURE_NAMES, pixel_features
from mapcore.imaging.segmentation import METHODS, Segmentation, segment

__all__ = [
    "FEATURE_NAMES",
    "METHODS",
    "ImageAnalysis",
    "Segmentation",
    "analyze_image",
    "pixel_features",
    "segment",
]
