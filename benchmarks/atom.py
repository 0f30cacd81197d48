"""ATOM with its defaults over ten folds, beside the average precision that the paper reports."""

import argparse
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.multilabel_sets import load_set
from benchmarks.report import hardware_line, markdown_table
from mapcore.multilabel.atom import ATOMClassifier
from mapcore.multilabel.evaluation import cross_validate, k_fold_splits, summarize
from mapcore.multilabel.metrics import METRICS

PAPER_PRECISION = {"emotions": 0.8311, "scene": 0.8931, "yeast": 0.7742}
"""From Table 2 of the paper."""


def measure(X: Any, Y: Any, learner: str, seed: int) -> list[object]:
    """The six metrics' means and the median seconds for one fit."""
    splits = k_fold_splits(len(Y), 10, seed)
    folds = list(cross_validate(ATOMClassifier(learner=learner), X, Y, splits))
    return [*summarize(folds)["mean"], f"{median(fold.fit_seconds for fold in folds):.2f}"]


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="folder with the sets")
    parser.add_argument("--sets", nargs="+", default=list(PAPER_PRECISION))
    parser.add_argument("--learners", nargs="+", default=["ridge", "svm"], choices=["ridge", "svm"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0], help="seeds of the folds")
    options = parser.parse_args()

    rows = []
    for name in options.sets:
        X, Y = load_set(options.data, name)
        rows += [
            [name, learner, seed, PAPER_PRECISION.get(name, ""), *measure(X, Y, learner, seed)]
            for learner in options.learners
            for seed in options.seeds
        ]
    titles = [metric.title for metric in METRICS.values()]
    headers = ["Set", "Learner", "Fold seed", "Paper's average precision", *titles, "Fit (s)"]
    print(markdown_table(headers, rows))
    print(f"\nMeans of ten folds; the time is the median fold's. {hardware_line()}.")


if __name__ == "__main__":
    main()
