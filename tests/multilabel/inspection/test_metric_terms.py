import numpy as np
import pytest

from mapcore import InputError, multilabel_scores
from mapcore.multilabel.inspection.metric_terms import terms_of
from mapcore.multilabel.metrics import METRICS


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("seed", range(5))
def test_the_working_adds_up_to_the_metric_despite_ties(metric, seed):
    random = np.random.default_rng(seed)
    truth, scores = random.random((12, 4)) < 0.4, random.integers(0, 4, (12, 4)) / 3
    truth[:, 3] = truth[0] = False
    values = [line.value for line in terms_of(metric, truth, scores, scores > 0.5).values()]
    assert np.mean(values) == pytest.approx(multilabel_scores(truth, scores, scores > 0.5)[metric])


@pytest.mark.parametrize(
    ("metric", "marked", "pairs", "fractions"),
    [
        ("average_precision", [2, 3], [], [(1, 2), (2, 3)]),
        ("coverage", [3], [], [(2, 4)]),
        ("one_error", [1], [], [(1, 1)]),
        ("hamming_loss", [1, 3], [], [(2, 4)]),
        ("ranking_loss", [], [[2, 1], [3, 1]], [(2, 4)]),
    ],
)
def test_one_row_by_hand(metric, marked, pairs, fractions):
    line = terms_of(metric, [[0, 0, 1, 1]], [[0.2, 0.7, 0.6, 0.4]], [[0, 1, 1, 0]])[0]
    assert np.flatnonzero(line.marked).tolist() == marked
    assert (line.pairs.tolist(), line.fractions) == (pairs, fractions)


def test_unequal_shapes_are_refused():
    with pytest.raises(InputError, match="shapes"):
        terms_of("coverage", [[1, 0]], [[0.1, 0.2, 0.3]], [[1, 0]])
