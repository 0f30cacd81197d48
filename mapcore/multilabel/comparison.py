"""Several methods on the same splits, and whether one really leads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from mapcore import progress, workers
from mapcore.errors import InputError, counted
from mapcore.multilabel.evaluation import Fold, evaluate_split, prepared
from mapcore.multilabel.metrics import ALL_METRICS
from mapcore.multilabel.splits import Split

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Lead:
    """The best method's ``margin`` over the next. ``p_value`` is NaN with only one split."""

    winner: str
    runner_up: str
    margin: float
    p_value: float

    @property
    def is_clear(self) -> bool:
        return self.p_value < SIGNIFICANCE

    @property
    def sentence(self) -> str:
        if not self.margin:
            return f"{self.winner} and {self.runner_up} are level."
        lead = f"{self.winner} leads {self.runner_up} by {self.margin:.2g}"
        if np.isnan(self.p_value):
            return f"{lead}. One split cannot tell whether that is more than noise."
        p_value = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.2g}"
        verdict = "beyond" if self.is_clear else "within"
        return f"{lead}, which is {verdict} the noise between splits ({p_value})."


@dataclass(frozen=True)
class Comparison:
    """Each method's finished folds, in the splits' order, and why any method could not run.

    Summaries use only the splits that every method with a result has finished.
    """

    splits: Sequence[Split]
    folds: Mapping[str, tuple[Fold, ...]] = field(default_factory=dict)
    failures: Mapping[str, str] = field(default_factory=dict)

    @property
    def n_shared(self) -> int:
        return min(map(len, self.folds.values()), default=0)

    def by_fold(self) -> pd.DataFrame:
        """A line for each method and finished fold, with every metric and the fit's seconds."""
        lines = [
            {"method": name, "fold": number, **fold.all_scores, "fit_seconds": fold.fit_seconds}
            for name, folds in self.folds.items()
            for number, fold in enumerate(folds, 1)
        ]
        return pd.DataFrame(lines, columns=["method", "fold", *ALL_METRICS, "fit_seconds"])

    def means(self) -> pd.DataFrame:
        """Methods × metrics, and ``fit_seconds``."""
        return self._shared().groupby("method", sort=False).mean()

    def deviations(self) -> pd.DataFrame:
        """Like `means`: the sample standard deviation between folds."""
        return self._shared().groupby("method", sort=False).std()

    def summary(self) -> pd.DataFrame:
        """A line for each method, with ``_std`` beside each mean: the table to export."""
        means, deviations = self.means(), self.deviations().add_suffix("_std")
        order = [name + ending for name in means for ending in ("", "_std")]
        return means.join(deviations)[order].assign(folds=self.n_shared).reset_index()

    def ranks(self) -> pd.DataFrame:
        """Methods × metrics, 1 for the best, as in the paper's Figure 1. Ties share a rank."""
        return (self.means()[list(ALL_METRICS)] * -_signs()).round(12).rank()

    def lead(self, metric: str = "average_precision") -> Lead | None:
        """The paired t-test of the best two, or None if there are not two to compare.

        Folds share training rows, so the variance has Nadeau and Bengio's correction.
        """
        scores = self.by_fold().pivot(index="fold", columns="method", values=metric).dropna()
        if scores.empty or scores.shape[1] < 2:
            return None
        scores *= _signs()[metric]
        winner, runner_up = scores.mean().sort_values(ascending=False).index[:2]
        gaps = (scores[winner] - scores[runner_up]).to_numpy()
        if len(gaps) < 2:
            return Lead(winner, runner_up, float(gaps.mean()), np.nan)
        overlap = np.mean([len(test) / len(train) for train, test in self.splits])
        error = max(np.sqrt((1 / len(gaps) + overlap) * gaps.var(ddof=1)), 1e-300)
        p_value = 2 * stats.t.sf(gaps.mean() / error, len(gaps) - 1)
        return Lead(winner, runner_up, float(gaps.mean()), float(p_value))

    def notes(self) -> list[str]:
        """What the methods and the metrics left out or changed, each said once."""
        first = next(iter(self.folds.values()), ())
        notes = [f"{name} could not run. {why}" for name, why in self.failures.items()]
        if rows := sum(fold.scores.rows_left_out for fold in first):
            notes.append(
                f"Left out of the four ranking scores: {counted(rows, 'test row')} with no label "
                "or every label."
            )
        if labels := max((fold.scores.labels_left_out for fold in first), default=0):
            notes.append(
                f"Left out of a fold's macro AUC: up to {counted(labels, 'label')} that all or "
                "none of its test rows had."
            )
        return notes + self._fitting_notes()

    def _fitting_notes(self) -> list[str]:
        places: dict[str, list[tuple[str, int]]] = {}
        for name, folds in self.folds.items():
            for number, fold in enumerate(folds, 1):
                for note in fold.notes:
                    places.setdefault(note, []).append((name, number))
        notes = []
        for note, where in places.items():
            names, numbers = (list(dict.fromkeys(part)) for part in zip(*where, strict=True))
            scope = names if len(names) < len(self.folds) else []
            if len(numbers) < self.n_shared:
                scope = [*scope, f"fold {', '.join(map(str, numbers))}"]
            notes.append(f"{note} ({', '.join(scope)})" if scope else note)
        return notes

    def _shared(self) -> pd.DataFrame:
        lines = self.by_fold()
        return lines[lines["fold"] <= self.n_shared].drop(columns="fold")


