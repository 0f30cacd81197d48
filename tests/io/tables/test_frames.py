"""A DataFrame gets the same care as a file."""

import numpy as np
import pandas as pd
import pytest

from mapcore import BlendClassifier, InputError, MembershipMap, load, read_table
from mapcore.io.models import to_bytes
from mapcore.schema import Schema

VALUES = np.random.default_rng(0).normal(50, 2, 200).round(3)


@pytest.mark.parametrize("word", ["n/a", "?", "not measured", "5O.2"])
@pytest.mark.parametrize("dtype", [object, "str"])
def test_a_word_among_measurements_is_missing_and_hides_no_outlier(word, dtype):
    cells = pd.Series([*VALUES, word, 500.0], dtype=object).astype(dtype)
    frame, clean = pd.DataFrame({"mass": cells}), pd.DataFrame({"mass": [*VALUES, np.nan, 500.0]})
    with pytest.warns(UserWarning, match="'mass' was read as numbers, so 1 other cell"):
        model = load(to_bytes(MembershipMap().fit(frame)))
    assert model.outlier_score(frame).argmax() == 201
    assert model.outlier_score(frame) == pytest.approx(
        MembershipMap().fit(clean).outlier_score(clean)
    )
    assert read_table(frame).frame["mass"].equals(clean["mass"])


def test_new_rows_may_have_a_usual_spelling_of_missing_but_no_other_word():
    schema = Schema.learn(pd.DataFrame({"mass": VALUES}))
    assert np.isnan(schema.codes(pd.DataFrame({"mass": ["N/A"]}))).all()
    with pytest.raises(InputError, match="row 2 holds 'north'"):
        schema.codes(pd.DataFrame({"mass": [1.5, "north"]}))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "cells",
    [
        pd.Series(["1", "2", "3", "4", "5+"] * 9),
        pd.Series([f"{n:03}" for n in range(40)]),
        pd.Series([str(n) for n in range(40)]),
        pd.Series(["1.5", "2.5", "n/a"], dtype="category"),
    ],
)
def test_codes_and_declared_categories_stay_categories(cells):
    assert Schema.learn(cells.to_frame("x")).columns[0].categories is not None


@pytest.mark.parametrize("names", [["a", 2020], [2019, 2020], [("m", "a"), ("m", "b")]], ids=str)
def test_columns_are_matched_by_name_whatever_the_names_type(names):
    frame = pd.DataFrame({names[0]: VALUES, names[1]: VALUES[::-1] * 10})
    swapped = frame[names[::-1]]
    model = MembershipMap().fit(frame)
    assert model.typicality(swapped) == pytest.approx(model.typicality(frame))
    classifier = BlendClassifier().fit(frame, VALUES > 50)
    assert classifier.predict_proba(swapped) == pytest.approx(classifier.predict_proba(frame))
    with pytest.raises(InputError, match="lacks"):
        model.typicality(frame.set_axis(["other", 7], axis=1))


def test_read_table_types_a_frame_as_it_would_its_file():
    frame = pd.DataFrame(
        {
            "order_id": np.arange(1001, 1031),
            "price": [f"{n},5 €" for n in range(30)],
            "paid": np.resize([True, False], 30),
            "zone": pd.Categorical(np.resize([1, 2, None], 30)),
            7: pd.array([None, *range(0, 87, 3)], dtype="Int64") ** 2 % 17,
        },
        index=pd.date_range("2024-01-01", periods=30, name="day"),
    )
    table = read_table(frame)
    assert {column.name: column.type for column in table.columns} == {
        "day": "date",
        "order_id": "identifier",
        "price": "number",
        "paid": "category",
        "zone": "category",
        "7": "number",
    }
    assert table.frame["price"].tolist() == [n + 0.5 for n in range(30)]
    assert np.isfinite(MembershipMap().fit(table.features).typicality(table.features)).all()


def test_a_frames_empty_rows_keep_their_places():
    assert len(read_table(pd.DataFrame({"x": [1.5, None, 2.5], "y": ["a", None, "b"]})).frame) == 3


def test_a_frames_own_cells_come_back_as_they_were():
    frame = pd.DataFrame({"paid": [True, False], "mass": [1.5, "n/a"], "n": [1, 2]})
    pd.testing.assert_frame_equal(read_table(frame).written, frame)
