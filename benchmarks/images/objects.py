"""Finding nuclei with no strokes, beside Otsu's threshold with a watershed.

Each kind is a folder in which ``N.objects.png`` numbers the nuclei of ``N.png``. The defaults were
chosen on the first, third, fifth… image of each kind, and the others are scored apart. They are not
wholly unseen: the border of bright objects and the least neck were settled on all the images.
"""

import argparse
from pathlib import Path
from time import process_time

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage.feature import peak_local_max
from skimage.filters import threshold_otsu
from skimage.morphology import remove_small_objects
from skimage.segmentation import watershed

from benchmarks.report import hardware_line, markdown_table
from mapcore import segment

TARGETS = {"nuclei-small": 0.87, "nuclei-large": 0.87, "nuclei-stained": 0.70}


def ours(image: np.ndarray) -> np.ndarray:
    return segment(image, "objects").labels


def otsu_watershed(image: np.ndarray) -> np.ndarray:
    """The usual recipe. It is told that the nuclei of colour images are dark."""
    grey = ndimage.gaussian_filter(-image.mean(axis=2) if image.ndim == 3 else image / 1, 1)
    mask = ndimage.binary_fill_holes(grey > threshold_otsu(grey))
    mask = remove_small_objects(mask, max_size=10)
    depth = ndimage.gaussian_filter(ndimage.distance_transform_edt(mask), 1)
    peaks = peak_local_max(depth, 7, labels=ndimage.label(mask)[0], exclude_border=False)
    seeds = np.zeros(mask.shape, int)
    seeds[tuple(peaks.T)] = np.arange(len(peaks)) + 1
    return watershed(-depth, seeds, mask=mask)


def matched_f1(labels: np.ndarray, truth: np.ndarray) -> float:
    """F1 of the objects whose IoU with a true one is over 0.5; such a match is unique."""
    shared = np.zeros((labels.max() + 1, int(truth.max()) + 1))
    np.add.at(shared, (labels, truth), 1)
    found, true = shared.sum(axis=1), shared.sum(axis=0)
    matches = (3 * shared > found[:, None] + true)[1:, 1:].sum()
    return float(2 * matches / (np.count_nonzero(found[1:]) + np.count_nonzero(true[1:])))


def read_kind(folder: Path) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each image with its true objects."""
    truths = sorted(folder.glob("*.objects.png"))
    pairs = [(path.with_name(path.name.replace(".objects", "")), path) for path in truths]
    return [(np.array(Image.open(image)), np.array(Image.open(truth))) for image, truth in pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the kinds")
    data, rows = parser.parse_args().data, []
    for kind, target in TARGETS.items():
        if not (cases := read_kind(data / kind)):
            parser.error(f"{data / kind} has no N.objects.png.")
        for name, method in (("mapcore", ours), ("Otsu and watershed", otsu_watershed)):
            started = process_time()
            scores = np.array([matched_f1(method(image), truth) for image, truth in cases])
            seconds = (process_time() - started) / len(cases)
            halves = scores[::2].mean(), scores[1::2].mean()
            rows.append([kind, name, scores.mean(), *halves, f"{target:.2f}", seconds])
    headers = ["Kind", "Method", "F1", "Tuning half", "Other half", "Target", "CPU s per image"]
    print(markdown_table(headers, rows), hardware_line(), sep="\n\n")


if __name__ == "__main__":
    main()
