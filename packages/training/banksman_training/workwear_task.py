"""What the workwear networks train on: one person a crop, their garment and their armband."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from .armbands import paint_armband, paint_decoy
from .augment import cut
from .coco import Boxes, PixelCache, Pixels
from .gear_labels import GearSet, ItemLabel, Wearer
from .gear_ssd import MISSING, WORN
from .mentor import opinions
from .paint import blank_out, blend, window
from .person_crops import Crop, close_up, training_crop
from .pool import Pool
from .rcnn import Rcnn
from .workwear_loss import contrastive_loss, given_regions, mentored_loss, two_stage_loss

BATCHES = {"edge": 40, "paper": 8}
PAIRED_SHARE = 0.2
"""Of a batch, this share repeats garments, which teaches the embedding what does not matter."""
MIN_HEIGHT = 48
CLOSE_UP_CROPS = 1.4
"""A person is kept in memory at up to this many times a crop's height."""
KEPT_CLOSE_UPS = 25_000
SHARP_CHANCE = 0.6
EVENNESS = 0.7
"""At 1, each mix of clothes and helmet is drawn as often as any other within its set."""
WORKWEAR_WEIGHT = 1.8
ARMBAND_WEIGHT = 6.0
HEAD_SWAP_CHANCE = 0.6
BLANK_HEAD_CHANCE = 0.4
ARMBAND_CHANCE = 0.35
DECOY_CHANCE = 0.25
MIN_PAINTED_WIDTH = 24
WORKMATE_CHANCE = 0.6
WORKMATE_LEVELS = 45
"""Work clothes in one picture whose colours are this near are taken for one uniform."""
EMBEDDING_WEIGHT = 2.5


def _kind(wearer: Wearer) -> tuple[frozenset[int], bool]:
    return wearer.items["workwear"].states, wearer.items["helmet"].states == {WORN}


def _is_labelled(wearer: Wearer) -> bool:
    is_open = wearer.items["workwear"].is_open and wearer.items["armband"].is_open
    return not is_open and wearer.box[3] - wearer.box[1] >= MIN_HEIGHT


def _box_unlabelled_garments(wearers: list[Wearer]) -> None:
    """A chest that is boxed for its vest has a garment, of one kind or the other."""
    for wearer in wearers:
        chest = wearer.items["vest"].box
        if wearer.items["workwear"].is_open and chest is not None:
            wearer.items["workwear"] = ItemLabel(frozenset({WORN, MISSING}), chest)


