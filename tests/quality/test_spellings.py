import numpy as np
import pandas as pd
import pytest

from mapcore import check, read_table
from mapcore.quality.checks.spellings import SpellingCheck
from mapcore.quality.rows import Rows

TOWNS = [
    "Alba",
    "Brest",
    "Cork",
    "Derby",
    "Essen",
    "Faro",
    "Ghent",
    "Hull",
    "Izmir",
    "Jena",
    "Kiel",
]


def findings(**columns):
    found = check(pd.DataFrame(columns)).problems
    return found[found["kind"].isin(["spelling", "dependency", "pattern"])]


def errors(**columns):
    found = findings(**columns).query("verdict == 'error'").sort_values("row")
    return found[["row", "column", "suggestion"]].values.tolist()


@pytest.mark.parametrize(
    "variant", ["Zürihc", "Zürch", "Zürrich", "Zürick", "ZÜRICH", "Zurich", "Zü rich"]
)
def test_a_variant_gets_the_usual_spelling(variant):
    assert errors(city=[variant] + ["Zürich", "Geneva"] * 20) == [[0, "city", "Zürich"]]


@pytest.mark.parametrize(
    ("usual", "rare"),
    [
        ("female", "male"),
        ("VS1", "VS2"),
        ("Monday", "Sunday"),
        ("Upper East Side North", "Upper East Side South"),
        ("typical", "atypical"),
        ("Group A", "Group B"),
        ("Stage II", "Stage III"),
        ("age <40", "age >40"),
        ("dose 1.5", "dose 15"),
        ("A+", "A-"),
    ],
)
def test_a_near_value_with_its_own_meaning_is_left_alone(usual, rare):
    assert findings(label=[rare] + [usual, "other"] * 40).empty


def test_near_values_that_are_both_common_are_left_alone():
    assert findings(month=["Jan"] * 90 + ["Jun"] * 5, land=["Iran"] * 85 + ["Iraq"] * 10).empty


def test_the_rest_of_the_row_tells_a_rare_value_from_a_variant():
    lands = ["Iraq"] + ["Iran", "Peru", "Chad"] * 20
    capitals = ["Tehran", "Lima", "Ndjamena"] * 20
    assert errors(land=lands, capital=["Baghdad", *capitals]) == []
    assert errors(land=lands, capital=["Tehran", *capitals]) == [[0, "land", "Iran"]]


def test_a_rare_code_among_crowded_codes_is_no_error():
    states = ["AL", "AK", "AR", "MA", "MD", "ME", "CA", "CO"] * 20 + ["AZ", "MI", "TX", "WY"]
    assert errors(state=states) == []


def test_a_variant_that_the_sample_lacked_is_found_in_a_block():
    learned = SpellingCheck.learn(Rows.of(read_table(pd.DataFrame({"town": TOWNS * 9}))))
    block = Rows.of(read_table(pd.DataFrame({"town": TOWNS * 9 + ["Dreby"]})))
    assert pd.concat(learned.find(block))[["row", "suggestion"]].values.tolist() == [[99, "Derby"]]


@pytest.mark.parametrize("wrong", ["town", "zip", "phone"])
def test_the_cell_that_its_row_outvotes_gets_the_value_of_its_group(wrong):
    group = np.tile(np.arange(11), 12)
    columns = {
        "town": [TOWNS[i] for i in group],
        "zip": [f"0{4100 + i}" for i in group],
        "phone": [f"555-01{i:02}" for i in group],
    }
    right, columns[wrong][0] = columns[wrong][0], columns[wrong][1]
    assert errors(**columns) == [[0, wrong, right]]


def test_exceptions_that_a_third_column_explains_are_left_alone():
    states = ["al"] * 220 + ["ak"] * 11
    towns = TOWNS * 21
    keys = [f"{state}_{town}" for state, town in zip(states, towns, strict=True)]
    assert errors(state=states, town=towns, key=keys) == []


def test_a_cell_that_breaks_the_form_of_its_column():
    sizes = ["3x patients", "19 patinets", "2O patients", "1 patient"]
    found = findings(size=sizes + [f"{n} patients" for n in range(30, 400)]).set_index("row")
    assert found["verdict"].to_dict() == {0: "error", 1: "error", 2: "error"}
    assert found["suggestion"].dropna().to_dict() == {1: "19 patients", 2: "20 patients"}


def test_a_small_letter_among_codes_in_capitals():
    assert errors(grade=["q", "T", *"ABC" * 40]) == [[0, "grade", None]]
