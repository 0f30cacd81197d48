"""Write the version 1 file and its expected outputs: ``python -m tests.data.models.make``."""

from pathlib import Path

import pandas as pd

import mapcore

if __name__ == "__main__":
    here = Path(__file__).parent
    plants = pd.read_csv(here.parent / "tables" / "plants.csv").drop(columns="id")
    detector = mapcore.MembershipOutlierDetector().fit(plants)
    mapcore.save(detector, here / "version-1.mapcore")
    new = pd.read_csv(here.parent / "tables" / "plants-typo.csv")
    expected = detector.map_.findings(new).drop(columns="reason")
    expected.assign(predicted=detector.predict(new)).to_csv(here / "version-1.csv", index=False)
