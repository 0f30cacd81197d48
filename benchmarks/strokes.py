"""Segmenting from simulated strokes on BSDS500, beside scikit-image's tuned random walker.

Beside each ``N.jpg``, ``N.marked.png`` numbers the objects (0 is not scored), and
``N.strokes1.png`` and ``N.strokes3.png`` hold one or three strokes in each.
"""

import argparse
import warnings
from pathlib import Path
from time import perf_counter

import numpy as np
from PIL import Image
from skimage.color import rgb2lab
from skimage.segmentation import random_walker
from sklearn.metrics import jaccard_score

from benchmarks.report import hardware_line, markdown_table
from mapcore import read_image, segment_strokes


def ours(image: np.ndarray, strokes: np.ndarray) -> np.ndarray:
    return segment_strokes(image, strokes).labels


def walker(image: np.ndarray, strokes: np.ndarray) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):
        return random_walker(rgb2lab(image) / 100, strokes, beta=24_000, mode="bf", channel_axis=-1)


METHODS = {"segment_strokes": ours, "random_walker": walker}


def measure(method: str, path: Path, n_strokes: int) -> tuple[float, float]:
    """The mean IoU over the image's objects, and the seconds taken, preparation included."""
    image, truth = read_image(path), np.array(Image.open(path.with_suffix(".marked.png")))
    strokes = np.array(Image.open(path.with_suffix(f".strokes{n_strokes}.png")))
    started = perf_counter()
    labels = METHODS[method](image, strokes)
    seconds = perf_counter() - started
    return jaccard_score(truth[truth > 0], labels[truth > 0], average="macro"), seconds


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds bsds500/val")
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=list(METHODS))
    options = parser.parse_args()
    paths = sorted((options.data / "bsds500" / "val").glob("*.jpg"))
    if not paths:
        parser.error(f"{options.data} holds no bsds500/val/*.jpg.")

    rows = []
    for method in options.methods:
        one, three = (np.mean([measure(method, p, n) for p in paths], axis=0) for n in (1, 3))
        rows.append([method, one[0], three[0], (one[1] + three[1]) / 2])
    print(markdown_table(["Method", "IoU, one stroke", "IoU, three strokes", "Seconds"], rows))
    print(f"\nMeans of {len(paths)} images. {hardware_line()}.")


if __name__ == "__main__":
    main()
