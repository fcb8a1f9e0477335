"""What the helmet and vest SSD trains on: one person a crop, and that person's own gear."""

import zlib
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from .calibration import calibrate, verdict_losses
from .coco import Boxes, PixelCache, Pixels
from .disguise import bright_shirt, loose_helmet, soft_hat
from .gear_labels import GearSet, Wearer
from .gear_ssd import ITEMS, MISSING, WORN, GearSsd
from .person_crops import Crop, training_crop
from .pool import Pool
from .proposals import proposals_in

BATCHES = {"edge": 48, "paper": 16}
PROPOSED_SHARE = 0.375
"""Of a batch's crops, these are at the pedestrian SSD's boxes, and the rest at labelled ones."""
MIN_HEIGHT = 36
RARE_WEIGHT = 2.0
"""Within a set, bare heads and worn vests are drawn this much more often."""
CLASSES = [(item, {state}) for item in range(len(ITEMS)) for state in (WORN, MISSING)]
VERDICT_WEIGHT = 2.0
FIT_WEIGHT = 1.5
HELD_OUT_ONE_IN = 25
MIN_HELD_OUT = 300
"""With fewer people than this to calibrate on, all are trained on and the scores are left be."""
CALIBRATION_BATCHES = 100
HAT_CHANCE = 0.14
LOOSE_HELMET_CHANCE = 0.12
SHIRT_CHANCE = 0.12
MIN_PAINTED_WIDTH = {"helmet": 20, "vest": 36}


def _rarity(wearer: Wearer) -> float:
    helmet, vest = wearer.items["helmet"], wearer.items["vest"]
    if (helmet.is_open and vest.is_open) or wearer.box[3] - wearer.box[1] < MIN_HEIGHT:
        return 0.0
    return RARE_WEIGHT if helmet.states == {MISSING} or vest.states == {WORN} else 1.0


def _large_box(wearer: Wearer, item: str, state: int) -> Boxes | None:
    label = wearer.items[item]
    if label.states != {state} or label.box is None:
        return None
    return label.box if label.box[2] - label.box[0] >= MIN_PAINTED_WIDTH[item] else None


def _is_held_out(path: Path) -> bool:
    return zlib.crc32(path.name.encode()) % HELD_OUT_ONE_IN == 0


class GearTask:
    def __init__(
        self,
        network: GearSsd,
        sets: list[GearSet],
        boxes: dict[str, Boxes],
        cache: PixelCache,
        teacher: GearSsd | None,
    ) -> None:
        """Where an item has no label, the network is held to what `teacher` says of it."""
        self.network, self.cache, self.teacher = network, cache, teacher
        self.batch = BATCHES[network.design.size]
        people = [(source.share, source.wearers) for source in sets]
        held_out = Pool(people, lambda wearer: _rarity(wearer) * _is_held_out(wearer.path))
        self.held_out = held_out if np.count_nonzero(held_out.weights) >= MIN_HELD_OUT else None

        def is_trained(wearer: Wearer) -> bool:
            return not (self.held_out and _is_held_out(wearer.path))

        self.labelled = Pool(people, lambda wearer: _rarity(wearer) * is_trained(wearer))
        if not self.labelled.weights.any():
            raise ValueError(
                f"No head or vest label lies on a person at least {MIN_HEIGHT} px tall."
            )
        worn = ((one.path, _large_box(one, "helmet", WORN)) for one in self.labelled.wearers)
        self.helmets = [(path, box) for path, box in worn if box is not None]
        proposals = [
            [one for scene in source.scenes for one in proposals_in(*scene, boxes[scene[0].name])]
            for source in sets
        ]
        self.proposed = Pool(list(zip((s.share for s in sets), proposals, strict=True)), is_trained)

    def loss(self, random: Generator) -> Tensor:
        proposed = round(PROPOSED_SHARE * self.batch)
        drawn = [(self.proposed, at) for at in self.proposed.draw(random, proposed)]
        drawn += [(self.labelled, at) for at in self.labelled.draw(random, self.batch - len(drawn))]
        crops = [self._crop(pool, at, random) for pool, at in drawn]
        pixels = self.network.batch([crop.pixels for crop in crops])
        allowed = torch.stack([crop.allowed for crop in crops]).to(pixels.device)
        predictions, verdicts, fits = self.network(pixels)

        wrongness = verdict_losses(verdicts, allowed)
        for (pool, at), hardness in zip(drawn, wrongness.amax(1).tolist(), strict=True):
            pool.note(at, hardness)
        if self.teacher:
            with torch.no_grad():
                before = self.teacher(pixels).verdicts.softmax(-1)
            drift = functional.kl_div(verdicts.log_softmax(-1), before, reduction="none").sum(-1)
            wrongness = wrongness + drift * allowed.all(-1)
        wanted = fits.new_tensor([pool.wearers[at].fit for pool, at in drawn])
        return (
            self.network.detection_loss(predictions, [crop.target(CLASSES) for crop in crops])
            + VERDICT_WEIGHT * wrongness.mean()
            + FIT_WEIGHT * functional.binary_cross_entropy_with_logits(fits, wanted)
        )

    def calibrate(self) -> None:
        if not self.held_out:
            return
        random = np.random.default_rng(0)
        logits, allowed = [], []
        for _ in range(CALIBRATION_BATCHES):
            drawn = self.held_out.draw(random, self.batch)
            crops = [self._crop(self.held_out, at, random) for at in drawn]
            with torch.no_grad():
                logits.append(self.network(self.network.batch([c.pixels for c in crops])).verdicts)
            allowed += [crop.allowed for crop in crops]
        calibrate(self.network, torch.cat(logits), torch.stack(allowed).to(self.network.device))

    def _crop(self, pool: Pool, at: int, random: Generator) -> Crop:
        wearer, jitter = pool.wearers[at], pool is not self.proposed
        pixels = self.cache.read(wearer.path)
        # A site's own labels may count as gear what is painted here as none.
        is_public = pool is not self.held_out and not self.teacher
        painted = self._disguised(wearer, pixels, random) if is_public else None
        sharp = painted is not None
        shown = pixels if painted is None else painted
        return training_crop(self.network, wearer, shown, random, jitter, sharp)

    def _disguised(self, wearer: Wearer, pixels: Pixels, random: Generator) -> Pixels | None:
        head, chest = (_large_box(wearer, item, MISSING) for item in ITEMS)
        chance = random.random()
        if head is not None and chance < HAT_CHANCE:
            soft_hat(pixels := pixels.copy(), head, random)
        elif head is not None and self.helmets and chance < HAT_CHANCE + LOOSE_HELMET_CHANCE:
            path, box = self.helmets[random.integers(len(self.helmets))]
            loose_helmet(pixels := pixels.copy(), head, (self.cache.read(path), box), random)
        elif chest is not None and chance > 1 - SHIRT_CHANCE:
            bright_shirt(pixels := pixels.copy(), chest, random)
        else:
            return None
        return pixels
