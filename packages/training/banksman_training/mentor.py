"""What a larger network, DINOv2, makes of each person's clothes. The workwear networks copy it.

It also speaks for the people who have no workwear label, who are about half of the public sets.
"""

import hashlib
from typing import NamedTuple

import numpy as np
import timm
import torch
from torch import Tensor
from torch.nn import functional

from .augment import cut
from .backbone import Normalise
from .coco import PixelCache, Pixels
from .gear_labels import Wearer
from .gear_ssd import MISSING, WORN
from .paint import blank_out
from .progress import report
from .rcnn import MIMICKED_WIDTH, Rcnn

MENTOR = "vit_small_patch14_dinov2.lvd142m"
CROP_SIZE = (168, 126)
BATCH = 32
PROBE_DECAY = 1e-5


class Opinion(NamedTuple):
    description: Tensor
    """The main components of the mentor's features, as a unit vector."""
    chance: float
    """Of workwear, by a linear probe on those features."""


def _crop(wearer: Wearer, cache: PixelCache) -> Pixels:
    """Without the head, so that no opinion rests on a helmet or a face."""
    pixels = np.array(cache.read(wearer.path))
    if (head := wearer.items["helmet"].box) is not None:
        blank_out(pixels, head)
    region = Rcnn.crop_regions(torch.from_numpy(wearer.box)).numpy()
    return cut(pixels, region, *CROP_SIZE[::-1])


@torch.no_grad()
def _features(wearers: list[Wearer], cache: PixelCache, network: Rcnn) -> Tensor:
    people = hashlib.sha256(repr([(one.key, one.box.tolist()) for one in wearers]).encode())
    kept = cache.folder / f"mentor-{people.hexdigest()[:24]}.pt"
    if not kept.exists():
        mentor = timm.create_model(MENTOR, pretrained=True, dynamic_img_size=True)
        mentor.to(network.device).eval()
        rows = []
        for start in range(0, len(wearers), BATCH):
            crops = network.batch([_crop(one, cache) for one in wearers[start : start + BATCH]])
            with torch.autocast(network.device.type, torch.bfloat16):
                tokens = mentor.forward_features(Normalise()(crops))  # type: ignore[operator]
            rows.append(torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], 1).float().cpu())
            report("Describing clothes", start + len(crops), len(wearers))
        torch.save(torch.cat(rows), kept.with_suffix(".partial"))
        kept.with_suffix(".partial").rename(kept)
    features: Tensor = torch.load(kept)
    return functional.normalize(features - features.mean(0))


def _probe(features: Tensor, is_worn: Tensor) -> torch.nn.Linear:
    """Logistic regression in which the two classes weigh the same."""
    probe = torch.nn.Linear(features.shape[1], 1)
    balance = (1 + (1 - is_worn).sum()) / (1 + is_worn.sum())
    optimiser = torch.optim.LBFGS(probe.parameters(), max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        entropy = functional.binary_cross_entropy_with_logits(
            probe(features)[:, 0], is_worn, reduction="sum", pos_weight=balance
        )
        total = entropy / max(1, len(features)) + PROBE_DECAY * probe.weight.square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return probe.requires_grad_(False)


def opinions(wearers: list[Wearer], cache: PixelCache, network: Rcnn) -> dict[str, Opinion]:
    """By each person's key."""
    features = _features(wearers, cache, network)
    states = [one.items["workwear"].states for one in wearers]
    is_labelled = torch.tensor([(WORN in one) != (MISSING in one) for one in states])
    is_worn = torch.tensor([float(one == {WORN}) for one in states])
    chances = _probe(features[is_labelled], is_worn[is_labelled])(features)[:, 0].sigmoid()
    components = torch.linalg.eigh(features.T @ features).eigenvectors[:, -MIMICKED_WIDTH:]
    descriptions = functional.normalize(features @ components)
    return {
        one.key: Opinion(description, float(chance))
        for one, description, chance in zip(wearers, descriptions, chances, strict=True)
    }
