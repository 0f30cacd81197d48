"""Platt's sigmoids, fitted for every label at once on outputs for held-out rows."""

import numpy as np
from scipy.special import expit, logit

LEAST_SLOPE = 0.01


def fit_sigmoids(outputs: np.ndarray, present: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each label's slope and intercept, so that P(present) = expit(slope · output + intercept).

    A rare label says little about its own slope and can even suggest a negative one. Slopes are
    therefore drawn toward the labels' average, and are kept positive.
    """
    positives, negatives = present.sum(axis=0), (~present).sum(axis=0)
    goal = np.where(present, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    means = outputs.mean(axis=0)
    centered = outputs - means
    slope, _ = _newton(centered, goal, prior=2.0, precision=0.01)
    usual = max(float(np.average(slope, weights=np.minimum(positives, negatives))), 1.0)
    slope, level = _newton(centered, goal, prior=usual, precision=4 / usual**2)
    slope = np.maximum(slope, LEAST_SLOPE)
    return slope, level - slope * means


def _newton(
    outputs: np.ndarray, goal: np.ndarray, prior: float, precision: float
) -> tuple[np.ndarray, np.ndarray]:
    """Minimise each label's log loss + precision · (slope − prior)² / 2."""

    def loss(slope: np.ndarray, level: np.ndarray) -> np.ndarray:
        odds = slope * outputs + level
        penalty = precision * (slope - prior) ** 2 / 2
        return (np.logaddexp(0, odds) - goal * odds).sum(axis=0) + penalty

    slope, level = np.zeros(goal.shape[1]), logit(goal.mean(axis=0))
    best, stride = loss(slope, level), np.ones_like(slope)
    for _ in range(100):
        probability = expit(slope * outputs + level)
        error, weight = probability - goal, probability * (1 - probability)
        by_slope = (error * outputs).sum(axis=0) + precision * (slope - prior)
        by_level = error.sum(axis=0)
        if max(np.abs(by_slope).max(), np.abs(by_level).max()) < 1e-7 * len(goal):
            break
        a, b = (weight * outputs**2).sum(axis=0) + precision, (weight * outputs).sum(axis=0)
        c = weight.sum(axis=0) + 1e-12
        new_slope = slope - stride * (c * by_slope - b * by_level) / (a * c - b * b)
        new_level = level - stride * (a * by_level - b * by_slope) / (a * c - b * b)
        # A label whose step overshot stays put and tries half of it next time.
        better = (tried := loss(new_slope, new_level)) <= best * (1 + 1e-12)
        slope, level = np.where(better, new_slope, slope), np.where(better, new_level, level)
        best, stride = np.where(better, tried, best), np.where(better, 1, stride / 2)
    return slope, level
