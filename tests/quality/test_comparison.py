from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mapcore import InputError, MembershipMap, compare_tables, load, read_table, save
from mapcore.quality.changes.evidence import has_moved

RELEASED = Path(__file__).parents[1] / "data" / "released" / "59d6a06"


def rides(month=1, n=1000):
    rng = np.random.default_rng(month)
    return pd.DataFrame(
        {
            "ride_id": np.arange(n) + month * n,
            "pickup": pd.Timestamp(2024, month, 1) + pd.to_timedelta(np.arange(n) % 28, unit="D"),
            "month": month,
            "fare": rng.lognormal(2.3, 0.5, n).round(2),
            "wait": rng.normal(10, 2, n).round(1),
            "payment": rng.choice(["card", "cash", "app"], n, p=[0.6, 0.3, 0.1]),
            "zone": [f"zone {k}" for k in rng.zipf(1.5, n) % 150],
        }
    )


def notable(before, after):
    return compare_tables(before, after).query("notable").set_index("column")["sentence"].to_dict()


@pytest.fixture(scope="module", params=["frame", "map of a table", "map of a frame"])
def first(request, tmp_path_factory):
    if request.param == "frame":
        return rides()
    path = tmp_path_factory.mktemp("maps") / "rides.mapcore"
    X = read_table(rides()).features if request.param == "map of a table" else rides()
    save(MembershipMap().fit(X), path)
    return load(path)


def test_a_month_of_cash_heads_the_list(first):
    found, cash = (
        compare_tables(first, rides(2).assign(payment="cash")),
        rides()["payment"] == "cash",
    )
    assert list(found) == ["column", "change", "notable", "sentence"]
    assert found["sentence"][0] == f"payment: every row is now 'cash', up from {cash.mean():.0%}."
    assert found["change"][0] == pytest.approx(1 - cash.mean(), abs=0.03)
    assert found["notable"].tolist() == [True] + [False] * 6
    assert found["change"].is_monotonic_decreasing


def every(n, cells, other):
    return cells.mask(np.arange(len(cells)) % n == 0, other)


@pytest.mark.parametrize(
    ("column", "change", "words"),
    [
        ("fare", lambda c: c * 100, "about 100 times what they were"),
        ("wait", lambda c: c / 60, "about 1/60 of what they were"),
        ("wait", lambda c: c + 1.5, "values are higher: the median went from"),
        ("wait", lambda c: 10 + (c - 10) * 2, "more spread out"),
        ("wait", lambda c: 10 + (c - 10) / 2, "less spread out"),
        ("wait", lambda c: every(25, c, -99), "below the old minimum of 4.2, as far as -99"),
        ("wait", lambda c: c * 0, "every value is now 0"),
        ("wait", lambda c: every(5, c, np.nan), "missing cells went from 0% to 20%"),
        ("wait", lambda c: c * np.nan, "missing cells went from 0% to 100%"),
        ("wait", lambda c: np.where(c > 10, "long", "short"), "100% of the values are no longer"),
        ("payment", lambda c: every(20, c, "coin"), "'coin' is new, with 5% of the values"),
        ("payment", lambda c: c.replace("app", "card"), "'app' is gone"),
        ("zone", lambda c: every(5, c, c + c.index.astype(str)), " new categories, "),
    ],
)
def test_each_kind_of_change_is_named_alone(first, column, change, words):
    after = rides(2)
    found = notable(first, after.assign(**{column: change(after[column])}))
    assert list(found) == [column]
    assert words in found[column]


def test_the_figures_in_a_sentence_are_the_tables_own():
    before, after = rides(), rides(2)
    after["wait"] += 3
    sentence = notable(before, after)["wait"]
    old, now = (table["wait"].quantile(0.5, "lower") for table in (before, after))
    assert f"the median went from {old:g} to {now:g}" in sentence
    assert (
        f"{(after['wait'] > before['wait'].max()).mean():.1%} of the values lie above" in sentence
    )


def test_added_and_lost_columns(first):
    found = notable(first, rides(2).rename(columns={"wait": "delay"}))
    assert found["wait"] == "wait: the column is gone."
    assert list(found) == ["wait", "delay"]


def test_a_later_period_shows_as_dates():
    line = compare_tables(rides(), rides(2)).set_index("column").loc["pickup"]
    assert "covers 2024-02-01 to 2024-02-28, where the first had 2024-01-01" in line["sentence"]


@pytest.mark.parametrize(("n_rows", "n_columns"), [(4, 3), (30, 10), (200, 60), (4000, 5)])
def test_random_halves_do_not_differ(n_rows, n_columns):
    rng = np.random.default_rng(n_rows)
    draws = [
        lambda: rng.standard_cauchy(n_rows),
        lambda: rng.poisson(0.3, n_rows),
        lambda: [f"k{k}" for k in rng.zipf(1.3, n_rows)],
        lambda: [f"k{k}" for k in rng.integers(0, n_rows // 3, n_rows)],
        lambda: np.where(rng.random(n_rows) < 0.7, np.nan, rng.random(n_rows)),
    ]
    table = pd.DataFrame({f"c{j}": draws[j % 5]() for j in range(n_columns)})
    assert not notable(table[::2], table[1::2])


def test_a_tiny_change_in_a_huge_table_does_not_matter():
    values = np.random.default_rng(0).normal(size=(2, 200_000))
    assert stats.ks_2samp(values[0], values[1] + 0.05).pvalue < 1e-9
    assert not notable(pd.DataFrame({"x": values[0]}), pd.DataFrame({"x": values[1] + 0.05}))


def test_shares_get_fishers_test():
    p = 2 * stats.fisher_exact([[15, 5], [6, 24]], alternative="greater").pvalue
    assert has_moved(6, 30, 15, 20, p * 1.01)
    assert not has_moved(6, 30, 15, 20, p * 0.99)


def test_codes_that_look_like_numbers_stay_the_same_categories():
    before = read_table(b"zone\n" + b"01\n02\n" * 40 + b"north\nsouth\neast\nwest\n" * 10)
    after = pd.DataFrame({"zone": [1, 2] * 50})
    assert "new" not in compare_tables(before, after)["sentence"][0]


def test_a_map_saved_by_the_release():
    model, rows = load(RELEASED / "map.mapcore"), pd.read_csv(RELEASED / "rows.csv")
    rows = rows[model.schema_.names]
    name = rows.select_dtypes("number").columns[0]
    assert not notable(model, rows)
    assert list(notable(model, rows.assign(**{name: rows[name].abs() * 1000 + 1000}))) == [name]


def test_a_map_cannot_come_second():
    with pytest.raises(InputError, match="Give the map first"):
        compare_tables(rides(), MembershipMap().fit(rides()))
