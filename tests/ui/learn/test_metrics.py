import pytest

BY_HAND = {
    "ranking_loss": (0 + 2 / 4 + 1 / 4 + 0) / 4,
    "average_precision": (1 + (1 / 2 + 2 / 3) / 2 + (1 + 2 / 3) / 2 + 1) / 4,
    "coverage": (1 + 2 + 2 + 0) / 16,
    "one_error": 1 / 4,
    "hamming_loss": 5 / 16,
    "macro_auc": (1 + 3 / 4 + 3 / 4 + 1) / 4,
}
RAISED = "0.9_0.6_0.3_0.1_0.2_0.7_0.6_0.4_0.6_0.9_0.2_0.1_0.7_0.8_0.6_0.9"


def equation(page):
    return page.latex[0].value.strip("$\n")


def test_each_metric_by_hand(open_lesson, run_code):
    page = open_lesson(8)
    for metric, value in BY_HAND.items():
        page.selectbox("learn-8-metric").set_value(metric).run()
        assert equation(page).endswith(f"= {value:.3f}")
        assert f"{metric} {value:.3f}" in run_code(page)


def test_the_threshold(open_lesson):
    page = open_lesson(8, metric="hamming_loss")
    page.slider("learn-8-threshold").set_value(0.35).run()
    assert equation(page).endswith("(0 + 0.25 + 0.5 + 0) = 0.188")


def test_the_exercise_from_a_link_and_reset(open_lesson, run_code):
    page = open_lesson(8, scores=RAISED)
    assert RAISED in str(page.query_params["scores"])
    raised = set(run_code(page).splitlines())
    next(button for button in page.button if button.label == "Reset").click().run()
    changed = raised - set(run_code(page).splitlines())
    assert {line.split()[0] for line in changed} == {"hamming_loss", "macro_auc"}
    assert "scores" not in page.query_params


@pytest.mark.parametrize("bad", ["x", "0.1_0.2", RAISED[:-3] + "nan", RAISED[:-3] + "7"])
def test_bad_scores_fall_back(open_lesson, bad):
    page = open_lesson(8, scores=bad)
    assert equation(page).endswith("= 0.188")
    assert "scores" not in page.query_params
