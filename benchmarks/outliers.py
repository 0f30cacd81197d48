"""AUROC on labelled outlier sets, beside the usual detectors with their defaults.

Every method is fitted and scored on the same rows, without the labels.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
from pyod.models.ecod import ECOD
from pyod.models.hbos import HBOS
from pyod.models.knn import KNN
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score

from benchmarks.report import hardware_line, markdown_table
from mapcore import MembershipMap


def strangeness(X: np.ndarray) -> dict[str, np.ndarray]:
    """Each method's scores, higher being stranger."""
    scores = MembershipMap().fit(X).scores(X)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # ECOD on constants
        peers = {name: peer().fit(X).decision_scores_ for name, peer in PYOD_PEERS.items()}
    return {
        "mapcore": scores.outlier_score,
        "IsolationForest": -IsolationForest(random_state=0).fit(X).score_samples(X),
        **peers,
        "Typicality": -scores.typicality,
        "Norm": -scores.norm,
    }


PYOD_PEERS = {"ECOD": ECOD, "HBOS": HBOS, "kNN": KNN}


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds outliers/*.npz with X, y")
    folder = parser.parse_args().data
    folder = folder / "outliers" if (folder / "outliers").is_dir() else folder

    results = {}
    for path in sorted(folder.glob("*.npz")):
        data = np.load(path)
        results[path.stem] = {
            k: roc_auc_score(data["y"], s) for k, s in strangeness(data["X"]).items()
        }
    if not results:
        parser.error(f"{folder} holds no .npz file.")
    methods = list(next(iter(results.values())))
    results["Mean"] = {k: np.mean([row[k] for row in results.values()]) for k in methods}
    rows = [
        [name, *(f"**{v:.3f}**" if v == max(row.values()) else f"{v:.3f}" for v in row.values())]
        for name, row in results.items()
    ]
    print(markdown_table(["Set", *methods], rows))
    print(f"\n{hardware_line()}.")


if __name__ == "__main__":
    main()
