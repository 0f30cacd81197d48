"""Finding the table among comments, settings and sub-headers, and padding short rows."""

import csv
import io
from pathlib import Path

import pandas as pd
import pytest

from mapcore.errors import InputError
from mapcore.io import ReadOptions, read_table
from mapcore.io.blocks.table import read_blocks
from tests.io.tables.writers import as_xlsx

READING = Path(__file__).parents[2] / "data" / "reading"


def read(text, **options):
    return read_table(text.encode(), options=ReadOptions(**options))


def noted(table, words):
    return any(words in note for note in table.notes)


@pytest.mark.parametrize(
    ("name", "columns", "note"),
    [
        ("settings-block.csv", ["Month", "Day", "Sun (W/m2)", "Output (W)"], "above the table"),
        ("survey-subheader.csv", ["RespondentID", "Smokes", "Drinks", "Cooks"], "below the header"),
        ("comment-lines.txt", [f"column {j}" for j in range(1, 6)], "7 lines above"),
    ],
)
def test_sixty_rows_as_text_and_in_a_workbook(name, columns, note):
    table = read_table(READING / name)
    assert (list(table.frame), len(table.frame)) == (columns, 60)
    assert noted(table, note)
    if name.endswith(".csv"):
        rows = csv.reader(io.StringIO((READING / name).read_text()))
        sheet = read_table(as_xlsx([[cell or None for cell in row] for row in rows]))
        pd.testing.assert_frame_equal(sheet.frame, table.frame)


PREAMBLES = {
    "none": "",
    "comments": "# Gauge 7, left bank; raw\n#\n# a|b|c\n",
    "long comments": '# "Provisional, may change, 2024\n' * 1500,
    "slashes": "// logger 2\n// rate 5\n",
    "keys": "Operator:{0}Ann\nGain:{0}20\nMode:{0}fast\n",
    "bare keys": "Operator{0}Ann\nGain{0}20\nMode{0}fast\n",
    "as wide": "Gain{0}20{0}dB\nLamp{0}on{0}warm\nRate{0}5{0}Hz\n\n",
    "names over values": "Source{0}Place{0}Height\nModel{0}Oslo{0}12\n",
    "wider": "TOA5{0}Hill{0}CR1000{0}1234{0}Std{0}Main\n",
    "sections": "[Header]\nGain=20\nMode=fast\n[Data]\n",
    "long, with commas": "".join(f"Setting{i},{i}\n" for i in range(300)),
    "long, with tabs": "Made by\tAnn\n" + "".join(f"Setting{i}:\t{i}\n" for i in range(300)),
    "prose": "These values are provisional, and may change.\nAsk the office, or call.\n\n",
}


@pytest.mark.parametrize("preamble", PREAMBLES)
@pytest.mark.parametrize("mark", ",;\t ")
@pytest.mark.parametrize("width", [2, 3])
def test_the_table_is_found_below_any_preamble(preamble, mark, width):
    expected = pd.DataFrame({"depth": range(400, 420), "flow": 0.5, "heat": 7.25}).iloc[:, :width]
    above = PREAMBLES[preamble].format(mark)
    text = above + expected.to_csv(sep=mark, index=False)
    if (preamble, width) == ("bare keys", 2):
        text = text.replace("Mode", "Speed").replace("fast", "3")  # Else it may be the header.
    table = read(text)
    pd.testing.assert_frame_equal(table.frame, expected)
    assert noted(table, "above the table") == bool(above)
    chosen = read(text, header_row=above.count("\n") + 1)
    pd.testing.assert_frame_equal(chosen.frame, expected)


