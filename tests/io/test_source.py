import io

import pytest

from mapcore.errors import InputError
from mapcore.io.source import Source, open_source


def test_every_kind_of_source(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(b"x")
    expected = Source("a.csv", b"x", path)
    with path.open("rb") as file:
        assert [open_source(s) for s in (path, str(path), file, file, expected)] == [expected] * 5
    upload = io.BytesIO(b"x")
    upload.name = "a.csv"
    assert open_source(upload) == Source("a.csv", b"x")


def test_bad_sources(tmp_path):
    closed = io.BytesIO(b"x")
    closed.close()
    bad = {"not exist": tmp_path / "a", "folder": tmp_path, "empty": b"", "cannot be read": closed}
    for message, source in {**bad, "not a file": 3}.items():
        with pytest.raises(InputError, match=message):
            open_source(source)
