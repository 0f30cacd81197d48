import pandas as pd
import pytest
from scipy import sparse

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io import read_table
from mapcore.schema import Schema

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
