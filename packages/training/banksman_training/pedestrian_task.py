"""What the pedestrian SSD trains on."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from .augment import cut, degrade, into, mirrored, recolour
from .coco import Boxes, Picture, PixelCache, Pixels, read_coco
from .loss import Target, detection_loss
from .pedestrian_ssd import PedestrianSsd

SOURCES = {
    "hard-hat-workers/train.people.json": 0.52,
    "construction-safety/train.chvg.json": 0.12,
    "site-clutter/train.json": 0.11,
    "cctv-people/train.json": 0.06,
    "everyday-people/train.json": 0.19,
}
"""Label files, and the share of samples that each gives."""
RENDERED_SHARE = 0.015

BATCH = 12
SHAPES = ((192, 256), (256, 256), (256, 256), (352, 256))
"""Height and width of a batch's samples. The tall one teaches people who fill the picture."""
LONG_SIDE = (0.9, 2.5)
"""The range to which a picture's longer side is scaled, as a multiple of its tile's size."""
MIN_HEIGHT = 14
MIN_VISIBLE = 0.3


class PedestrianTask:
    def __init__(self, data: Path, rendered: Path | None, cache: PixelCache) -> None:
        self.network = PedestrianSsd(pretrained=True)
        self.cache = cache
        shares = {data / file: share for file, share in SOURCES.items()}
        if rendered:
            shares[rendered] = RENDERED_SHARE
        self.sets = [read_coco(file) for file in shares]
        self.shares = np.array(list(shares.values())) / sum(shares.values())

    def loss(self, random: Generator) -> Tensor:
        height, width = SHAPES[random.integers(len(SHAPES))]
        samples = [self.sample(random, width, height) for _ in range(BATCH)]
        pixels = torch.from_numpy(np.stack([pixels for pixels, _ in samples]))
        predictions = self.network(pixels.permute(0, 3, 1, 2).float())
        return detection_loss(predictions, [target for _, target in samples])

    def sample(self, random: Generator, width: int, height: int) -> tuple[Pixels, Target]:
        """One picture, or a mosaic of two or four."""
        layout = random.random()
        columns = [0, int(width * random.uniform(0.3, 0.7)), width] if layout < 0.4 else [0, width]
        rows = [0, int(height * random.uniform(0.35, 0.65)), height] if layout < 0.12 else [0, height]
        canvas = np.zeros((height, width, 3), np.uint8)
        people, ignored = [], []
        for top, bottom in pairwise(rows):
            for left, right in pairwise(columns):
                tile, found, unclear = self._tile(random, right - left, bottom - top)
                canvas[top:bottom, left:right] = tile
                corner = np.array([left, top, left, top], np.float32)
                people.append(found + corner)
                ignored.append(unclear + corner)
        resolution = random.uniform(0.5, 0.9) if random.random() < 0.2 else 1
        boxes = torch.from_numpy(np.concatenate(people))
        classes = torch.zeros(len(boxes), dtype=torch.long)
        target = Target(boxes, classes, torch.from_numpy(np.concatenate(ignored)), torch.ones(1))
        return degrade(canvas, random, resolution), target

    def _tile(self, random: Generator, width: int, height: int) -> tuple[Pixels, Boxes, Boxes]:
        pictures = self.sets[random.choice(len(self.sets), p=self.shares)]
        picture = pictures[random.integers(len(pictures))]
        pixels = self.cache.read(picture.path)
        region = _region(picture, pixels, random, width, height)
        tile = recolour(cut(pixels, region, width, height), random, grey_chance=0.08)
        people, visible = into(picture.boxes("person"), region, width, height)
        crowds, crowds_visible = into(picture.boxes("ignored"), region, width, height)
        sizes = people[:, 2:] - people[:, :2]
        clear = (visible >= MIN_VISIBLE) & (sizes[:, 1] >= MIN_HEIGHT) & (sizes[:, 0] >= 4)
        ignored = np.concatenate([people[~clear & (visible > 0)], crowds[crowds_visible > 0]])
        if random.random() < 0.5:
            return tile[:, ::-1], mirrored(people[clear], width), mirrored(ignored, width)
        return tile, people[clear], ignored


def _region(picture: Picture, pixels: Pixels, random: Generator, width: int, height: int) -> Boxes:
    """A window at a random scale, usually around someone, and inside the picture if it fits."""
    extent = np.array(pixels.shape[1::-1])
    zoom = random.uniform(*LONG_SIDE) * np.sqrt(width * height) / extent.max()
    size = np.array([width * np.exp(random.uniform(-0.15, 0.15)), height]) / zoom
    people = picture.boxes("person")
    centre = random.random(2) * extent
    if len(people) and random.random() < 0.7:
        person = people[random.integers(len(people))]
        centre = (person[:2] + person[2:]) / 2 + random.uniform(-0.3, 0.3, 2) * size
    slack = extent - size
    start = np.where(slack > 0, (centre - size / 2).clip(0, slack), slack * random.random(2))
    return np.concatenate([start, start + size]).astype(np.float32)
