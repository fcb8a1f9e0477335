"""The boxes that the pedestrian SSD really gives, right and wrong, for the gear SSD to learn on."""

import math
import os
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from .augment import area, cut, overlaps, shared_areas
from .checkpoint import load
from .coco import Boxes, Picture, PixelCache
from .export import PedestrianGraph
from .gear_labels import Wearer, nobody
from .multibox import PAPER_SIDE
from .pedestrian_ssd import SIDE_MULTIPLE, PedestrianSsd
from .progress import report

SEARCH_SIDES = (256, 416, 640)
MIN_SCORE = 0.12
MIN_SIDE = 5
FIT_OVERLAPS = (0.4, 0.6)
"""Between these overlaps with a person, a box goes from wrong to right."""


@torch.no_grad()
def _search(network: PedestrianSsd, picture: Picture, cache: PixelCache, side: int) -> Boxes:
    extent = np.array(picture.size, np.float32)
    zoom = side / extent.max()
    width, height = (math.ceil(length * zoom / SIDE_MULTIPLE) * SIDE_MULTIPLE for length in extent)
    if network.design.is_paper:
        width = height = PAPER_SIDE
    pixels = cut(cache.read(picture.path), np.concatenate([0 * extent, extent]), width, height)
    inputs = (pixels[None], extent, np.array([width, height], np.float32) / extent)
    found, scores = PedestrianGraph(network)(*map(torch.from_numpy, inputs))
    boxes: Boxes = found[(scores >= MIN_SCORE) & (found[:, 2:].amin(1) >= MIN_SIDE)].numpy()
    boxes[:, 2:] += boxes[:, :2]
    return boxes


def find_boxes(finder: Path, pictures: list[Picture], cache: PixelCache) -> dict[str, Boxes]:
    """Boxes by picture. They are kept beside the pixels, so that no later run searches again."""
    network = load(PedestrianSsd, finder)
    kept = cache.folder / f"boxes-{zlib.crc32(finder.read_bytes())}.npz"
    found: dict[str, Boxes] = dict(np.load(kept)) if kept.exists() else {}
    for index, picture in enumerate(pictures):
        if picture.name not in found:
            side = SEARCH_SIDES[index % len(SEARCH_SIDES)]
            found[picture.name] = _search(network, picture, cache, side)
            report("Finding people", index + 1, len(pictures))
    partial = kept.with_suffix(f".{os.getpid()}.npz")
    np.savez(partial, allow_pickle=False, **found)
    partial.rename(kept)
    return found


def proposals_in(picture: Picture, wearers: list[Wearer], boxes: Boxes) -> list[Wearer]:
    """A box that fits someone has their labels. One that is only near them teaches its fit."""
    proposals = []
    ignored = picture.boxes("ignored")
    anything = np.concatenate(list(picture.labels.values()))
    for box, overlap in zip(boxes, overlaps(boxes, picture.boxes("person")), strict=True):
        best = float(overlap.max(initial=0))
        fit = float(np.interp(best, FIT_OVERLAPS, (0, 1)))
        if fit == 1:
            proposals.append(replace(wearers[overlap.argmax()], box=box))
        elif not shared_areas(box[None], anything).any():
            proposals.append(nobody(picture.path, box))
        elif not _is_doubtful(box, best, ignored):
            proposals.append(Wearer("", picture.path, box, fit=fit))
    return proposals


def _is_doubtful(box: Boxes, best_overlap: float, ignored: Boxes) -> bool:
    inside = shared_areas(box[None], ignored) / area(box)
    is_alone_inside = best_overlap < 0.2 and (inside > 0.6).any()
    return bool(is_alone_inside or (overlaps(box[None], ignored) > FIT_OVERLAPS[0]).any())
