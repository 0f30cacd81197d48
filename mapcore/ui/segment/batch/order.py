"""A batch that a visitor has started, with all that it has made so far."""

import io
import threading
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image

from mapcore.imaging.display import display
from mapcore.io.images import read_raster
from mapcore.io.images.batch import Batch, Outcome, Recipe
from mapcore.io.source import Source
from mapcore.plots.images import thumbnail
from mapcore.ui.segment import pictures

MOST_PREVIEWS = 6


class Order:
    """A press of the button. ``key`` stands for the files and settings of that moment.

    It equals only itself, so later changes of setting leave its job be.
    """

    def __init__(self, files: Sequence[Source], recipe: Recipe, key: Hashable) -> None:
        self.batch, self.key = Batch(files, recipe), key
        self.results: dict[str, bytes] = {}
        self.previews: list[tuple[Outcome, np.ndarray]] = []
        self._turn = threading.Lock()  # A cancelled run may still be ending when the next begins.

    def run(self) -> Iterator[Outcome]:
        with self._turn:
            for outcome in self.batch.run(self.results.__setitem__):
                if outcome.overlay and len(self.previews) < MOST_PREVIEWS:
                    overlay = self.open(outcome.overlay)
                    self.previews.append((outcome, pictures.fit(overlay, pictures.SMALL)))
                yield outcome

    def open(self, result: str) -> np.ndarray:
        return np.asarray(Image.open(io.BytesIO(self.results[result])))


class Thumbnails(Sequence[np.ndarray]):
    """A picture for each row of the outcomes' table of objects, made when it is asked for."""

    def __init__(self, order: Order, outcomes: Sequence[Outcome]) -> None:
        channels = order.batch.recipe.reading.channels
        rows = [
            (outcome, number)
            for outcome in outcomes
            if outcome.objects is not None
            for number in outcome.objects["object"]
        ]

        @lru_cache(1)
        def read(outcome: Outcome) -> tuple[np.ndarray, np.ndarray]:
            raster = read_raster(outcome.file, plane=outcome.plane, channels=channels)
            return display(raster), order.open(outcome.label_map)

        self._length = len(rows)
        self._draw = lru_cache(256)(lambda row: thumbnail(*read(rows[row][0]), rows[row][1]))

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, row: Any) -> Any:
        return self._draw(int(row))
