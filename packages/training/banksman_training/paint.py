"""Paints on a picture, in the coordinates of a box in it."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .coco import Boxes, Pixels

Field = NDArray[np.floating]

BLANK = 128
"""The grey with which the product covers the heads in the crops that it keeps."""


def window(pixels: Pixels, box: Boxes, margin: float) -> tuple[Pixels, Field, Field]:
    """A view of the pixels around a box, and their places: the box runs from -1 to 1 each way."""
    size = box[2:] - box[:2]
    left, top = (box[:2] - margin * size).clip(0).astype(int)
    right, bottom = (box[2:] + margin * size).clip(0).astype(int)
    view = pixels[top:bottom, left:right]
    down, across = np.indices(view.shape[:2], np.float32)
    return view, 2 * (across + left - box[0]) / size[0] - 1, 2 * (down + top - box[1]) / size[1] - 1


def blend(view: Pixels, paint: Field | Pixels, mask: Field) -> None:
    view[:] = (view + mask.clip(0, 1)[..., None] * (paint - view.astype(np.float32))).clip(0, 255)


def shade(colours: tuple[tuple[int, int, int], ...], random: Generator) -> Field:
    varied: Field = np.array(colours[random.integers(len(colours))]) * random.uniform(0.85, 1.1, 3)
    return varied


def blank_out(pixels: Pixels, box: Boxes) -> None:
    window(pixels, box, 0)[0][:] = BLANK
