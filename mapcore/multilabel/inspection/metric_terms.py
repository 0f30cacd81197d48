"""The terms of a metric: which ranks, cells and pairs it counts in a small example."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import rankdata

from mapcore.errors import check_choice
from mapcore.multilabel.metrics import METRICS, multilabel_scores
from mapcore.multilabel.targets import as_indicators


@dataclass(frozen=True, eq=False)
class Ranking:
    """One row's labels, or one label's rows. Tied scores share the worst of their ranks."""

    truth: np.ndarray
    scores: np.ndarray
    predicted: np.ndarray

    @property
    def ranks(self) -> np.ndarray:
        return rankdata(-self.scores, method="max").astype(int)

    @property
    def n_pairs(self) -> int:
        """The number of ways to pair a true entry with a false one."""
        return int(self.truth.sum() * (~self.truth).sum())

    @property
    def wrong_pairs(self) -> np.ndarray:
        """The (true, false) positions in which the true entry does not score higher."""
        beaten = self.scores[:, None] <= self.scores
        return np.argwhere(self.truth[:, None] & ~self.truth & beaten)


@dataclass(frozen=True, eq=False)
class Terms:
    """What is counted in one ranking: ``marked`` entries or ``pairs`` of positions.

    ``fractions`` are (numerator, denominator), and their mean is the ranking's ``value``.
    """

    ranking: Ranking
    marked: np.ndarray
    pairs: np.ndarray
    fractions: list[tuple[float, int]]

    @property
    def value(self) -> float:
        return float(np.mean([top / bottom for top, bottom in self.fractions]))


def terms_of(metric: str, Y: Any, scores: Any, predicted: Any) -> dict[int, Terms]:
    """The terms of each row, or of each label for macro AUC. The metric is their mean value.

    Rows and labels that `multilabel_scores` leaves out are missing here too.

    >>> terms_of("ranking_loss", [[1, 0, 0]], [[0.5, 0.9, 0.1]], [[0, 1, 0]])[0].fractions
    [(1, 2)]
    """
    check_choice("metric", metric, METRICS)
    multilabel_scores(Y, scores, predicted)  # refuses the same input as the metrics do
    tables = [as_indicators(Y), np.asarray(scores, float), as_indicators(predicted)]
    if metric == "macro_auc":
        tables = [table.T for table in tables]
    rankings = (Ranking(*line) for line in zip(*tables, strict=True))
    return {
        index: _STEPS[metric](ranking)
        for index, ranking in enumerate(rankings)
        if ranking.n_pairs or metric == "hamming_loss"
    }


def _average_precision(ranking: Ranking) -> Terms:
    ranks = np.sort(ranking.ranks[ranking.truth])
    fractions = [(int((ranks <= rank).sum()), int(rank)) for rank in ranks]
    return _by_entries(ranking, ranking.truth, *fractions)


def _macro_auc(ranking: Ranking) -> Terms:
    true, false = ranking.scores[ranking.wrong_pairs.T]
    return _by_pairs(ranking, ranking.n_pairs - len(true) + int((true == false).sum()) / 2)


def _hamming_loss(ranking: Ranking) -> Terms:
    wrong = ranking.truth != ranking.predicted
    return _by_entries(ranking, wrong, (int(wrong.sum()), len(wrong)))


def _coverage(ranking: Ranking) -> Terms:
    deepest = int(ranking.ranks[ranking.truth].max())
    last = ranking.truth & (ranking.ranks == deepest)
    return _by_entries(ranking, last, (deepest - 1, len(last)))


def _one_error(ranking: Ranking) -> Terms:
    wrong = (ranking.scores == ranking.scores.max()) & ~ranking.truth
    return _by_entries(ranking, wrong, (int(wrong.any()), 1))


def _ranking_loss(ranking: Ranking) -> Terms:
    return _by_pairs(ranking, len(ranking.wrong_pairs))


def _by_entries(ranking: Ranking, marked: np.ndarray, *fractions: tuple[float, int]) -> Terms:
    return Terms(ranking, marked, np.empty((0, 2), int), list(fractions))


def _by_pairs(ranking: Ranking, count: float) -> Terms:
    unmarked = np.zeros_like(ranking.truth)
    return Terms(ranking, unmarked, ranking.wrong_pairs, [(count, ranking.n_pairs)])


_STEPS: dict[str, Callable[[Ranking], Terms]] = {
    "average_precision": _average_precision,
    "macro_auc": _macro_auc,
    "hamming_loss": _hamming_loss,
    "coverage": _coverage,
    "one_error": _one_error,
    "ranking_loss": _ranking_loss,
}
