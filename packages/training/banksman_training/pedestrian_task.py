"""What the pedestrian SSD trains on."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from .augment import cut, degrade, into, mirrored, recolour
from .coco import Boxes, Picture, PixelCache, Pixels
from .loss import Target
from .multibox import PAPER_SIDE
from .pedestrian_ssd import PedestrianSsd

BATCH = 12
SHAPES = ((192, 256), (256, 256), (256, 256), (352, 256))
"""Height and width of a batch's samples. The tall one teaches people who fill the picture."""
LONG_SIDE = (0.9, 2.5)
"""The range to which a picture's longer side is scaled, as a multiple of its tile's size."""
PERSON_HEIGHT = (0.09, 0.9)
"""Or one person is scaled to a height in this range, so that far people are learnt too."""
MAX_ZOOM = 2.0
MIN_HEIGHT = 14
MIN_VISIBLE = 0.3
GREY_CHANCE = 0.08
SIDEWAYS_CHANCE = 0.04
"""Seen from above, or fallen, a person can lie any way across the picture."""

EMPTY_CHANCE = 0.1
EMPTY_LONG_SIDE = (1.2, 3.2)
EMPTY_TRIES = 20

Tile = tuple[Pixels, Boxes, Boxes]
"""Pixels, people, and regions to ignore."""


@dataclass
class PeopleSet:
    pictures: list[Picture]
    share: float
    """Of the samples, against the other sets' shares."""
    has_clutter: bool
    """Whether it is worth searching for windows with things in them, and nobody."""


class PedestrianTask:
    def __init__(self, network: PedestrianSsd, sets: list[PeopleSet], cache: PixelCache) -> None:
        self.network = network
        self.cache = cache
        self.shapes = ((PAPER_SIDE, PAPER_SIDE),) if network.design.is_paper else SHAPES
        self.pictures = [picture for source in sets for picture in source.pictures]
        self.cluttered = [source.pictures for source in sets if source.has_clutter]
        chances = []
        for source in sets:
            # Crowds hold the people who are missed.
            weights = np.sqrt([len(picture.boxes("person")) + 0.5 for picture in source.pictures])
            chances.append(source.share * weights / weights.sum())
        self.chances = np.concatenate(chances) / np.concatenate(chances).sum()

    def loss(self, random: Generator) -> Tensor:
        height, width = self.shapes[random.integers(len(self.shapes))]
        samples = [self.sample(random, width, height) for _ in range(BATCH)]
        predictions = self.network(self.network.batch([pixels for pixels, _ in samples]))
        return self.network.detection_loss(predictions, [target for _, target in samples])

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

    def _tile(self, random: Generator, width: int, height: int) -> Tile:
        if random.random() < EMPTY_CHANCE and (empty := self._empty_tile(random, width, height)):
            return empty
        if random.random() < SIDEWAYS_CHANCE:
            tile, people, ignored = self._people_tile(random, height, width)
            tile = tile.transpose(1, 0, 2)
            people, ignored = people[:, [1, 0, 3, 2]], ignored[:, [1, 0, 3, 2]]
        else:
            tile, people, ignored = self._people_tile(random, width, height)
        if random.random() < 0.5:
            return tile[:, ::-1], mirrored(people, width), mirrored(ignored, width)
        return tile, people, ignored

    def _people_tile(self, random: Generator, width: int, height: int) -> Tile:
        picture = self.pictures[random.choice(len(self.pictures), p=self.chances)]
        region = _region(picture, random, (width, height), LONG_SIDE, person_chance=0.75)
        people, visible = into(picture.boxes("person"), region, width, height)
        crowds, crowds_visible = into(picture.boxes("ignored"), region, width, height)
        sizes = people[:, 2:] - people[:, :2]
        clear = (visible >= MIN_VISIBLE) & (sizes[:, 1] >= MIN_HEIGHT) & (sizes[:, 0] >= 4)
        ignored = np.concatenate([people[~clear & (visible > 0)], crowds[crowds_visible > 0]])
        return self._cut(picture, region, random, width, height), people[clear], ignored

    def _empty_tile(self, random: Generator, width: int, height: int) -> Tile | None:
        """A window with nobody in it, turned any way up, as things are when seen from above."""
        turns = int(random.integers(4))
        size = (height, width) if turns % 2 else (width, height)
        for _ in range(EMPTY_TRIES):
            pictures = self.cluttered[random.integers(len(self.cluttered))]
            picture = pictures[random.integers(len(pictures))]
            region = _region(picture, random, size, EMPTY_LONG_SIDE, person_chance=0)
            labelled = np.concatenate(list(picture.labels.values()))
            if (into(labelled, region, *size)[1] < 0.05).all():
                tile = np.rot90(self._cut(picture, region, random, *size), turns)
                return tile, labelled[:0], labelled[:0]
        return None

    def _cut(
        self, picture: Picture, region: Boxes, random: Generator, width: int, height: int
    ) -> Pixels:
        pixels = cut(self.cache.read(picture.path), region, width, height)
        return recolour(pixels, random, grey=random.random() < GREY_CHANCE)


def _region(
    picture: Picture,
    random: Generator,
    tile: tuple[int, int],
    long_side: tuple[float, float],
    person_chance: float,
) -> Boxes:
    """A window at a random scale, perhaps around someone, and inside the picture if it fits."""
    extent, side = np.array(picture.size), np.sqrt(tile[0] * tile[1])
    least, most = np.array(long_side) * side / extent.max()
    zoom, centre, spread = random.uniform(least, most), random.random(2) * extent, 0.0
    people = picture.boxes("person")
    if len(people) and random.random() < person_chance:
        person = people[random.integers(len(people))]
        centre, spread = (person[:2] + person[2:]) / 2, 0.3
        if random.random() < 0.4:
            wanted = side * np.exp(random.uniform(*np.log(PERSON_HEIGHT)))
            zoom = max(least, min(wanted / (person[3] - person[1]), MAX_ZOOM))
    size = np.array([tile[0] * np.exp(random.uniform(-0.15, 0.15)), tile[1]]) / zoom
    start = centre + (random.uniform(-spread, spread, 2) - 0.5) * size
    slack = extent - size
    start = np.where(slack > 0, start.clip(0, slack), slack * random.random(2))
    return np.concatenate([start, start + size]).astype(np.float32)
