"""Cuts one person's training crop, and says what can be seen of their own gear in it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from .augment import cut, degrade, into, mirrored, recolour
from .coco import Boxes, Pixels
from .gear_labels import ItemLabel, Wearer
from .gear_ssd import MISSING, UNSEEN, WORN, GearSsd
from .loss import Target
from .rcnn import Rcnn

HEADLESS_CHANCE = 0.06
CHESTLESS_CHANCE = 0.04
GREY_CHANCE = 0.07
COARSE_CHANCE = 0.4
COARSE_HEIGHT = (22, 90)
"""The pixels that a far person's crop has before it is enlarged."""
SEEN_SHARE = 0.6
UNSEEN_SHARE = 0.3
"""An item with less than this share of its box in view is unseen. In between, it is unlabelled."""


class Crop(NamedTuple):
    pixels: Pixels
    labels: list[ItemLabel]
    """As far as the crop shows each item, with its box in the crop's pixels."""

    @property
    def allowed(self) -> Tensor:
        """Items x states: which verdicts are right."""
        states = (WORN, MISSING, UNSEEN)
        return torch.tensor([[one in label.states for one in states] for label in self.labels])

    def target(self, classes: list[tuple[int, set[int]]]) -> Target:
        """Each of a head's classes is one item, by its place, in any of some states."""
        boxed = [
            (index, box)
            for index, (item, states) in enumerate(classes)
            if (box := self.labels[item].box) is not None
            and min(self.labels[item].states) in states
        ]
        labelled = [
            float(self.labels[item].box is not None or not states & self.labels[item].states)
            for item, states in classes
        ]
        return Target(
            torch.from_numpy(np.array([box for _, box in boxed], np.float32).reshape(-1, 4)),
            torch.tensor([index for index, _ in boxed], dtype=torch.long),
            torch.zeros(0, 4),
            torch.tensor(labelled),
        )


def close_up(wearer: Wearer, pixels: Pixels, tallest: int) -> tuple[Wearer, Pixels]:
    """The person with all that a crop of them can hold, shrunk if they are taller than this."""
    size = wearer.box[2:] - wearer.box[:2]
    around = wearer.box + np.tile(size, 2) * [-0.4, -0.1, 0.4, 0.2]
    region = around.round().clip(0, [*pixels.shape[1::-1]] * 2).astype(np.float32)
    zoom = min(1, tallest / size[1])
    width, height = (max(1, round(side * zoom)) for side in region[2:] - region[:2])

    def moved(box: Boxes) -> Boxes:
        inside: Boxes = into(box[None], region, width, height)[0][0]
        return inside

    items = {
        item: ItemLabel(label.states, None if label.box is None else moved(label.box))
        for item, label in wearer.items.items()
    }
    return replace(wearer, box=moved(wearer.box), items=items), cut(pixels, region, width, height)


def training_crop(
    network: GearSsd | Rcnn,
    wearer: Wearer,
    pixels: Pixels,
    random: Generator,
    jitter: bool,
    sharp: bool,
) -> Crop:
    """A detector's box needs no jitter. What only its detail gives away must stay sharp."""
    height, width = network.crop_size
    person, view = _framing(wearer, random) if jitter else (wearer.box, _everything())
    region = network.crop_regions(torch.from_numpy(person)).numpy()
    # Only a helmet is judged without colour.
    grey = "helmet" in network.items and random.random() < GREY_CHANCE
    crop = recolour(cut(pixels, region, width, height), random, grey)
    rows = (
        random.uniform(*COARSE_HEIGHT) if random.random() < COARSE_CHANCE and not sharp else np.inf
    )
    crop = degrade(crop, random, rows / height if rows < region[3] - region[1] else 1)
    _black_out(crop, region, view, pixels)

    seen = np.concatenate([np.maximum(region[:2], view[:2]), np.minimum(region[2:], view[2:])])
    items = {**wearer.items, "vest": ItemLabel()} if grey else wearer.items
    flipped = random.random() < 0.5

    def in_crop(label: ItemLabel) -> ItemLabel:
        if label.box is None:
            return label
        boxes, _ = into(label.box[None], region, width, height)
        return ItemLabel(label.states, (mirrored(boxes, width) if flipped else boxes)[0])

    labels = [in_crop(_as_seen(items[item], seen)) for item in network.items]
    return Crop(crop[:, ::-1] if flipped else crop, labels)


def _everything() -> Boxes:
    return np.array([-1e5, -1e5, 1e5, 1e5], np.float32)


def _framing(wearer: Wearer, random: Generator) -> tuple[Boxes, Boxes]:
    """The person's box as a detector might give it, and the camera's field of view.

    The view sometimes ends at the neck, so that the network learns to say nothing.
    """
    person = wearer.box.copy()
    view = _everything()
    head = wearer.items["helmet"].box
    chance = random.random()
    if head is not None and (head[3] - person[1]) < 0.5 * (person[3] - person[1]):
        size = head[3] - head[1]
        if chance < HEADLESS_CHANCE:
            person[1] = view[1] = head[3] + size * random.uniform(-0.3, 0.3)
        elif chance < HEADLESS_CHANCE + CHESTLESS_CHANCE:
            person[3] = view[3] = head[3] + size * random.uniform(-0.1, 0.3)
            person[[0, 2]] = person[[0, 2]].clip(head[0] - size * 0.6, head[2] + size * 0.6)
    width, height = person[2:] - person[:2]
    spread = np.array([0.07 * width, 0.02 * height, 0.07 * width, 0.07 * height])
    return (person + random.normal(0, 1, 4).clip(-2.5, 2.5) * spread).astype(np.float32), view


def _black_out(crop: Pixels, region: Boxes, view: Boxes, pixels: Pixels) -> None:
    """At run time, whatever lies beyond the picture's edge is exactly black."""
    height, width = pixels.shape[:2]
    inside = view.clip(0, [width, height, width, height]).astype(np.float32)
    left, top, right, bottom = into(inside[None], region, *crop.shape[1::-1])[0][0].round()
    crop[: int(top)] = crop[int(bottom) :] = crop[:, : int(left)] = crop[:, int(right) :] = 0


def _as_seen(label: ItemLabel, seen: Boxes) -> ItemLabel:
    if label.box is None:
        return label
    share = into(label.box[None], seen, 1, 1)[1][0]
    if share < UNSEEN_SHARE:
        return ItemLabel(frozenset({UNSEEN}))
    # An item cut from above may show no more than a chin or a hem.
    if share < SEEN_SHARE and label.box[1] < seen[1]:
        return ItemLabel(label.states | {UNSEEN})
    return label
