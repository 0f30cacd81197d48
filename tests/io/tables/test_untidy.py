"""Files as banks, surveys and statistics programs save them."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from mapcore.errors import InputError
from mapcore.io import ReadOptions, read_table
from mapcore.io.images.tones import eight_bit


def read(text, labels=None, **options):
    return read_table(text.encode(), labels, options=ReadOptions(**options))


def noted(table, words):
    return any(words in note for note in table.notes)


@pytest.mark.parametrize(
    ("text", "values", "note"),
    [
        ("k;v\nA;12.500\nB;950", [12500, 950], "set the decimal mark"),
        ("k\tv\nA\t12.500 €\nB\t950 €", [12500, 950], "set the decimal mark"),
        ("k\tv\nA\t12.500\nB\t950", [12.5, 950], "set the decimal mark"),
        ("k,v\n0.5,12.500\n1.5,950", [12.5, 950], "set the decimal mark"),
        ("k;v\nA;1.200,50-\nB;7,50\nC;3,00- €", [-1200.5, 7.5, -3], "read as negative"),
        ("k;v\nA;12,- €\nB;-3,-- €\nC;1,50 €", [12, -3, 1.5], "without '€'"),
        ("k,v\nA,5%\nB,0.07", [5, 0.07], "Only some cells"),
        ("Konto:;DE1;\nVon:;01.01.2024;\n\nk;t;v\nA;x;0,5\nB;y;7,5", [0.5, 7.5], "2 lines above"),
        ("Date,2024-01-01\n\nk,v\nA,1\nB,2", [1, 2], "1 line above"),
        ("t,v\ns,kPa\n1,99\n2,98", [99, 98], "below the header to 0"),
        ("k,v\n,kg\nA,9\nB,8", [9, 8], "below the header"),
        (",v,w\n,mean,std\nk,,\nx,1,2\ny,3,4", [1, 3], "2 rows below"),
        ("\x1b[32mk,v\x1b[0m\n1,2\n3,4", [2, 4], "colour codes"),
        ("k,v\n1,2\nk,v\n3,4", [2, 4], "repeating the header"),
        ("k,v\n1,2\n3,4\n\nSource: ONS\n", [2, 4], "at the end to 0"),
    ],
)
def test_values_and_note(text, values, note):
    table = read(text)
    assert table.frame["v"].tolist() == values
    assert noted(table, note)


@pytest.mark.parametrize("first", ["A,pending,", "A,absent,absent", "A,<0.1,<0.2", "A,NA,NA"])
def test_a_first_row_without_numbers_may_be_data(first):
    assert len(read(f"k,v,w\n{first}\nB,1.5,2\nC,2.5,3\nD,3.5,4").frame) == 4


def test_a_blank_line_in_the_last_cell_starts_no_footer():
    assert read('k,v\n1,a\n2,"b\n\nc"\n').frame["v"].tolist() == ["a", "b\n\nc"]


@pytest.mark.parametrize("sheet", [False, True])
@pytest.mark.parametrize(
    ("skip", "n_rows"), [(None, 4), (0, 6), (2, 2)], ids=["detect", "none", "two"]
)
def test_skipped_rows_can_be_overruled(sheet, skip, n_rows):
    rows = [["t", "p"], ["s", "kPa"], [1, 9], [2, 8], [3, 7], [4, 5], [None, None], ["Ours", None]]
    file, frame = io.BytesIO(), pd.DataFrame(rows)
    (frame.to_excel if sheet else frame.to_csv)(file, header=False, index=False)
    options = ReadOptions(skip_below_header=skip, skip_at_end=skip)
    assert len(read_table(file.getvalue(), options=options).frame) == n_rows


def test_uneven_rising_numbers_are_names():
    table = read("gene,0,6,24,48\na,0.1,0.2,0.3,1.1\nb,0.2,0.3,0.5,1.2\nc,0.4,0.1,0.2,1.5")
    assert list(table.frame) == ["gene", "0", "6", "24", "48"]
    assert noted(table, "header line to 0")
    assert len(read("a,1,2,4\nb,2,3,5\nc,1,4,6\nd,3,2,4").frame) == 4


@pytest.mark.parametrize(
    "cells",
    [
        ["['1' '2']", "['2']", "[]"],
        ["[1 2]", "[2]", "[]"],
        ['c("1", "2")', "2", "character(0)"],
        ["{1,2}", "{2}", "{}"],
        ["('1', '2')", "('2',)", "()"],
        ["1,2", "2", ""],
    ],
)
def test_tag_lists(cells):
    table = read(pd.DataFrame({"x": [1, 2, 3], "t": cells}).to_csv(index=False), "t")
    assert table.labels.to_dict("list") == {"1": [1, 0, 0], "2": [1, 1, 0]}


def test_measurements_beside_decimal_commas_are_no_tags():
    with pytest.raises(InputError, match="type to category"):
        read("x;t\n0,5;1,2\n1,5;2,4", "t")


@pytest.mark.parametrize(("yes", "no"), [("WAHR", "FALSCH"), ("VRAI", "FAUX"), ("X", "")])
def test_other_spellings_of_yes(yes, no):
    table = read(f"v;a;b\n1;{yes};{no}\n2;{no};{yes}", ["a", "b"])
    assert table.labels.to_numpy().tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("lists", "labels"), [([[1, 2], [2, 3]], [[1, 1, 0], [0, 1, 1]]), ([[1, 0], [0, 1]],) * 2]
)
def test_json_lists_of_one_length_as_labels(lists, labels):
    table = read(json.dumps([{"x": 0.5, "t": cell} for cell in lists]), "t")
    assert table.labels.to_numpy().tolist() == labels


@pytest.mark.parametrize(("start", "kind"), [(10, "number"), (100, "identifier")])
def test_one_padded_cell_makes_codes_only_at_a_fixed_width(start, kind):
    table = read("v\n" + "".join(f"{start + i}\n" for i in range(300)) + "050")
    assert table.columns[0].type == kind
    assert noted(table, "'050'")


def test_packed_dates_need_a_date_like_name():
    table = read("date,count\n20240101,20240101\n20240102,20240102")
    assert [column.type for column in table.columns] == ["date", "number"]


def test_parquet_keeps_declared_types():
    frame = pd.DataFrame({"c": pd.Categorical([1, 2, 1]), "s": ["1.10", "1.1", "1.10"]})
    table = read_table(frame.to_parquet())
    assert [column.type for column in table.columns] == ["category", "category"]
    assert table.frame["s"].tolist() == ["1.10", "1.1", "1.10"]


@pytest.mark.parametrize(("kind", "odd"), [("u2", 65535), ("f4", -3.4e38), ("f8", 1.797e308)])
def test_one_extreme_pixel_leaves_the_contrast(kind, odd):
    ramp = np.tile(np.arange(256), (4, 1))
    values = (ramp * 10).astype(kind)[..., None]
    values[0, 9] = odd
    assert (np.asarray(eight_bit("", values, None, []))[1:] == ramp[1:]).all()


def test_a_first_row_with_only_its_code_is_data_and_no_title():
    table = read_table(b"P1,,\nP2,0.5,3\nP3,0.7,4\n")
    assert table.frame["column 1"].tolist() == ["P1", "P2", "P3"]
