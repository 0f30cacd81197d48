"""A second file is read the way that the first was, also through a saved model."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mapcore import BlendClassifier, MembershipMap, ReadOptions, load, read_blocks, read_table
from mapcore.io.models import to_bytes
from mapcore.io.tables.matching import read_for, read_like

READING = Path(__file__).parents[2] / "data" / "reading"
GERMAN = b"price;count\n1,5;1.200\n2,25;950\n3,5;12.500\n4,75;3\n"


def second(first, new, options=None, new_options=None):
    model = MembershipMap().fit(read_table(first, options=options).features)
    return read_for(load(to_bytes(model)).schema_, new, new_options)[1].to_dict("list")


def test_new_rows_score_as_they_did_in_the_first_file():
    first = read_table(READING / "weights.csv").features
    model = load(to_bytes(MembershipMap().fit(first)))
    table, X = read_for(model.schema_, READING / "weights-new.csv")
    assert X["weight"].tolist() == [1.734, 1.065, 1.519, 1.671]
    assert model.outlier_score(X) == pytest.approx(model.outlier_score(first)[:4])
    assert not any("not used" in note for note in table.notes)


def test_a_large_second_file_is_read_alike_in_blocks(tmp_path):
    model = MembershipMap().fit(read_table(READING / "weights.csv").features)
    header, *rows = (READING / "weights-new.csv").read_bytes().splitlines(keepends=True)
    (tmp_path / "new.csv").write_bytes(header + b"".join(rows * 5000))
    blocks = list(read_blocks(tmp_path / "new.csv", schema=model.schema_, block_mb=0.01))
    assert len(blocks) > 1
    assert {w for block in blocks for w in block.features["weight"]} == {1.734, 1.065, 1.519, 1.671}


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (b"price;count\n2;1.250\n", {"price": [2], "count": [1250]}),
        (b"price;count\n2.5;1.250\n", {"price": [2.5], "count": [1.25]}),
        (b"price,count\n1.125,1250\n", {"price": [1.125], "count": [1250]}),
    ],
    ids=["in doubt", "other marks shown", "another separator"],
)
def test_the_first_files_marks_settle_doubt_and_never_overrule_evidence(new, expected):
    assert second(GERMAN, new) == expected


def test_the_users_options_overrule_the_first_files():
    found = second(GERMAN, b"price;count\n2;1.250\n", new_options=ReadOptions(decimal="."))
    assert found["count"] == [1.25]


@pytest.mark.parametrize("title", [b"a,b\nc,d\n", b""], ids=["same layout", "no title"])
def test_the_header_line_is_reused_where_it_fits(title):
    first = b"a,b\nc,d\nx,y\n1,2\n3,4\n"
    found = second(first, title + b"x,y\n5,6\n7,8\n9,1\n", ReadOptions(header_row=3))
    assert found == {"x": [5, 7, 9], "y": [6, 8, 1]}


def workbook(**sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, values in sheets.items():
            pd.DataFrame({"x": values}).to_excel(writer, sheet_name=name, index=False)
    return file.getvalue()


def test_the_sheet_is_reused_where_there_is_one_of_its_name():
    first, options = workbook(Draft=[0.5, 1.5], Final=[1.5, 2.5]), ReadOptions(sheet="Final")
    assert second(first, workbook(Draft=[7.5], Final=[8.5]), options) == {"x": [8.5]}
    assert second(first, workbook(Other=[9.5]), options) == {"x": [9.5]}


def test_the_order_of_day_and_month_is_reused():
    first, options = b"day,x\n13/01/2024,1\n02/03/2024,2\n", ReadOptions(roles={"day": "feature"})
    assert second(first, b"day,x\n04/05/2024,3\n", options)["day"] == [pd.Timestamp("2024-05-04")]


def test_a_code_page_is_reused_but_not_forced_on_unicode():
    first, options = "town,x\nŁódź,1\nŁódź,2\n".encode("cp1250"), ReadOptions(encoding="cp1250")
    for encoding in ("cp1250", "utf-8"):
        assert second(first, "town,x\nPoznań,3\n".encode(encoding), options)["town"] == ["Poznań"]


def test_a_test_file_has_the_training_files_tags():
    first = read_table(b'x,tags\n1,"billing, bug"\n2,billing\n3,"bug, urgent"\n', labels="tags")
    test = read_like(first, b'x,tags\n4,"billing, urgent"\n5,other\n')
    assert test.labels.to_dict("list") == {"billing": [1, 0], "urgent": [1, 0], "other": [0, 1]}
    assert not any("not used" in note for note in test.notes)


def test_the_tag_separator_can_be_set_and_travels_with_a_classifier():
    rows = "".join(f"{x},{tags}\n" for x, tags in enumerate(np.resize(["a/b", "b", "c"], 30), 5))
    table = read_table(f"x,tags\n{rows}".encode(), "tags", options=ReadOptions(tag_separator="/"))
    assert list(table.labels) == ["a", "b", "c"]
    features = table.frame[["x"]].astype(float)
    model = load(to_bytes(BlendClassifier().fit(features, table.labels)))
    new, _ = read_for(model.schema_, b"x,tags\n1,c/a\n")
    assert list(new.with_labels("tags").labels) == ["c", "a"]


@pytest.mark.parametrize(
    ("known", "new", "expected"),
    [
        ("101 102", "101.0 102.0", "101 102"),
        ("101.0 102.0", "102", "102.0"),
        ("True False", "TRUE false", "True False"),
        ("NA EU AS", "NA EU", "NA EU"),
        ("NA EU AS", "NA", "NA"),
        ("NA EU AS other", "NA EU AS", "- EU AS"),
        ("Oslo Bergen", "oslo", "oslo"),
    ],
)
def test_new_categories_are_spelt_as_the_model_knows_them(known, new, expected):
    def file(cells):
        return ("x,code\n" + "".join(f"{i}.5,{cell}\n" for i, cell in enumerate(cells))).encode()

    found = second(file(known.split() * 10), file(new.split()))["code"]
    assert pd.Series(found).fillna("-").tolist() == expected.split()


def test_a_new_duration_that_could_be_a_time_of_day_stays_a_duration():
    first = b"x,t\n1.5,45:10\n2.5,12:00\n3.5,31:30\n"
    assert second(first, b"x,t\n1.5,12:30\n")["t"] == [750]


def test_a_new_row_may_hold_only_a_word_for_not_measured():
    assert np.isnan(second(GERMAN, b"price;count\nn.b.;3\n")["price"]).all()
