"""Proposes labels, with a trained gear network, for the items that the public sets leave open."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .checkpoint import load
from .coco import PixelCache
from .export import GearGraph
from .gear_labels import Wearer
from .gear_ssd import ITEMS, MISSING, UNSEEN, WORN, GearSsd
from .model_labels import COLUMNS
from .recipe import public_gear_sets

SURE = {WORN: 0.96, MISSING: 0.85}
SEEN = 0.7
MIN_HEIGHT = 60


@torch.no_grad()
def predict(
    checkpoint: Path, wearers: list[Wearer], cache: PixelCache
) -> Iterator[tuple[Wearer, Tensor, Tensor]]:
    """Yields each person with their items' probabilities, and boxes as corners."""
    graph = GearGraph(load(GearSsd, checkpoint))
    by_picture: dict[Path, list[Wearer]] = {}
    for wearer in wearers:
        by_picture.setdefault(wearer.path, []).append(wearer)
    for path, group in by_picture.items():
        people = torch.from_numpy(np.stack([wearer.box for wearer in group]))
        people[:, 2:] -= people[:, :2]
        chances, boxes, _ = graph(torch.tensor(cache.read(path))[None], people)
        boxes[..., 2:] += boxes[..., :2]
        yield from zip(group, chances, boxes, strict=True)


def propose(states: frozenset[int], chances: Tensor) -> str | None:
    """The state to give an item that has no box, if the network is sure enough of one."""
    if WORN not in states:
        return "missing" if 1 - chances[UNSEEN] >= SEEN else None
    if chances[WORN] >= SURE[WORN]:
        return "worn"
    return "missing" if chances[MISSING] >= SURE[MISSING] else None


def write_labels(checkpoint: Path, data: Path, cache: PixelCache, output: Path) -> None:
    everyone = [wearer for source in public_gear_sets(data) for wearer in source.wearers]
    tall = [wearer for wearer in everyone if wearer.box[3] - wearer.box[1] >= MIN_HEIGHT]
    with output.open("w", newline="") as lines:
        table = csv.writer(lines, lineterminator="\n")
        table.writerow(COLUMNS)
        for wearer, chances, boxes in predict(checkpoint, tall, cache):
            for index, item in enumerate(ITEMS):
                label = wearer.items[item]
                # Where a set labels heads, one without a label is hidden or someone else's.
                is_open = label.box is None and (item == "vest" or WORN not in label.states)
                if is_open and (state := propose(label.states, chances[index])):
                    table.writerow([wearer.key, item, state, *boxes[index].round().int().tolist()])
