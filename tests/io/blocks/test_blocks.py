"""A table read in blocks must equal the same table read whole."""

import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mapcore import InputError, read_blocks, read_table
from mapcore.io import ReadOptions
from mapcore.schema import Schema

N = 9000
SMALL = 0.03


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": [f"{n:06}" for n in range(N)],
            "x": rng.normal(size=N).round(4),
            "count": rng.integers(0, 99, N),
            "town": rng.choice(["Köln", "Málaga", "a, b"], N),
        }
    )


def read(path, **options):
    blocks = read_blocks(path, block_mb=SMALL, **options)
    notes, frames = blocks.notes(), [block.frame for block in blocks]
    assert len(frames) > 1
    assert len({tuple(frame.dtypes) for frame in frames}) == 1
    return pd.concat(frames), notes


def assert_as_whole(path, options=None):
    frame, notes = read(path, options=options)
    whole = read_table(path, options=options)
    pd.testing.assert_frame_equal(frame, whole.frame)
    assert sorted(notes) == sorted(whole.notes)
    return frame


WRITERS = {
    "plain": lambda t: t.to_csv(index=False).encode(),
    "index": lambda t: t.to_csv().encode(),
    "no header": lambda t: (
        t[["x", "count", "x", "count"]].to_csv(index=False, header=False).encode()
    ),
    "european": lambda t: t.to_csv(index=False, sep=";", decimal=",").encode(),
    "windows": lambda t: t.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig"),
    "old mac": lambda t: t.to_csv(index=False, lineterminator="\r").encode(),
    "utf-16": lambda t: t.to_csv(index=False, sep="\t").encode("utf-16"),
    "cp1252": lambda t: t.to_csv(index=False).encode("cp1252"),
    "gzip": lambda t: gzip.compress(t.to_csv(index=False).encode()),
    "framed": lambda t: f"Survey\n\n{t.to_csv(index=False)}\nSource: us\n".encode(),
    "coloured": lambda t: t.to_csv(index=False).replace("Köln", "\x1b[32mKöln\x1b[0m").encode(),
    "durations": lambda t: t.assign(wait=pd.to_timedelta(t["count"], "s")).to_parquet(),
    "late objects": lambda t: t.assign(
        at=[None] * (N - 50) + [{"depth": n / 4, "by": {"team": "a"}} for n in range(50)]
    ).to_parquet(),
    "parquet": lambda t: t.to_parquet(row_group_size=4000),
    "categories": lambda t: t.astype({"count": "category"}).set_index("id").to_parquet(),
}


@pytest.mark.parametrize("way", WRITERS)
def test_each_way_of_writing(tmp_path, table, way):
    (tmp_path / "t").write_bytes(WRITERS[way](table))
    assert len(assert_as_whole(tmp_path / "t")) == N


@pytest.mark.parametrize("ending", ["csv", "parquet"])
@pytest.mark.parametrize("late", [np.nan, 2.5, np.inf])
def test_one_late_cell_changes_the_type_of_every_block(tmp_path, table, ending, late):
    changed = table.astype({"count": object if ending == "csv" else float})
    changed.loc[N - 5, "count"] = late
    getattr(changed, f"to_{ending}")(tmp_path / "t", index=False)
    assert assert_as_whole(tmp_path / "t")["count"].dtype == float


def test_late_words_categories_and_codes(tmp_path, table):
    changed = table.astype(object).assign(
        later=[None] * (N - 100) + [1.5, 2.5] * 50, serial=[*range(N - 1), 10**17 + 1]
    )
    changed.loc[[10, N - 9], "x"], changed.loc[N - 3, "town"] = "broken", "Łódź"
    changed.to_csv(tmp_path / "t.csv", index=False)
    frame = assert_as_whole(tmp_path / "t.csv")
    assert frame.iloc[-1][["later", "serial"]].tolist() == [2.5, "100000000000000001"]


def test_the_order_of_day_and_month_holds_for_all_blocks(tmp_path, table):
    days = pd.Timestamp("2024-03-01") + pd.to_timedelta(np.arange(N) * 30 // N, "D")
    table.assign(day=days.strftime("%d/%m/%Y")).to_csv(tmp_path / "t.csv", index=False)
    frame = assert_as_whole(tmp_path / "t.csv", ReadOptions(roles={"day": "feature"}))
    assert (frame["day"] == days).all()


@settings(
    max_examples=15,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.text('ab ,"\n', min_size=1, max_size=60), min_size=1, max_size=5))
def test_no_block_ends_inside_quotes(tmp_path, cells):
    texts = [f"a{cells[n % len(cells)]}\nb {n}" for n in range(N)]
    pd.DataFrame({"x": np.arange(N) / 4, "note": texts}).to_csv(tmp_path / "t.csv", index=False)
    assert read(tmp_path / "t.csv")[0]["note"].tolist() == texts


def test_a_quote_within_a_cell_opens_nothing(tmp_path):
    lines = [f'{n}.5,{n % 3} " pipe,"a\nb"' for n in range(N)]
    (tmp_path / "t.csv").write_text("\n".join(["x,size,note", *lines]))
    assert len(assert_as_whole(tmp_path / "t.csv")) == N


def test_a_folder_is_matched_by_name_and_gains_its_keys(tmp_path, table):
    for name in ("year=2023", "year=2024"):
        (tmp_path / name).mkdir()
    table[:4000].to_csv(tmp_path / "year=2023/a.csv", index=False)
    table[:0].to_csv(tmp_path / "year=2023/b.csv", index=False)
    table.iloc[4000:, ::-1].to_parquet(tmp_path / "year=2024/a.parquet", index=False)
    (tmp_path / "_SUCCESS").write_text("done")
    frame, _ = read(tmp_path)
    pd.testing.assert_frame_equal(frame, table.assign(year=[2023] * 4000 + [2024] * 5000))


