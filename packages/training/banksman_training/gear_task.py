"""What the helmet and vest SSD trains on: one person a crop, and that person's own gear."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from .augment import cut, degrade, into, mirrored, recolour
from .coco import Boxes, PixelCache, Pixels
from .gear_labels import ItemLabel, Wearer, read_clutter, read_sets, read_wearers
from .gear_ssd import CROP_HEIGHT, CROP_WIDTH, ITEMS, MISSING, UNSEEN, WORN, GearSsd, crop_regions
from .loss import Target, detection_loss, verdict_loss
from .model_labels import apply_labels

BATCH = 48
SHARES = {
    "hard-hat-workers": 0.52,
    "construction-safety": 0.17,
    "site-clutter": 0.09,
    "cctv-people": 0.05,
    "everyday-people": 0.17,
    "clutter": 0.04,
    "rendered": 0.015,
}
CLUTTER_SOURCES = ("site-clutter/train.json", "construction-safety/train.chvg.json")
RARE_WEIGHT = 2.0
"""Within a set, bare heads and worn vests are drawn this much more often."""
HEADLESS_CHANCE = 0.06
CHESTLESS_CHANCE = 0.04
VERDICT_WEIGHT = 2.0
SEEN_SHARE = 0.6
UNSEEN_SHARE = 0.3
"""An item with less than this share of its box in view is unseen. In between, it is unlabelled."""


class GearTask:
    def __init__(
        self, data: Path, rendered: Path | None, labels: Path | None, cache: PixelCache
    ) -> None:
        self.network = GearSsd(pretrained=True)
        self.cache = cache
        sets = read_sets(data)
        if labels:
            apply_labels(labels, [wearer for wearers in sets.values() for wearer in wearers])
        sets["clutter"] = read_clutter(*(data / file for file in CLUTTER_SOURCES))
        if rendered:
            sets["rendered"] = read_wearers(rendered)
        self.wearers = [wearer for wearers in sets.values() for wearer in wearers]
        chances = []
        for name, wearers in sets.items():
            weights = np.array([_weight(wearer) for wearer in wearers])
            chances.append(SHARES[name] * weights / weights.sum())
        self.chances = np.concatenate(chances) / np.concatenate(chances).sum()

    def loss(self, random: Generator) -> Tensor:
        chosen = random.choice(len(self.wearers), BATCH, p=self.chances)
        crops, targets, allowed = zip(
            *(self.sample(self.wearers[index], random) for index in chosen), strict=True
        )
        predictions = self.network(torch.from_numpy(np.stack(crops)).permute(0, 3, 1, 2).float())
        verdicts = verdict_loss(self.network.verdict_logits(predictions), torch.stack(allowed))
        return detection_loss(predictions, list(targets)) + VERDICT_WEIGHT * verdicts

    def sample(self, wearer: Wearer, random: Generator) -> tuple[Pixels, Target, Tensor]:
        pixels = self.cache.read(wearer.path)
        person, view = _framing(wearer, random)
        region = crop_regions(torch.from_numpy(person)).numpy()
        crop = cut(pixels, region, CROP_WIDTH, CROP_HEIGHT)
        crop = recolour(crop, random, grey_chance=0)
        sharpness = (region[3] - region[1]) / CROP_HEIGHT
        resolution = random.uniform(0.25, 0.7) if random.random() < 0.4 else 1
        crop = degrade(crop, random, resolution if resolution < sharpness else 1)
        _black_out(crop, region, view, pixels)

        seen = np.concatenate([np.maximum(region[:2], view[:2]), np.minimum(region[2:], view[2:])])
        labels = [_as_seen(wearer.items[item], seen) for item in ITEMS]
        boxed = [(index, label) for index, label in enumerate(labels) if label.box is not None]
        corners = np.array([label.box for _, label in boxed], np.float32).reshape(-1, 4)
        boxes, _ = into(corners, region, CROP_WIDTH, CROP_HEIGHT)
        if random.random() < 0.5:
            crop, boxes = crop[:, ::-1], mirrored(boxes, CROP_WIDTH)
        classes = [2 * index + min(label.states) for index, label in boxed]
        labelled = [
            float(label.box is not None or state not in label.states)
            for label in labels
            for state in (WORN, MISSING)
        ]
        allowed = [[state in label.states for state in (WORN, MISSING, UNSEEN)] for label in labels]
        target = Target(
            torch.from_numpy(boxes),
            torch.tensor(classes, dtype=torch.long),
            torch.zeros(0, 4),
            torch.tensor(labelled),
        )
        return crop, target, torch.tensor(allowed)


def _weight(wearer: Wearer) -> float:
    helmet, vest = (wearer.items[item].states for item in ITEMS)
    if len(helmet) == len(vest) == 3:
        return 0.0
    return RARE_WEIGHT if helmet == {MISSING} or vest == {WORN} else 1.0


def _framing(wearer: Wearer, random: Generator) -> tuple[Boxes, Boxes]:
    """The person's box as a detector might give it, and the camera's field of view.

    The view sometimes ends at the neck, so that the network learns to say nothing.
    """
    person = wearer.box.copy()
    view = np.array([-1e5, -1e5, 1e5, 1e5], np.float32)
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
    left, top, right, bottom = into(inside[None], region, CROP_WIDTH, CROP_HEIGHT)[0][0].round()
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
