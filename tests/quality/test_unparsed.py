import pytest

from mapcore import check, read_table


def checked(*cells):
    loads = [*cells, *(f"{45 + i / 10:.1f}" for i in range(100))]
    lines = [f"{i};{load}" for i, load in enumerate(loads)]
    return check(read_table("\n".join(["id;load", *lines]).encode()))


@pytest.mark.parametrize("cell", ["5O.2", "50..2", "50.2 kg", "50.2kg", "50,2", "'50.2", "50. 2"])
def test_a_damaged_number_is_an_error_with_its_likely_value(cell):
    result = checked(cell)
    found = result.problems[["row", "column", "verdict", "value", "suggestion"]]
    assert found.values.tolist() == [[0, "load", "error", cell, 50.2]]
    assert result.repair().written["load"][0] == "50.2"


@pytest.mark.parametrize("cell", ["5x.2", "50-52", "50200 g", "broken"])
def test_no_number_is_made_up(cell):
    errors = checked(cell).errors
    assert errors["row"].tolist() == [0]
    assert errors["suggestion"].isna().all()


@pytest.mark.parametrize("word", ["n.b.", "**"])
def test_a_recurring_word_is_one_item_and_no_error(word):
    items = checked(word, word, word).items
    assert items[["verdict", "kind", "rows"]].values.tolist() == [["unusual", "missing word", 3]]


def test_usual_spellings_of_missing_and_bounds_are_no_findings():
    assert checked("", "NA", "n/a", "-", "<45.0").problems.empty


def test_an_abbreviation_for_missing_need_not_recur():
    assert checked("n.b.", "n.d.").problems["verdict"].tolist() == ["unusual"] * 2
