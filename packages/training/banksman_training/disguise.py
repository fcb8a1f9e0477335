"""Paints what is mistaken for gear onto people who have none. The public sets hold too little."""

import numpy as np
from numpy.random import Generator

from .augment import cut
from .coco import Boxes, Pixels
from .paint import blend, shade, window

SHIRTS = (
    (235, 205, 50),
    (240, 225, 110),
    (205, 40, 35),
    (215, 70, 50),
    (190, 95, 30),
    (130, 200, 60),
)
HATS = (
    (205, 170, 100),
    (220, 195, 130),
    (170, 135, 70),
    (225, 190, 50),
    (200, 45, 40),
    (230, 230, 225),
)
CLOTH_LEVELS = 45
"""Pixels this near the chest's colour are taken for the same garment."""


def bright_shirt(pixels: Pixels, chest: Boxes, random: Generator) -> None:
    """Dyes the garment, and keeps its folds."""
    view, across, down = window(pixels, chest, 0.3)
    middle = view[(abs(across) < 0.5) & (abs(down) < 0.5)]
    if len(middle):
        cloth = np.median(middle, 0)
        likeness = 2 - np.linalg.norm(view - cloth, axis=-1) / CLOTH_LEVELS * 1.3
        inside = np.minimum(4 * (1.3 - abs(across)), 4 * (1.15 - abs(down)))
        light = (view.mean(-1, keepdims=True) + 50) / (cloth.mean() + 50)
        blend(view, shade(SHIRTS, random) * light, np.minimum(likeness, inside))


def soft_hat(pixels: Pixels, head: Boxes, random: Generator) -> None:
    """A woven or knitted crown, perhaps with a band and a brim."""
    view, across, down = window(pixels, head, 0.5)
    down = (
        down
        + 0.3
        - random.uniform(-0.25, 0.25) * across
        - random.uniform(0, 0.15) * (1 - across**2)
    )
    squareness, height = random.uniform(2, 4), random.uniform(0.7, 0.95)
    crown = 1 - abs(across / 0.95) ** squareness - abs(down / height) ** squareness
    brim = 1 - (across / random.uniform(1, 1.7)) ** 2 - (down / random.uniform(0.08, 0.25)) ** 2
    weave = random.uniform(0, 0.2) * np.sin(
        random.uniform(12, 30) * (down if random.random() < 0.6 else across)
    )
    hair = (view.mean(-1) - view.mean()) / 400
    light = 0.9 - 0.2 * across**2 + weave + hair + random.normal(0, 0.08, across.shape)
    if random.random() < 0.6:
        light *= np.where(abs(down + 0.22) < random.uniform(0.05, 0.12), 0.3, 1)
    mask = 5 * np.maximum(np.minimum(crown, 0.1 - down), brim)
    blend(view, shade(HATS, random) * light[..., None], mask)


def loose_helmet(
    pixels: Pixels, head: Boxes, donor: tuple[Pixels, Boxes], random: Generator
) -> None:
    """Someone else's helmet, any way up, beside the head or in front of the chest."""
    size = (head[2] - head[0]) * random.uniform(0.9, 1.4) * np.array([1, 0.7])
    offset = np.array([random.uniform(-1.3, 1.3), random.uniform(1.2, 2.2)])
    if random.random() < 0.5:
        offset = np.array(
            [random.choice([-1, 1]) * random.uniform(1, 1.4), random.uniform(-1, 0.8)]
        )
    centre = (head[:2] + head[2:]) / 2 + offset * (head[2:] - head[:2])
    view, across, down = window(pixels, np.concatenate([centre - size / 2, centre + size / 2]), 0)
    if view.size:
        source, (left, top, right, bottom) = donor
        shell = np.array([left, top, right, top + 0.5 * (bottom - top)])
        paint = cut(source, shell, view.shape[1], view.shape[0])
        blend(view, paint[:: random.choice([-1, 1])], 5 * (0.9 - across**2 - down**2))
