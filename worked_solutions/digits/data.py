"""The images to study: a user's file, or the UCI digits that ship with scikit-learn."""

import math
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from numeric.models.arrays import Floats, floats
from worked_solutions.digits.tables import read_labels, read_pixels
from worked_solutions.errors import InputError

_UCI_FILE = "sklearn/datasets/data/digits.csv.gz"
_UCI_INK = 8  # of grey levels 0 to 16
_UCI_CREDIT = (
    "They are the UCI optical handwritten digits of Alpaydin and Kaynak (1998), "
    f"doi:10.24432/C50P49, binarised here: grey levels from {_UCI_INK} to 16 count as 1."
)


@dataclass(frozen=True)
class Digits:
    pixels: Floats  # (n, p), in the file's order
    labels: tuple[str, ...] | None
    width: int
    top_row_first: bool
    credit: str = ""

    def upright(self, rows: ArrayLike) -> Floats:
        """Rows of p values as images (height, width) whose first row is the top one."""
        images = floats(rows).reshape(-1, self.pixels.shape[1] // self.width, self.width)
        return images if self.top_row_first else np.flip(images, axis=1)


def load_digits(
    data: str | Path | None = None,
    labels: str | Path | None = None,
    *,
    top_row_first: bool | None = None,
    width: int | None = None,
) -> Digits:
    """Read a file of binary images, or with no `data` the binarised UCI digits.

    A file is taken to store the bottom row first, as R's `image` draws it. Without `width`,
    images are square if they can be, and otherwise one row of pixels.
    """
    pixels, known = (floats(read_pixels(Path(data))), None) if data else _uci_digits()
    n_images, n_pixels = pixels.shape
    if width is None:
        side = math.isqrt(n_pixels)
        width = side if side * side == n_pixels else n_pixels
    if width < 1 or n_pixels % width:
        raise InputError(f"a width of {width} does not divide the {n_pixels} pixels of an image")
    return Digits(
        pixels,
        read_labels(Path(labels), n_images) if labels else known,
        width,
        not data if top_row_first is None else top_row_first,
        "" if data else _UCI_CREDIT,
    )


def _uci_digits() -> tuple[Floats, tuple[str, ...]]:
    # Importing scikit-learn would take longer than the study does.
    table = np.loadtxt(str(distribution("scikit-learn").locate_file(_UCI_FILE)), int, delimiter=",")
    return floats(table[:, :-1] >= _UCI_INK), tuple(map(str, table[:, -1]))
