"""From painted pixels' features to every pixel's probabilities."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression


@dataclass(frozen=True, eq=False)
class PixelLearner:
    weights: np.ndarray
    intercepts: np.ndarray

    @classmethod
    def fit(cls, features: np.ndarray, targets: np.ndarray, places: np.ndarray) -> Self:
        mean, spread = features.mean(axis=1), features.std(axis=1) + 1e-3
        model = LogisticRegression(C=0.01, class_weight="balanced")
        model.fit((features.T - mean) / spread, targets)
        weights = model.coef_ / spread
        both = np.column_stack([weights, model.intercept_ - weights @ mean]).astype(np.float32)
        both = np.vstack([0 * both, both]) if len(both) == 1 else both
        return cls(both[:, :-1], both[:, -1:])

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        return softmax(self.weights @ features + self.intercepts, axis=0)