def compare(
    models: Mapping[str, Any],
    X: Any,
    Y: Any,
    splits: Sequence[Split],
    finished: Mapping[str, Sequence[Fold]] | None = None,
    run: workers.Runner = workers.here,
) -> Iterator[Comparison]:
    """Yield the comparison so far, at first and after every fit, one split before the next.

    ``finished`` holds the first folds of any method from an earlier run. A method that refuses
    the data is set aside with its reason, unless all do. ``run`` may send the fits to a cluster.

    >>> from mapcore.multilabel.methods import make_model
    >>> from mapcore.multilabel.splits import k_fold_splits
    >>> X, Y = [[0], [9]] * 10, [[1, 0], [0, 1]] * 10
    >>> models = {name: make_model(name) for name in ("atom", "guess")}
    >>> *_, result = compare(models, X, Y, k_fold_splits(20, 2))
    >>> result.lead().winner
    'atom'
    """
    folds = {name: list((finished or {}).get(name, ())) for name in models}
    failures: dict[str, str] = {}

    def so_far() -> Comparison:
        shown = {name: tuple(f) for name, f in folds.items() if f and name not in failures}
        return Comparison(splits, shown, dict(failures))

    yield so_far()
    table, labels = prepared(X, Y)
    missing = [
        (n, name) for n, name in product(range(len(splits)), models) if n >= len(folds[name])
    ]
    outcomes = run(
        partial(_attempt, None if name in failures else models[name], table, labels, splits[number])
        for number, name in missing
    )
    for done, (number, name) in enumerate(missing):
        text = f"{name}, split {number + 1} of {len(splits)}"
        with progress.stage(done / len(missing), (done + 1) / len(missing), text):
            outcome = next(outcomes)
        if outcome is None or name in failures:
            continue
        if isinstance(outcome, Fold):
            folds[name].append(outcome)
        elif len(failures) == len(models) - 1:
            raise outcome
        else:
            failures[name] = str(outcome)
        yield so_far()


def _attempt(model: Any, table: Any, labels: Any, split: Split) -> Fold | InputError | None:
    """A refusal is returned, since raising it would end the other methods' fits too."""
    try:
        return None if model is None else evaluate_split(model, table, labels, split)
    except InputError as error:
        return error


def _signs() -> pd.Series:
    return pd.Series({name: 1 if m.higher_is_better else -1 for name, m in ALL_METRICS.items()})
