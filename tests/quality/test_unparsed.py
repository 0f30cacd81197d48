import pytest

from mapcore import check, read_table
from mapcore.io import ReadOptions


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


def test_spellings_that_were_declared_missing_are_no_findings():
    lines = [f"2024-03-{1 + i % 28:02},{45 + i / 10:.1f}" for i in range(100)]
    file = "\n".join(["day,load", "Lost,Lost", "2024-03-05,9x", *lines]).encode()
    assert set(check(read_table(file)).problems["value"]) == {"Lost", "9x"}
    assert check(read_table(file, options=ReadOptions(missing=["lost", "9x"]))).problems.empty


@pytest.mark.parametrize(
    ("form", "cell", "value"), [("{} min", "9O min", 5400), ("${}K", "$9OK", 90_000)]
)
def test_a_damaged_cell_keeps_the_unit_of_its_column(form, cell, value):
    lines = [f"{i % 2};{form.format(60 + i)}" for i in range(70)]
    result = check(read_table("\n".join(["n;size", f"1;{cell}", *lines]).encode()))
    assert result.errors["suggestion"].tolist() == [value]
    assert result.repair().written["size"][0] == form.format(90)
