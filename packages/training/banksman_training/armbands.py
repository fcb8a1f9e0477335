"""Paints red armbands onto sleeves, and other red things that are not armbands."""

import cv2
import numpy as np
from numpy.random import Generator

from .coco import Boxes, Pixels
from .paint import Field, blend, shade, window

REDS = ((205, 30, 35), (225, 50, 50), (175, 25, 35), (235, 70, 60), (200, 35, 60), (150, 25, 30))
LETTERING = ((240, 210, 70), (240, 235, 230))
SLEEVE_LEVELS = 55
"""Pixels this near the sleeve's colour are taken for the same sleeve."""
ARM_WIDTH = (0.2, 0.32)
"""As a share of the chest's width. An arm seen from the side is wider."""


def _sleeve(pixels: Pixels, chest: Boxes, random: Generator) -> tuple[Boxes, Field] | None:
    """A band's box on an upper arm, and the cloth's colour, if the arm's outer edge shows."""
    left, top, right, bottom = chest
    width, side = right - left, random.choice([-1, 1])
    row = int(top + min(bottom - top, 1.5 * width) * random.uniform(0.25, 0.58))
    columns = ((left + right) / 2 + side * np.arange(0.28 * width, 0.8 * width)).astype(int)
    if not 2 <= row < len(pixels) - 2 or columns.min() < 0 or columns.max() >= pixels.shape[1]:
        return None
    line = pixels[row - 2 : row + 3, columns].mean(0)
    inner = max(2, round(0.12 * width))
    cloth = np.median(line[:inner], 0)
    beyond = np.flatnonzero(np.linalg.norm(line[inner:] - cloth, axis=-1) > SLEEVE_LEVELS)
    if not len(beyond) or np.linalg.norm(cloth - REDS[0]) < 2 * SLEEVE_LEVELS:
        return None
    across = min(width * random.uniform(*ARM_WIDTH), 0.3 * (bottom - top))
    middle, down = columns[inner + beyond[0]] - side * across / 2, across * random.uniform(0.7, 1.4)
    corners = [middle - across / 2, row - down / 2, middle + across / 2, row + down / 2]
    return np.array(corners, np.float32), cloth


def _paint_red(view: Pixels, mask: Field, light: Field, random: Generator) -> None:
    """Keeps the folds of what is underneath."""
    grey = view.mean(-1) + 60
    folds = (grey / np.median(grey)).clip(0.7, 1.25) * light * random.uniform(0.7, 1.05)
    soft = cv2.GaussianBlur(mask.clip(0, 1).astype(np.float32), (3, 3), 0.6)
    blend(view, shade(REDS, random) * folds[..., None], soft.astype(float))


def paint_armband(pixels: Pixels, chest: Boxes, random: Generator) -> Boxes | None:
    """Returns its box, or None if no sleeve was found and nothing painted."""
    sleeve = _sleeve(pixels, chest, random)
    if not sleeve:
        return None
    box, cloth = sleeve
    view, across, down = window(pixels, box, 0.4)
    down = down + random.uniform(-0.45, 0.45) * across - random.uniform(0, 0.25) * (1 - across**2)
    across = across + random.uniform(-0.3, 0.3) * down
    on_arm = 2.6 - np.linalg.norm(view - cloth, axis=-1) / SLEEVE_LEVELS
    mask = np.minimum(np.minimum(6 * (1.1 - abs(across)), 8 * (1 - abs(down))), on_arm.clip(0))
    mask = np.maximum(mask, 6 * (0.75 - np.maximum(abs(across), abs(down))))
    _paint_red(view, mask, 1.05 - 0.3 * (across - random.uniform(-0.5, 0.5)) ** 2 / 2, random)
    if random.random() < 0.6:
        strokes = random.random(across.shape) * random.uniform(0.3, 0.9)
        lettered = (abs(down) < random.uniform(0.2, 0.5)) & (abs(across) < 0.75)
        blend(view, shade(LETTERING, random), strokes * lettered)
    return box


DECOYS = {
    "glove": ((0.0, 0.7), (0.85, 1.2), (0.14, 0.24), (0.8, 1.4)),
    "bag": ((0.2, 0.7), (0.8, 1.25), (0.35, 0.6), (0.8, 1.4)),
    "sleeve": ((0.38, 0.5), (0.4, 0.5), (0.2, 0.3), (3.0, 4.5)),
    "badge": ((0.0, 0.2), (0.15, 0.4), (0.08, 0.2), (0.4, 1.0)),
    "sign": ((0.8, 1.1), (-0.3, 0.8), (0.15, 0.4), (0.6, 2.0)),
}
"""Ranges of: distance from the chest's middle, drop, width, and height to width."""


def paint_decoy(pixels: Pixels, chest: Boxes, random: Generator) -> None:
    ranges = list(DECOYS.values())[random.integers(len(DECOYS))]
    aside, drop, width, shape = (random.uniform(*span) for span in ranges)
    size = chest[2:] - chest[:2]
    centre = chest[:2] + size * [0.5 + aside * random.choice([-1, 1]), drop]
    half = size[0] * width * np.array([1, shape]) / 2
    view, across, down = window(pixels, np.concatenate([centre - half, centre + half]), 0.2)
    if view.size:
        squareness = random.uniform(2, 6)
        across = across + random.uniform(-0.4, 0.4) * down
        mask = 5 * (1 - abs(across) ** squareness - abs(down) ** squareness)
        _paint_red(view, mask, 1 - 0.15 * across**2, random)
