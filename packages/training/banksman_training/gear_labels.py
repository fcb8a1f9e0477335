"""Turns a picture's boxes of gear and clothes into what is known about each of its people."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .augment import area, shared_areas
from .coco import Boxes, Picture
from .gear_ssd import MISSING, UNSEEN, WORN

SHELL_TO_HEAD = 0.55
"""Some sets box a helmet's shell alone. A head reaches this share of the shell's width lower."""
HEIGHT_ON_PERSON = {"helmet": 0.0, "vest": 0.2, "workwear": 0.2, "armband": 0.3}
"""Where each item's top edge is expected, as a share of its wearer's height."""
MISSING_CLASSES = {"helmet": "no_helmet", "vest": "no_vest", "workwear": "wrong_workwear"}


@dataclass
class ItemLabel:
    """The states that the item may be in, and its box if that is known."""

    states: frozenset[int] = frozenset({WORN, MISSING, UNSEEN})
    box: Boxes | None = None

    @property
    def is_open(self) -> bool:
        return len(self.states) == 3


@dataclass
class Wearer:
    key: str
    """Names the person in the model-made labels: set, picture and position in its label file."""
    path: Path
    box: Boxes
    items: dict[str, ItemLabel] = field(
        default_factory=lambda: {item: ItemLabel() for item in HEIGHT_ON_PERSON}
    )
    fit: float = 1.0
    """How surely the box is one person's, from 0 to 1."""
    cloth: str = ""
    """The colour or pattern of their work clothes, if that is labelled."""


@dataclass
class GearSet:
    """Pictures, each with its people in the order of their boxes."""

    scenes: list[tuple[Picture, list[Wearer]]]
    share: float
    """Of the samples, against the other sets' shares."""

    @property
    def wearers(self) -> list[Wearer]:
        return [wearer for _, wearers in self.scenes for wearer in wearers]


def _owners(people: Boxes, boxes: Boxes, item: str) -> dict[int, int]:
    """Gives each box to at most one person, and each person at most one box."""
    inside = shared_areas(people, boxes) / area(boxes)
    width, height = (people[:, 2:] - people[:, :2]).T[:, :, None]
    drop = np.abs((boxes[:, 1] - people[:, 1:2]) / height - HEIGHT_ON_PERSON[item])
    aside = np.abs(boxes[:, [0, 2]].mean(1) - people[:, [0, 2]].mean(1, keepdims=True)) / width
    cost = np.where((inside > 0.6) & (drop < 0.25), 3 * drop + aside + 1 - inside, np.inf)
    owners: dict[int, int] = {}
    while np.isfinite(cost).any():
        person, box = np.unravel_index(cost.argmin(), cost.shape)
        owners[int(person)] = int(box)
        cost[person, :] = cost[:, box] = np.inf
    return owners


def wearers_in(picture: Picture, shell_only: bool = False) -> list[Wearer]:
    people = picture.boxes("person")
    wearers = [
        Wearer(f"{picture.name}#{index}", picture.path, box) for index, box in enumerate(people)
    ]
    for item in HEIGHT_ON_PERSON:
        worn, missing = picture.boxes(item).copy(), MISSING_CLASSES.get(item, "")
        if item in picture.labels and missing not in picture.labels:
            # The set boxes only what is worn, so someone far from every box is not wearing it.
            for apart in np.flatnonzero(~shared_areas(people, worn).any(1)):
                wearers[apart].items[item] = ItemLabel(frozenset({MISSING, UNSEEN}))
        if item == "helmet" and shell_only:
            worn[:, 3] += SHELL_TO_HEAD * (worn[:, 2] - worn[:, 0])
        boxes = np.concatenate([worn, picture.boxes(missing)])
        for person, index in _owners(people, boxes, item).items():
            state = WORN if index < len(worn) else MISSING
            wearers[person].items[item] = ItemLabel(frozenset({state}), boxes[index])
    return wearers


def nobody(path: Path, box: Boxes) -> Wearer:
    unseen = {item: ItemLabel(frozenset({UNSEEN})) for item in HEIGHT_ON_PERSON}
    return Wearer("", path, box, unseen, fit=0)
