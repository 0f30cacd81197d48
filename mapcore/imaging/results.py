"""`Segmentation`, the result of every method, and its forms."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from mapcore.imaging.scaling import cheapest_labels, resize, shrink
from mapcore.imaging.upscaling import refine_labels, sample_labels

PREVIEW_PIXELS = 400_000


@dataclass(frozen=True, eq=False, repr=False)
class Segmentation(ABC):
    """What `segment` returns. A notebook shows it as a picture.

    Parameters
    ----------
    method : str
        The method that made it.
    full_shape : tuple of int
        The picture's height and width.
    n_segments : int
        How many were found. A plain picture gives fewer than were asked for.
    seconds : float
        For ``"regions"``, the whole time from the picture to the cut, and likewise for
        ``"objects"``. For the others, the time spent clustering, without their shared analysis.
    n_clustered : int
        The number of pixels clustered, or of patches for ``"regions"``.
    n_iter : int
        The number of updates of the centres, or of merges for ``"regions"``.
    original : ndarray of shape (height, width, 3)
        The picture.

    Attributes
    ----------
    labels : ndarray of shape (height, width)
        Each pixel's segment, from 0 to ``n_segments`` − 1, darkest first. For
        ``"objects"``, 0 is the background and the objects run from 1 to ``n_segments``.

    Examples
    --------
    >>> from mapcore import segment
    >>> segment([[0, 0, 255, 255] * 10] * 20, n_segments=1)
    Segmentation(method='regions', n_segments=1, full_shape=(20, 40))
    """

    method: str
    full_shape: tuple[int, int]
    n_segments: int
    seconds: float
    n_clustered: int
    n_iter: int
    original: np.ndarray = field(default_factory=lambda: np.empty((0, 0, 3)), kw_only=True)

    @cached_property
    def labels(self) -> np.ndarray:
        """The int32 label map at the picture's own size, computed when first asked for."""
        return self.labels_at(self.full_shape)

    @abstractmethod
    def labels_at(self, shape: tuple[int, int]) -> np.ndarray:
        """The int32 label map at any height and width, such as a preview's."""

    def plot(self) -> Any:
        """Draw the picture with each segment tinted, outlined and numbered.

        Returns
        -------
        plotly.graph_objects.Figure
            A notebook shows it; elsewhere, call its ``show`` or ``write_html``.
        """
        from mapcore.plots import notebook

        return notebook.picture_figure(self._repr_png_())

    def _repr_png_(self) -> bytes:
        from mapcore.plots import notebook

        pixels = shrink(self.original, PREVIEW_PIXELS)
        return notebook.segments_png(pixels, self.labels_at((pixels.shape[0], pixels.shape[1])))

    def __repr__(self) -> str:
        fields = f"method={self.method!r}, n_segments={self.n_segments}"
        return f"Segmentation({fields}, full_shape={self.full_shape})"


@dataclass(frozen=True, eq=False, repr=False)
class ClusterSegmentation(Segmentation):
    """``costs`` holds each working pixel's squared distance to each segment's centre."""

    costs: np.ndarray

    def labels_at(self, shape: tuple[int, int]) -> np.ndarray:
        return cheapest_labels(self.costs, shape)


@dataclass(frozen=True, eq=False, repr=False)
class RegionSegmentation(Segmentation):
    """Labels at the working size. The original picture's edges guide a larger map."""

    working_labels: np.ndarray

    def labels_at(self, shape: tuple[int, int]) -> np.ndarray:
        if shape[0] * shape[1] <= self.working_labels.size:
            return sample_labels(self.working_labels, shape)
        return refine_labels(self.working_labels, resize(self.original, shape))


@dataclass(frozen=True, eq=False, repr=False)
class ObjectSegmentation(Segmentation):
    """``objects`` is the label map at full resolution. Nothing is clustered to make it."""

    objects: np.ndarray

    def labels_at(self, shape: tuple[int, int]) -> np.ndarray:
        return self.objects if shape == self.full_shape else sample_labels(self.objects, shape)
