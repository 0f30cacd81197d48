"""Each kind of sentence is checked against the table itself, with pandas alone."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mapcore import MembershipMap, load, paths, read_table, save
from mapcore.plots.explore.concepts import column_figure

TABLES = Path(__file__).parents[2] / "data" / "checking"


def tails(table, row, name):
    """The rows with this row's category; or those at least, and at most, as high."""
    cells, value = table[name], table[name].iloc[row]
    return [cells >= value, cells <= value] if cells.dtype.kind in "iuf" else [cells == value]


def share(table, name, mask):
    return mask.sum() / table[name].count()


def untrue(table, row, clause):
    """Whether the table contradicts a clause. Its columns are named c0, c1 and so on."""
    first, *others = re.findall(r"(?:^|: |with |and |for |to |a new )(c\d+)\b", clause) or [None]
    if first is None or clause.startswith("no single cause"):
        return clause == "nothing stands out"
    own = tails(table, row, first)
    if clause.startswith("unusual combination") or re.search(" is (high|low) for ", clause):
        sides = own[:1] if " is high for " in clause else own[-1:] if " for c" in clause else own
        return not all(any_clash(table, row, first, sides, other) for other in others)
    if found := re.search(r" is (rare|uncommon) \((.*)% of rows", clause):
        shares, stated = table[first].value_counts(normalize=True), float(found[2]) / 100
        actual = share(table, first, table[first] == table[first].iloc[row])
        return abs(actual / stated - 1) > 0.06 or actual > min(0.15, shares.max() / 2)
    if found := re.search(r"is (unusually )?(high|low)$", clause):
        return share(table, first, own[found[2] == "low"]) > (0.1 if found[1] else 0.25)
    value = table[first].iloc[row]
    about = [float(number) for number in re.findall(r"\(about (\S+)\)", clause)]
    if found := re.search("(above|below) its", clause):
        beyond = value > about[0] if found[1] == "above" else value < about[0]
        return not beyond or share(table, first, own[found[1] == "below"]) > 0.25
    if "lies between" in clause:
        slack = (about[1] - about[0]) / 4  # the centres are rounded
        return not about[0] - slack <= value <= about[1] + slack
    assert "in a rare group" in clause, clause
    return share(table, first, table[first] == value) > 0.025


def any_clash(table, row, first, sides, other):
    """Whether few rows are like both values, though the columns' relation is against it."""
    both = table[[first, other]].notna().all(axis=1)
    for ours in sides:
        for theirs in tails(table, row, other):
            joint, expected = (ours & theirs)[both].sum(), ours[both].sum() * theirs[both].mean()
            if joint <= max(0.05 * len(table), 2) and joint - 1 <= 0.6 * expected:
                return True
    return False


def false_clauses(table):
    """The noise rows' clauses that the table contradicts, and the number of all their clauses."""
    table = table.set_axis([f"c{j}" for j in range(table.shape[1])], axis=1).reset_index(drop=True)
    table.attrs = {}
    table = table.astype({c: "category" for c in table if table[c].dtype.kind not in "iuf"})
    found = MembershipMap().fit(table).findings(table).query("role == 'noise'")[:150]
    assert found["reason"].str.len().all()
    clauses = [(row, c) for row, line in found["reason"].items() for c in line.split("; ")]
    return [clause for row, clause in clauses if untrue(table, row, clause)], len(clauses)


def made_up(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.choice([40, 300, 3000]))
    size, kind = rng.lognormal(size=n), rng.integers(0, 3, n)
    table = pd.DataFrame(
        {
            "size": size,
            "volume": size**3,
            "mass": np.log(size) + rng.normal(0, rng.uniform(0.1, 1), n),
            "kind": np.array(list("abc"))[kind],
            "price": 5 * kind + rng.normal(size=n),
            "stars": rng.integers(1, 6, n),
        }
    )
    table.loc[:3, "price"] = table["price"][:4].to_numpy()[::-1]
    return table.mask(rng.random(table.shape) < 0.02 * (seed % 2))


@pytest.mark.parametrize("seed", range(6))
def test_reasons_hold_in_made_up_tables(seed):
    wrong, n_clauses = false_clauses(made_up(seed))
    assert n_clauses
    assert not wrong


@pytest.mark.parametrize(
    "path",
    [TABLES / f"{name}.csv" for name in ("proportional", "even-categories", "rare-flag")]
    + [paths.APP_ROOT / "sample_data" / f"{name}.csv" for name in ("iris", "penguins")],
    ids=lambda path: path.stem,
)
def test_reasons_hold_in_files(path):
    wrong, n_clauses = false_clauses(read_table(path).features)
    assert n_clauses
    assert not wrong


def test_columns_that_agree_are_no_combination():
    table = read_table(TABLES / "proportional.csv").features
    reasons = MembershipMap().fit(table).reasons(table, noise=True)
    assert not [line for line in reasons if "combination" in line or " for " in line]


def test_equal_groups_are_not_uncommon_and_noise_has_a_cause():
    table = read_table(TABLES / "even-categories.csv").features
    model = MembershipMap().fit(table)
    reasons = np.array(model.reasons(table))
    assert {line.partition(":")[0] for line in reasons[model.roles(table).noise]} == {
        "no single cause"
    }
    assert set(reasons[~model.roles(table).noise]) == {"nothing stands out"}


def test_a_broken_proportion_is_named_though_both_values_are_high():
    total = np.linspace(10, 1000, 400)
    table = pd.DataFrame({"total": total, "tax": total / 20})
    row = pd.DataFrame({"total": [1000.0], "tax": [28.0]})
    assert MembershipMap().fit(table).reasons(row)[0] in (
        "total 1000 is high for tax 28",
        "tax 28 is low for total 1000",
    )


@pytest.mark.parametrize("n_days", [2, 200])
def test_dates_show_as_dates(n_days, tmp_path):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(200) % n_days, unit="D")
    table = pd.DataFrame({"day": days})
    save(MembershipMap().fit(table[:100]).partial_fit(table[100:]), tmp_path / "map.mapcore")
    model = load(tmp_path / "map.mapcore")
    late = pd.DataFrame({"day": [pd.Timestamp("2042-03-04 05:06")]})
    assert model.reasons(late)[0].startswith(
        "day 2042-03-04 05:06 is far after its latest group (about 2024-0"
    )
    figure = column_figure(model.concepts_[0], model.schema_.codes(table)[:, 0], "soft", 19_724.0)
    assert figure.layout.xaxis.title.text.endswith("2024-01-02")
    shown = [*figure.layout.xaxis.ticktext, *(trace.name or "" for trace in figure.data)]
    assert shown[0].startswith("2024-01-")
    assert not re.search(r"\d{5}", " ".join([*shown, *model.findings(table)["reason"]]))
