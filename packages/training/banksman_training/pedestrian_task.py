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

EMPTY_CHANCE = 0.12
EMPTY_SOURCES = ("site-clutter/train.json", "everyday-people/train.json")
"""Nearly every photo is of a person. These also have vehicles and machines with nobody near."""
EMPTY_LONG_SIDE = (1.2, 3.2)


class PedestrianTask:
    def __init__(self, data: Path, rendered: Path | None, cache: PixelCache) -> None:
        self.network = PedestrianSsd(pretrained=True)
        self.cache = cache
        shares = {data / file: share for file, share in SOURCES.items()}
        if rendered:
            shares[rendered] = RENDERED_SHARE
        sets = {file: read_coco(file) for file in shares}
        self.sets = list(sets.values())
        self.cluttered = [sets[data / file] for file in EMPTY_SOURCES]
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
        rows = (
            [0, int(height * random.uniform(0.35, 0.65)), height] if layout < 0.12 else [0, height]
        )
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
        if random.random() < EMPTY_CHANCE:
            nobody = np.zeros((0, 4), np.float32)
            return self._empty_tile(random, width, height), nobody, nobody
        pictures = self.sets[random.choice(len(self.sets), p=self.shares)]
        picture = pictures[random.integers(len(pictures))]
        region = _region(picture, random, (width, height), LONG_SIDE, person_chance=0.7)
        tile = self._cut(picture, region, random, width, height)
        people, visible = into(picture.boxes("person"), region, width, height)
        crowds, crowds_visible = into(picture.boxes("ignored"), region, width, height)
        sizes = people[:, 2:] - people[:, :2]
        clear = (visible >= MIN_VISIBLE) & (sizes[:, 1] >= MIN_HEIGHT) & (sizes[:, 0] >= 4)
        ignored = np.concatenate([people[~clear & (visible > 0)], crowds[crowds_visible > 0]])
        if random.random() < 0.5:
            return tile[:, ::-1], mirrored(people[clear], width), mirrored(ignored, width)
        return tile, people[clear], ignored

    def _empty_tile(self, random: Generator, width: int, height: int) -> Pixels:
        """A window with nobody in it, turned any way up, as things are when seen from above."""
        turns = int(random.integers(4))
        size = (height, width) if turns % 2 else (width, height)
        while True:
            pictures = self.cluttered[random.integers(len(self.cluttered))]
            picture = pictures[random.integers(len(pictures))]
            region = _region(picture, random, size, EMPTY_LONG_SIDE, person_chance=0)
            labelled = np.concatenate([picture.boxes("ignored"), *picture.labels.values()])
            if (into(labelled, region, *size)[1] < 0.05).all():
                return np.rot90(self._cut(picture, region, random, *size), turns)

    def _cut(
        self, picture: Picture, region: Boxes, random: Generator, width: int, height: int
    ) -> Pixels:
        pixels = cut(self.cache.read(picture.path), region, width, height)
        return recolour(pixels, random, grey_chance=0.08)


def _region(
    picture: Picture,
    random: Generator,
    tile: tuple[int, int],
    long_side: tuple[float, float],
    person_chance: float,
) -> Boxes:
    """A window at a random scale, perhaps around someone, and inside the picture if it fits."""
    width, height = tile
    extent = np.array(picture.size)
    zoom = random.uniform(*long_side) * np.sqrt(width * height) / extent.max()
    size = np.array([width * np.exp(random.uniform(-0.15, 0.15)), height]) / zoom
    people = picture.boxes("person")
    centre = random.random(2) * extent
    if len(people) and random.random() < person_chance:
        person = people[random.integers(len(people))]
        centre = (person[:2] + person[2:]) / 2 + random.uniform(-0.3, 0.3, 2) * size
    slack = extent - size
    start = np.where(slack > 0, (centre - size / 2).clip(0, slack), slack * random.random(2))
    return np.concatenate([start, start + size]).astype(np.float32)