def test_linked_folders_are_read_and_broken_links_are_named(tmp_path, table):
    for name in ("table", "elsewhere"):
        (tmp_path / name).mkdir()
        table.to_csv(tmp_path / name / "a.csv", index=False)
    (tmp_path / "table/more").symlink_to(tmp_path / "elsewhere")
    assert read_blocks(tmp_path / "table").n_rows == 2 * N
    (tmp_path / "table/lost.csv").symlink_to(tmp_path / "nowhere")
    with pytest.raises(InputError, match=r"lost\.csv does not exist"):
        read_blocks(tmp_path / "table")


@pytest.mark.parametrize("labelled", ["a", "c"])
def test_row_labels_or_a_last_comma_in_only_some_files(tmp_path, table, labelled):
    table.to_csv(tmp_path / "b.csv", index=False, lineterminator=",\n")
    table.to_csv(tmp_path / "b2.csv", index=False)
    table.iloc[[0, 1, 5]].to_parquet(tmp_path / f"{labelled}.parquet")
    frame, notes = read(tmp_path)
    assert frame["x"].count() == 2 * N + 3
    assert ("index" in frame) != ("row labels were left out" in " ".join(notes))


def test_lists_that_change_length_are_named_and_can_be_kept(tmp_path, table):
    table.assign(v=[[1, 2]] * (N - 1) + [[1, 2, 3]]).to_parquet(tmp_path / "t")
    with pytest.raises(InputError, match=r"'v' change shape.*type to text"):
        read(tmp_path / "t")
    assert assert_as_whole(tmp_path / "t", ReadOptions(types={"v": "text"}))["v"][0] == "1;2"


def test_a_column_set_to_number_must_hold_one(tmp_path, table):
    table.to_csv(tmp_path / "t", index=False)
    with pytest.raises(InputError, match="'town' holds no numbers"):
        read(tmp_path / "t", options=ReadOptions(types={"town": "number"}))


def test_files_with_different_decimal_marks_are_refused(tmp_path, table):
    (tmp_path / "a").write_bytes(WRITERS["parquet"](table))
    (tmp_path / "b").write_bytes(WRITERS["european"](table[:50]))
    with pytest.raises(InputError, match="'x' has decimal commas in b and decimal points in a"):
        read(tmp_path)


def test_skipped_rows_are_noted_once(tmp_path, table):
    text = table.to_csv(index=False).replace("\n004000", "\n,,,\n004000")
    (tmp_path / "t.csv").write_text(text + ",,,\n")
    [note] = [note for note in read(tmp_path / "t.csv")[1] if "empty row" in note]
    assert note.endswith("Skipped 1 empty row. Likewise in 1 later block.")


def test_a_models_columns_keep_their_fitted_types(tmp_path, table):
    schema = Schema.learn(pd.DataFrame({"count": [str(n) for n in range(98)], "x": 0.5}))
    table.to_csv(tmp_path / "t.csv", index=False)
    blocks = read_blocks(tmp_path / "t.csv", schema=schema, block_mb=SMALL)
    assert {tuple(block.features) for block in blocks} == {("count", "x")}
    assert f"not seen in {(table['count'] == 98).sum()} rows: '98'" in " ".join(blocks.notes())


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text.replace(b"\n008000,", b"\n"), "3 cells on line 8002"),
        (lambda text: text.replace(b"\n008000,", b"\n\xff\xfe,"), "utf-8 text at line 8002"),
        (lambda text: text.replace(b"\n008000,", b"\n\0\0,"), "damaged"),
        (lambda text: text.replace(b'"a, b"', b"c").replace(b"\n000900", b'\n"'), "line 902"),
        (lambda text: gzip.compress(text)[:-900], "damaged or incomplete"),
        (lambda text: text.decode().encode("utf-16")[:-1], "not valid utf-16"),
    ],
)
def test_a_bad_block_is_named(tmp_path, table, spoil, cause):
    (tmp_path / "t").write_bytes(spoil(WRITERS["plain"](table)))
    with pytest.raises(InputError, match=cause):
        read_blocks(tmp_path / "t", block_mb=SMALL)


def test_bad_folders_are_named(tmp_path, table):
    with pytest.raises(InputError, match="has no files"):
        read_blocks(tmp_path)
    table.to_csv(tmp_path / "a.csv", index=False)
    table.drop(columns="x").to_parquet(tmp_path / "b.parquet")
    with pytest.raises(InputError, match=r"b\.parquet lacks 'x', unlike a\.csv"):
        read_blocks(tmp_path)
    (tmp_path / "b.parquet").write_bytes(table.to_parquet()[:-20])
    with pytest.raises(InputError, match=r"b\.parquet looks like a Parquet file"):
        read_blocks(tmp_path)


def test_a_file_that_grows_meanwhile_is_refused(tmp_path, table):
    table.to_csv(tmp_path / "t.csv", index=False)
    blocks = read_blocks(tmp_path / "t.csv", block_mb=SMALL)
    table.to_csv(tmp_path / "t.csv", index=False, header=False, mode="a")
    with pytest.raises(InputError, match="changed while"):
        blocks.notes()


@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
def test_parquet_timestamps_stay_timestamps(tmp_path, table, zone):
    times = pd.Series(pd.date_range("2024-03-01", periods=N, freq="7min", tz=zone), name="at")
    table.join(times).to_parquet(tmp_path / "t")
    pd.testing.assert_series_equal(assert_as_whole(tmp_path / "t")["at"], times)