class WorkwearTask:
    def __init__(
        self, network: Rcnn, sets: list[GearSet], cache: PixelCache, teacher: Rcnn | None
    ) -> None:
        """Where an item has no label, the network is held to what `teacher` says of it.

        Without a teacher it starts from nothing, and learns from the mentor.
        """
        self.network, self.cache, self.teacher = network, cache, teacher
        if not teacher:
            _box_unlabelled_garments([wearer for source in sets for wearer in source.wearers])
        groups = [(one.share, list(filter(_is_labelled, one.wearers))) for one in sets]
        weights: dict[str, float] = {}
        for _, wearers in groups:
            counts = Counter(map(_kind, wearers))
            for wearer in wearers:
                rarity = ARMBAND_WEIGHT if wearer.items["armband"].states == {WORN} else 1
                # A kind with a handful of people is not to fill the batches.
                common = max(counts[_kind(wearer)], len(wearers) / 10)
                rarity *= WORKWEAR_WEIGHT if self._is_at_work(wearer) else 1
                weights[wearer.key] = rarity / common**EVENNESS
        shares = [(share * len(wearers) ** 0.5, wearers) for share, wearers in groups]
        self.pool = Pool(shares, lambda wearer: weights[wearer.key])
        if not self.pool.wearers:
            raise ValueError(
                f"No workwear or armband label lies on a person at least {MIN_HEIGHT} px tall."
            )
        self.opinions = {} if teacher else opinions(self.pool.wearers, cache, network)
        self.by_key = {wearer.key: wearer for wearer in self.pool.wearers}
        self.close_up = lru_cache(KEPT_CLOSE_UPS)(self._close_up)
        self.headed = [one for one in self.pool.wearers if one.items["helmet"].box is not None]
        self.workmates = {
            wearer.key: [one for one in wearers if one is not wearer and self._is_at_work(one)]
            for source in sets
            for _, wearers in source.scenes
            for wearer in filter(self._is_at_work, wearers)
        }

    @staticmethod
    def _is_at_work(wearer: Wearer) -> bool:
        garment = wearer.items["workwear"]
        return garment.states == {WORN} and garment.box is not None and _is_labelled(wearer)

    def _close_up(self, key: str) -> tuple[Wearer, Pixels]:
        wearer = self.by_key[key]
        tallest = round(CLOSE_UP_CROPS * self.network.crop_size[0])
        return close_up(wearer, self.cache.read(wearer.path), tallest)

    def _part(self, wearer: Wearer, item: str, width: int, height: int) -> Pixels:
        moved, pixels = self.close_up(wearer.key)
        box = moved.items[item].box
        assert box is not None
        return cut(pixels, box, width, height)

    def loss(self, random: Generator) -> Tensor:
        batch = BATCHES[self.network.design.size]
        pairs = round(PAIRED_SHARE * batch)
        drawn = self.pool.draw(random, batch - pairs)
        people = [self.pool.wearers[at] for at in drawn]
        people += [self._dressed_like(wearer, random) for wearer in people[:pairs]]
        crops = [self._crop(wearer, random) for wearer in people]
        pixels = self.network.batch([crop.pixels for crop in crops])
        findings = self.network(pixels, given_regions(crops, random).to(pixels.device))
        loss, wrongness = two_stage_loss(self.network, findings, crops)
        for at, hardness in zip(drawn, wrongness.tolist(), strict=False):
            self.pool.note(at, hardness)
        embeddings = self.network.embeddings(findings)
        if not self.teacher:
            cloths = [wearer.cloth for wearer in people]
            said = [self.opinions[wearer.key] for wearer in people]
            return (
                loss
                + EMBEDDING_WEIGHT * contrastive_loss(embeddings, crops, cloths, pairs)
                + mentored_loss(self.network, findings, crops, said)
            )
        # One site's people wear too few kinds of clothes to teach an embedding.
        with torch.no_grad():
            before = self.teacher(pixels)
            verdicts, kept = self.teacher.verdicts(before), self.teacher.embeddings(before)
        now = self.network.verdicts(findings).clamp(min=1e-6).log()
        drift = functional.kl_div(now, verdicts.clamp(min=0), reduction="none").sum(-1)
        is_open = torch.stack([crop.allowed for crop in crops]).all(-1).to(pixels.device)
        return loss + (drift * is_open).mean() + (embeddings - kept).square().sum(1).mean()

    def _dressed_like(self, wearer: Wearer, random: Generator) -> Wearer:
        """A workmate in the same uniform, or else the same person."""
        workmates = self.workmates.get(wearer.key)
        if not workmates or random.random() > WORKMATE_CHANCE:
            return wearer
        workmate = workmates[random.integers(len(workmates))]
        chests = (self._part(one, "workwear", 6, 6) for one in (wearer, workmate))
        own, other = (np.median(chest, (0, 1)) for chest in chests)
        return workmate if np.linalg.norm(own - other) < WORKMATE_LEVELS else wearer

    def _crop(self, wearer: Wearer, random: Generator) -> Crop:
        wearer, pixels = self.close_up(wearer.key)
        pixels, sharp = pixels.copy(), random.random() < SHARP_CHANCE
        head, chest = wearer.items["helmet"].box, wearer.items["workwear"].box
        if head is not None and random.random() < HEAD_SWAP_CHANCE:
            self._swap_head(pixels, head, random)
        is_large = chest is not None and chest[2] - chest[0] >= MIN_PAINTED_WIDTH
        # A site's own labels may count as an armband what is painted here as none.
        if chest is not None and is_large and not self.teacher:
            if random.random() < DECOY_CHANCE:
                paint_decoy(pixels, chest, random)
            is_painted = wearer.items["armband"].states == {MISSING}
            if is_painted and random.random() < ARMBAND_CHANCE:
                band = paint_armband(pixels, chest, random)
                if band is not None:
                    worn = ItemLabel(frozenset({WORN}), band)
                    wearer = replace(wearer, items={**wearer.items, "armband": worn})
        is_banded = wearer.items["armband"].states == {WORN} and random.random() < SHARP_CHANCE
        return training_crop(
            self.network, wearer, pixels, random, jitter=True, sharp=sharp or is_banded
        )

    def _swap_head(self, pixels: Pixels, head: Boxes, random: Generator) -> None:
        """With any head or none on any body, neither a helmet nor a face tells what is worn."""
        view, across, down = window(pixels, head, 0)
        if random.random() < BLANK_HEAD_CHANCE:
            blank_out(pixels, head)
        elif view.size:
            donor = self.headed[random.integers(len(self.headed))]
            other = self._part(donor, "helmet", view.shape[1], view.shape[0])
            blend(view, other, np.minimum(4 * (1.8 - across**4 - down**4), 6 * (1 - down)))
