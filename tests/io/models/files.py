"""Saved files, and ways to alter them."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(__file__).parents[2] / "data"
PLANTS = pd.read_csv(DATA / "tables" / "plants-typo.csv").drop(columns="id")


def rewritten(data, change):
    with zipfile.ZipFile(io.BytesIO(data)) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    manifest = json.loads(members.pop("model.json"))
    change(manifest, members)
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as zipped:
        for name, content in {"model.json": json.dumps(manifest), **members}.items():
            zipped.writestr(name, content)
    return output.getvalue()


def state(manifest):
    return manifest["model"]["object"][1]


def npy(array):
    output = io.BytesIO()
    np.save(output, array)
    return output.getvalue()
