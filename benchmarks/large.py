"""Time and memory of ``mapcore score`` on large Parquet files, and its agreement with one fit.

The files are generated, with columns that drift, have long tails or hold a sentinel. The peer is
the same work on a table that pandas has loaded whole. Each run has a process of its own.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from time import perf_counter

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster

from benchmarks.report import hardware_line, markdown_table
from mapcore import MembershipMap, load
from mapcore.io.export.tables import write_blocks
from mapcore.membership.summary.mergeable import Summary

_GROUP_ROWS = 500_000
_WHOLE = """
import sys, pandas as pd, mapcore
table = pd.read_parquet(sys.argv[1])
table.join(mapcore.MembershipMap().fit(table).findings(table)).to_parquet(sys.argv[2])
"""


def generate(n_rows: int) -> Iterator[pd.DataFrame]:
    rng = np.random.default_rng(0)
    for start in range(0, n_rows, _GROUP_ROWS):
        n = min(_GROUP_ROWS, n_rows - start)
        along = (start + np.arange(n)) / n_rows
        yield pd.DataFrame(
            {
                "sorted": along**2,
                "drifting": 6 * along + rng.normal(size=n),
                "normal": rng.normal(size=n),
                "groups": rng.normal(size=n) + 4 * rng.integers(0, 3, n),
                "uniform": rng.random(n),
                "exponential": rng.exponential(size=n),
                "lognormal": rng.lognormal(size=n),
                "long tails": rng.standard_t(3, n),
                "counts": rng.poisson(20, n),
                "sentinel": np.where(rng.random(n) < 0.01, -999, rng.normal(size=n)),
            }
        )


def measured(*arguments: object) -> list[str]:
    """Seconds and peak megabytes of a new Python process, its start included."""
    started = perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"The run failed with status {status}.")
    return [f"{perf_counter() - started:.1f}", f"{usage.ru_maxrss / 1024:.0f}"]


def agreement(path: Path, streamed: MembershipMap) -> list[list[str]]:
    """Each way's gap from the fit on all rows at once: in its centres, and in the rows' roles."""
    cluster = LocalCluster(2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster):
        on_dask = MembershipMap().fit(dd.read_parquet(path, split_row_groups=True))
    table = pd.read_parquet(path)
    whole, some = MembershipMap().fit(table), table.sample(min(len(table), 200_000), random_state=0)
    roles, lines = whole.roles(some).codes, []
    for name, model in (("Streamed", streamed), ("Dask DataFrame", on_dask)):
        gaps = centre_gaps(model, whole, table)
        same = (model.roles(some).codes == roles).mean()
        lines.append([name, f"{gaps.max():.4%} ({gaps.idxmax()})", f"{same:.2%}"])
    return lines


def long_tails() -> list[list[str]]:
    """The gaps on columns where a few rows more or less that count as far out move a centre."""
    gaps = []
    for seed, (n, step) in enumerate([(100_000, 5_000), (600_000, 20_000), (2_000_000, 200_000)]):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(
            {
                "lognormal, σ = 1": rng.lognormal(size=n),
                "lognormal, σ = 2": rng.lognormal(sigma=2, size=n),
                "Student's t, 2 degrees": rng.standard_t(2, n),
                "Pareto, shape 3": rng.pareto(3, n),
                "90% zeros, else lognormal": rng.lognormal(size=n) * (rng.random(n) < 0.1),
            }
        )
        whole = MembershipMap().fit(table)
        for rows in (table, table.apply(np.sort)):
            parts = (Summary.of(rows[start : start + step], start) for start in range(0, n, step))
            model = MembershipMap().fit_summary(reduce(Summary.merged, parts))
            gaps.append(centre_gaps(model, whole, table))
    columns = pd.DataFrame(gaps).items()
    return [[str(name), f"{gap.median():.3%}", f"{gap.max():.3%}"] for name, gap in columns]


def centre_gaps(model: MembershipMap, whole: MembershipMap, table: pd.DataFrame) -> pd.Series:
    """Each column's largest gap between two maps' centres, over its standard deviation."""
    pairs = zip(model.centers_, whole.centers_, strict=True)
    return [np.abs(ours - theirs).max() for ours, theirs in pairs] / table.std()


def main() -> None:
    """Print the three tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[2_000_000, 20_000_000])
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        path, output, saved = (Path(folder, n) for n in ("in.parquet", "out.parquet", "map"))
        for n_rows in parser.parse_args().rows:
            write_blocks(generate(n_rows), path)
            ours = measured("-m", "mapcore.cli", "score", path, "-o", output, "--save-model", saved)
            lines.append([f"{n_rows:,}", *ours, *measured("-c", _WHOLE, path, output)])
        headers = ["Rows", "Streamed (s)", "Streamed (MB)", "In memory (s)", "In memory (MB)"]
        print(markdown_table(headers, lines), flush=True)
        headers = ["Fit", "Largest gap in a centre", "Rows with the same role"]
        print("\n" + markdown_table(headers, agreement(path, load(saved))))
    print("\n" + markdown_table(["Column", "Median gap", "Largest gap"], long_tails()))
    print(f"\n{hardware_line()}.")


if __name__ == "__main__":
    main()
