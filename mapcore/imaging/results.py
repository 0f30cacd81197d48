"""`Segmentation`, the result of every method, and its two forms."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mapcore.imaging.scaling import cheapest_labels, resize
from mapcore.imaging.upscaling import refine_labels, sample_labels


@dataclass(frozen=True, eq=False)
class Segmentation(ABC):
    """Segments numbered from 0 to ``n_segments`` − 1, darkest first.

    A plain picture gives fewer segments than were asked for. For a clustering method, ``seconds``
    is the time spent clustering ``n_clustered`` pixels in ``n_iter`` updates, without the analysis
    that those methods share. For ``regions`` it is the whole time from the picture to the cut,
    with ``n_clustered`` patches and ``n_iter`` merges.
    """

    method: str
    full_shape: tuple[int, int]
    n_segments: int
    seconds: float
    n_clustered: int
    n_iter: int

    @cached_property
    def labels(self) -> np.ndarray:
        """The int32 label map at the picture's own size, computed when first asked for."""
        return self.labels_at(self.full_shape)

    @abstractmethod
    def labels_at(self, shape: tuple[int, int]) -> np.ndarray:
        """The label map at any height and width, such as a preview's."""


@dataclass(frozen=True, eq=False)
class ClusterSegmentation(Segmentation):
    """``costs`` holds each working pixel's squared distance to each segment's centre."""

    costs: np.ndarray

    def labels_at(self, shape: tuple[int, int]) -> np.ndarray:
        return cheapest_labels(self.costs, shape)


@dataclass(frozen=True, eq=False)
class RegionSegmentation(Segmentation):
    """Labels at the working size, and the original picture whose edges guide a larger map."""

    working_labels: np.ndarray
    original: np.ndarray

    def labels_at(self, shape: tuple[int, int]) -> np.ndarray:
        if shape[0] * shape[1] <= self.working_labels.size:
            return sample_labels(self.working_labels, shape)
        return refine_labels(self.working_labels, resize(self.original, shape))
