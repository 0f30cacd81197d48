"""What every way of segmenting a picture starts from: its pixels' features and scores."""

from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np

from mapcore import progress
from mapcore.imaging.features import FEATURE_WEIGHTS, pixel_features
from mapcore.imaging.scaling import as_rgb, shrink
from mapcore.membership import MembershipMap, Roles, Scores, find_cutoffs

ROLE_SHARE = 0.05  # the paper's share of seed, of noise and of boundary pixels


@dataclass(frozen=True, eq=False)
class ImageAnalysis:
    """A picture at the working size. Only ``full_shape`` refers to the original.

    ``scores`` has one value per pixel, row by row, and ``membership`` is the map fitted to the
    features. ``seconds`` is the time that the analysis took.
    """

    full_shape: tuple[int, int]
    pixels: np.ndarray
    features: np.ndarray
    membership: MembershipMap
    scores: Scores
    seconds: float

    @property
    def shape(self) -> tuple[int, int]:
        """The working height and width."""
        return self.pixels.shape[0], self.pixels.shape[1]

    @property
    def typicality(self) -> np.ndarray:
        """Eq. 5 as a picture."""
        return self.scores.typicality.reshape(self.shape)

    @property
    def purity(self) -> np.ndarray:
        """Eq. 6 as a picture."""
        return self.scores.purity.reshape(self.shape)

    @property
    def points(self) -> np.ndarray:
        """Pixels × 6 features, weighted so that colour and texture both count in a distance."""
        rows = self.features.reshape(-1, len(FEATURE_WEIGHTS))
        return np.multiply(rows, FEATURE_WEIGHTS, order="F")  # clusters faster column by column

    def roles(
        self, seed: float = ROLE_SHARE, noise: float = ROLE_SHARE, boundary: float = ROLE_SHARE
    ) -> Roles:
        """The given shares of seed, noise and boundary pixels, row by row."""
        # A plain backdrop scores the same all over; part its pixels so that it can give seeds.
        nudge = 1 - 1e-6 * np.random.default_rng(0).random(len(self.scores.typicality))
        scores = replace(self.scores, typicality=self.scores.typicality * nudge)
        return find_cutoffs(scores, seed, noise, boundary, noise_score="typicality").apply(scores)


def analyze_image(image: Any) -> ImageAnalysis:
    """Compute the features, typicality and purity of a grey or RGB array.

    >>> analyze_image(np.zeros((4, 6))).typicality.shape
    (4, 6)
    """
    started = perf_counter()
    with progress.stage(0, 0.4, "Measuring colour and texture"):
        full = as_rgb(image)
        pixels = shrink(full)
        features = pixel_features(pixels)
    with progress.stage(0.4, 1, "Scoring the pixels"):
        rows = features.reshape(-1, features.shape[-1])
        # Pixels are bounded and hold no typing errors, so the paper's plain clustering is safe.
        membership = MembershipMap(robust=False).fit(rows)
        scores = membership.scores(rows)
    full_shape = full.shape[0], full.shape[1]
    return ImageAnalysis(full_shape, pixels, features, membership, scores, perf_counter() - started)
