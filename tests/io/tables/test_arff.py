from pathlib import Path

import pandas as pd
import pytest
from scipy import sparse

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io import read_table
from mapcore.schema import Schema

READING = Path(__file__).parents[2] / "data" / "reading"
HEAD = """% a comment
@RELATION '{}'
@attribute 'leaf length' REAL % centimetres
@attribute light{{sun, 'half, shade', 'it\\'s 5%'}}
@attribute wet {{0,1}}
@attribute tall {{0,1}}
@data
"""
DENSE = "1.5, 'half, shade', 1, 0\n% skip\n\n?,sun,0,1 % note\n0,'it\\'s 5%',0,0,{2}\n"
SPARSE = "{0 1.5, 1 'half, shade', 2 1}\n?,sun,0,1\n{1 'it\\'s 5%'}, {2}\n"
XML = b'<labels xmlns="x"><label name="tall"><label name="wet"/></label></labels>'


def arff(rows, relation="plants"):
    return (HEAD.format(relation) + rows).encode()


@pytest.mark.parametrize("rows", [DENSE, SPARSE])
def test_dense_and_sparse_rows_agree(rows):
    table = read_table(arff(rows, "plants: -C -2"))
    assert table.frame["leaf length"].fillna(9).tolist() == [1.5, 9, 0]
    assert table.frame["light"].tolist() == ["half, shade", "sun", "it's 5%"]
    assert table.labels.to_dict("list") == {"wet": [1, 0, 0], "tall": [0, 1, 0]}
    assert "Row weights were ignored." in table.notes
    assert sparse.issparse(Schema.learn(table.features).matrix(table.features)) == (rows == SPARSE)


def test_an_omitted_cell_is_zero_or_the_first_declared_value():
    frame = read_table(arff("{}")).frame
    assert all(isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes)
    assert [column[0] for _, column in frame.items()] == [0, "sun", 0, 0]


def test_xml_beside_the_file_outranks_the_relation(tmp_path):
    (tmp_path / "plants-train.arff").write_bytes(arff(DENSE, "plants: -C 2"))
    (tmp_path / "plants.xml").write_bytes(XML)
    assert list(read_table(tmp_path / "plants-train.arff").labels) == ["wet", "tall"]
    assert list(read_table(arff(DENSE), label_file=XML).labels) == ["wet", "tall"]
    assert list(read_table(arff(DENSE), ["wet"], label_file=XML).labels) == ["wet"]


@pytest.mark.parametrize(
    "relation", ["p: -C -2-weka.filters.unsupervised.attribute.Remove-R1", "p: -C 9", "p: -C 1"]
)
def test_an_unsound_label_count_is_noted_and_not_used(relation):
    table = read_table(arff(DENSE, relation))
    assert table.labels is None
    assert any("ignored. Give" in note or "cannot be a label" in note for note in table.notes)


@pytest.mark.parametrize(
    ("data", "xml", "message"),
    [
        (arff(""), None, "no rows"),
        (arff("")[:-6], None, "no @data"),
        (arff("").replace(b"REAL", b"relational"), None, "line 3"),
        (arff("1,sun,0,0\n1,sun,0"), None, "3 values for 4 attributes on line 9"),
        (arff("x,sun,0,0"), None, "'x' for 'leaf length'"),
        (arff("1,moon,0,0"), None, "'moon' for 'light'"),
        (arff("1,'sun,0,0"), None, "never closed"),
        (arff("{4 1}"), None, "index 4"),
        (arff("{2 1, 2 0}"), None, "twice"),
        (arff("{2}"), None, "not an index and a value"),
        (arff("{2 1"), None, "no closing"),
        (arff(DENSE), b"<labels", "not a valid XML"),
        (arff(DENSE), b'<!DOCTYPE l [<!ENTITY a "b">]><l/>', "not a valid XML"),
        (arff(DENSE), XML.replace(b"wet", b"dry"), "'dry'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_the_cause(data, xml, message):
    with pytest.raises(InputError, match=message):
        read_table(data, label_file=xml)


def test_a_sparse_file_counts_its_omitted_cells(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 39)
    with pytest.raises(InputError, match="10 rows × 4 columns"):
        read_table(arff("{}\n" * 10))


def test_declared_dates_and_strings_are_obeyed():
    table = read_table(READING / "dates.arff")
    assert list(table.features) == ["x"]
    first = [0, pd.Timestamp("2024-01-01"), pd.Timestamp("2024-02-01"), "1000"]
    assert table.frame.iloc[0].tolist() == first


@pytest.mark.parametrize(
    ("pattern", "cell", "expected"),
    [
        ("", "2024-03-01T10:20:30", "2024-03-01 10:20:30"),
        ("\"yyyy-MM-dd'T'HH:mm:ss.SSSZ\"", "2024-03-01T10:20:30.250+0100", "2024-03-01 9:20:30.25"),
        ("'EEE, d MMM yy h:mm a'", "'Fri, 1 Mar 24 3:05 PM'", "2024-03-01 15:05"),
        ("yyyy", "1999", "1999-01-01"),
    ],
)
def test_date_patterns(pattern, cell, expected):
    text = f"@relation r\n@attribute x real\n@attribute d date {pattern}\n@data\n1,{cell}\n2,?"
    assert read_table(text.encode()).frame["d"].tolist() == [pd.Timestamp(expected), pd.NaT]
    assert "declared format" in read_table(f"{text}\n3,soon".encode()).notes[0]


def test_tabs_and_blanks_part_values():
    frame = read_table(READING / "tabs.arff").frame
    assert frame.to_dict("list") == {"x": [1, 2], "c": ["class A", "class B"]}
    frame = read_table(arff("1\t'half, shade' 1,0 {2}\n{0 2\t3 1}")).frame
    assert [list(frame[name]) for name in frame] == [[1, 2], ["half, shade", "sun"], [1, 0], [0, 1]]


def test_the_label_count_may_follow_a_filter():
    assert list(read_table(READING / "meka-after-filter.arff").labels) == ["a", "b"]
    removed = "p-weka.filters.unsupervised.attribute.Remove-R1"
    assert list(read_table(arff(DENSE, f"{removed}: -C -2")).labels) == ["wet", "tall"]
    assert read_table(arff(DENSE, "p-weka.filters.Some -C -2")).labels is None
