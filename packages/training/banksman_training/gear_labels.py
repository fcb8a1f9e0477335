"""Turns a picture's head and vest boxes into what is known about each of its people."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .augment import area
from .coco import Boxes, Picture, read_coco
from .gear_ssd import ITEMS, MISSING, UNSEEN, WORN

MIN_HEIGHT = 40
CLUTTER_TRIES = 6
SHELL_TO_HEAD = 0.55
"""Some sets box a helmet's shell alone. A head reaches this share of the shell's width lower."""
HEIGHT_ON_PERSON = {"helmet": 0.0, "vest": 0.2}
"""Where an item's top edge is expected, as a share of its wearer's height."""


@dataclass
class ItemLabel:
    """The states that the item may be in, and its box if that is known."""

    states: frozenset[int] = frozenset({WORN, MISSING, UNSEEN})
    box: Boxes | None = None


@dataclass
class Wearer:
    key: str
    """Names the person in the model-made labels: set, picture and position in its label file."""
    path: Path
    box: Boxes
    items: dict[str, ItemLabel] = field(default_factory=lambda: {i: ItemLabel() for i in ITEMS})


def _shared(rows: Boxes, columns: Boxes) -> Boxes:
    start = np.maximum(rows[:, None, :2], columns[:, :2])
    end = np.minimum(rows[:, None, 2:], columns[:, 2:])
    return area(np.concatenate([start, end], -1))


def _owners(people: Boxes, boxes: Boxes, item: str) -> dict[int, int]:
    """Gives each box to at most one person, and each person at most one box."""
    inside = _shared(people, boxes) / area(boxes)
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


def _wearers(picture: Picture, shell_only: bool) -> list[Wearer]:
    people = picture.boxes("person")
    name = f"{picture.path.parent.parent.name}/{picture.path.stem}"
    wearers = [Wearer(f"{name}#{index}", picture.path, box) for index, box in enumerate(people)]
    for item in ITEMS:
        worn = picture.boxes(item).copy()
        if item == "helmet" and shell_only:
            worn[:, 3] += SHELL_TO_HEAD * (worn[:, 2] - worn[:, 0])
        boxes = np.concatenate([worn, picture.boxes(f"no_{item}")])
        for person, index in _owners(people, boxes, item).items():
            state = WORN if index < len(worn) else MISSING
            wearers[person].items[item] = ItemLabel(frozenset({state}), boxes[index])
    return [wearer for wearer in wearers if wearer.box[3] - wearer.box[1] >= MIN_HEIGHT]


def read_wearers(*files: Path, shell_only: bool = False) -> list[Wearer]:
    """Reads one set. Several files are labellings of the same pictures, with different classes."""
    merged: dict[Path, Picture] = {}
    for file in files:
        for picture in read_coco(file):
            merged.setdefault(picture.path, picture).labels.update(picture.labels)
    return [wearer for picture in merged.values() for wearer in _wearers(picture, shell_only)]


def _without_gear(file: Path) -> list[Wearer]:
    wearers = read_wearers(file)
    for wearer in wearers:
        wearer.items = {item: ItemLabel(frozenset({MISSING, UNSEEN})) for item in ITEMS}
    return wearers


def read_clutter(*files: Path) -> list[Wearer]:
    """Person-shaped boxes on machines, walls and ground, in which nothing is to be seen."""
    random = np.random.default_rng(0)
    clutter = []
    for picture in (picture for file in files for picture in read_coco(file)):
        taken = np.concatenate([picture.boxes(name) for name in ("ignored", *picture.labels)])
        for _ in range(CLUTTER_TRIES):
            size = (
                random.uniform(0.12, 0.6)
                * picture.size[1]
                * np.array([random.uniform(0.3, 0.8), 1])
            )
            start = random.random(2) * (picture.size - size)
            box = np.concatenate([start, start + size]).astype(np.float32)
            if not _shared(box[None], taken).any():
                nothing = {item: ItemLabel(frozenset({UNSEEN})) for item in ITEMS}
                clutter.append(Wearer("", picture.path, box, nothing))
    return clutter


def read_sets(data: Path) -> dict[str, list[Wearer]]:
    """Everyone in the training sets, with what the sets' own labels say about them."""
    hats = data / "hard-hat-workers"
    return {
        "hard-hat-workers": read_wearers(hats / "train.json", hats / "train.people.json"),
        "construction-safety": read_wearers(
            data / "construction-safety/train.json", shell_only=True
        ),
        "site-clutter": read_wearers(data / "site-clutter/train.json", shell_only=True),
        "cctv-people": _without_gear(data / "cctv-people/train.json"),
        "everyday-people": _without_gear(data / "everyday-people/train.json"),
    }
