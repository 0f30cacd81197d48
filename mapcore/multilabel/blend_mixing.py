"""From the parts' leave-one-out outputs to each label's probability."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls
from scipy.special import expit

from mapcore.multilabel.calibration import fit_sigmoids


@dataclass(frozen=True)
class Mixer:
    weights: np.ndarray
    slope: np.ndarray
    level: np.ndarray

    @classmethod
    def learn(cls, outputs: np.ndarray, present: np.ndarray) -> "Mixer":
        weights = mixing_weights(outputs, present)
        return cls(weights, *fit_sigmoids(outputs @ weights, present))

    def probabilities(self, outputs: np.ndarray) -> np.ndarray:
        return expit(outputs @ self.weights * self.slope + self.level)


def mixing_weights(outputs: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Non-negative least squares on rows × labels × parts, scaled to a sum of one."""
    centered = (outputs - outputs.mean(axis=0)).reshape(present.size, -1)
    weights = nnls(centered, (present - present.mean(axis=0)).ravel())[0]
    return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))