@pytest.mark.parametrize(
    ("text", "names", "n_rows"),
    [
        ("# Tides\n# day height\n1 2.5\n2 3.5\n3 1.5", ["day", "height"], 3),
        ("# name size\n1 a 2.5\n2 b 3.5\n3 c 1.5", ["#", "name", "size"], 3),
        ("#YY MM DD\n#yr mo dy\n2020 1 9\n2021 7 2\n2022 3 5", ["#YY", "MM", "DD"], 3),
        ("k,v,w\n,-,-\nA,1,2\nB,3,4\nC,5,6", ["k", "v", "w"], 3),
        ("k v\n--- ---\nA 1\nB 3\nC 5", ["k", "v"], 3),
        ("k,v,\nA,pending,late\nB,1,\nC,2,\nD,3,", ["k", "v", "column 3"], 4),
        ("TITLE\t\nPOINTS\t3\nXYDATA\n400\t0.5\n401\t0.7\n402\t0.6", ["column 1", "column 2"], 3),
        ("Gain:,20\nRate:,5\n400,0.5\n401,0.7\n402,0.6", ["column 1", "column 2"], 3),
        ("Plate,P1\nBy,Ann\nGain,50\n\nWell,OD\nA1,0.5\nA2,0.7\nA3,0.2", ["Well", "OD"], 3),
        ("By,Ann,\nOn,2024-01-01,\n,,\nname,town,job\nA,Oslo,cook\nB,Bern,vet", None, 2),
        ("Site:,Hill\nGain:,20\n,x\n0,1.5\n1,2.5\n2,3.5", ["column 1", "x"], 3),
        ("year low high\n   degC degC\n2000 1 5\n2001 2 7\n2002 1 6\n2003 0 4", None, 4),
        ("```csv\nx,y\n1,2\n3,4\n```\n", ["x", "y"], 2),
        ("#,name\n1,a\n2,b", ["#", "name"], 2),
        ("# of kids,town\n3,Oslo\n1,Bern", ["# of kids", "town"], 2),
        ("colour,n\n#fff,1\n#000,2", ["colour", "n"], 2),
        ("# USGS\nagency\tsite\tflow\n5s\t15s\t14n\nUS\t1\t2.5\nUS\t1\t3.5", None, 2),
        ("Site:,Hill,\nBy:,Ann,\n\nname,town,job\nA,Oslo,cook\nB,Bern,vet", None, 2),
        ("k,v\nA,1\nB,pending\nC,3\nD,4\nE,5\nF,6", ["k", "v"], 6),
        ("k,v\nA,1\n\nB,pending\nC,3\nD,4\nE,5\nF,6", ["k", "v"], 6),
        ("id,a,b\n,No,Yes\n2,No,No\n3,Yes,Yes\n4,No,Yes", ["id", "a", "b"], 4),
        ("id,Fruit,\n,Apple,Pear\n1,Apple,\n2,,Pear\n3,Apple,Pear", ["id", "Fruit", "column 3"], 3),
        ('Id,Q1\nResponse ID,Why?\n"{""ImportId"":""a""}",{}\nR_a,Yes\nR_b,No', ["Id", "Q1"], 2),
    ],
)
def test_headers_and_rows_that_look_like_something_else(text, names, n_rows):
    frame = read(text).frame
    assert len(frame) == n_rows
    assert list(frame) == names if names else frame.shape[1] == 3


def test_a_chosen_header_line_decides_the_separator():
    text = "Export\nname;tags\nA;1,2,3\nB;4,5,6\nC;7,8,9"
    assert list(read(text, header_row=2).frame) == ["name", "tags"]
    assert list(read("Export\nplace\nOslo, NO\nBern, CH", header_row=2).frame) == ["place"]


def test_short_rows_are_refused_with_an_offer_that_works():
    with pytest.raises(InputError, match=r"line 2.*pad short rows.*--pad-short-rows"):
        read_table(READING / "short-rows.csv")
    table = read_table(READING / "short-rows.csv", options=ReadOptions(pad_short_rows=True))
    pd.testing.assert_frame_equal(table.frame, pd.read_csv(READING / "short-rows.csv"))
    assert len(table.frame) == 30
    assert noted(table, f"Padded {table.frame['remark'].isna().sum()} short rows")


@pytest.mark.parametrize("mark", ",\t ")
@pytest.mark.parametrize("header", ["a,b,c\r\n", ""])
def test_padding_in_any_dialect(mark, header):
    text = (header + '1,5\r\n2,3,"x"\r\n7\r\n4,1\r\n9,2').replace(",", mark)
    frame = read(text, separator=mark, pad_short_rows=True).frame
    assert frame.count().tolist() == [5, 4, 1]
    with pytest.raises(InputError, match="4 cells"):
        read("a,b,c\n1,2\n1,2,3,4\n1,2,3", pad_short_rows=True)


def test_blocks_pad_rows_and_pass_over_system_files(tmp_path):
    rows = "".join(f"{i}.5,{i % 7}{',3' * (i % 2)}\n" for i in range(30_000))
    (tmp_path / "a.csv").write_text("# Logger\nx,y,z\n" + rows)
    for name in ("desktop.ini", "Thumbs.db", "~$a.xlsx", "._a.csv", "_SUCCESS", "a.csv.crc"):
        (tmp_path / name).write_bytes(b"\0\1")
    blocks = read_blocks(tmp_path, options=ReadOptions(pad_short_rows=True), block_mb=0.07)
    frames = [block.frame for block in blocks]
    assert len(frames) > 1
    assert pd.concat(frames).count().tolist() == [30_000, 30_000, 15_000]
    assert any("short rows" in note and "later blocks" in note for note in blocks.notes())
