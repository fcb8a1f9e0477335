"""The workwear networks' losses: proposals, classes, boxes, and the garment's embedding."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional
from torchvision.ops import box_iou

from .gear_ssd import MISSING, WORN
from .mentor import Opinion
from .person_crops import Crop
from .rcnn import (
    ARMBAND,
    ARMBAND_CLASS,
    BACKGROUND,
    GARMENT,
    WORKWEAR_CLASS,
    WRONG_CLASS,
    Findings,
    Rcnn,
)

PROPOSED = [(GARMENT, {WORN, MISSING}), (ARMBAND, {WORN})]
CLASSES: dict[tuple[int, ...], int] = {
    (GARMENT, WORN): WORKWEAR_CLASS,
    (GARMENT, MISSING): WRONG_CLASS,
    (ARMBAND, WORN): ARMBAND_CLASS,
}
FITTING_OVERLAP = 0.3
STRAY_OVERLAP = 0.1
"""A region that overlaps its thing by less is background. In between, it is left out."""
LEFT_OUT = -100
JITTER = 0.12
CLASS_WEIGHTS = (3.0, 2.0)
MENTOR_WEIGHTS = (8.0, 20.0)
"""Of its chance of workwear, and of its description."""
SMOOTHING = 0.02
TEMPERATURE = 0.15
CLOTH_SHARE = 0.7


def _truths(crops: list[Crop]) -> Tensor:
    """Crops x things x 4. A thing that has no box gets a speck outside the crop."""
    speck = np.array([-9, -9, -8, -8], np.float32)
    boxes = [[speck if one.box is None else one.box for one in crop.labels] for crop in crops]
    return torch.from_numpy(np.array(boxes))


def given_regions(crops: list[Crop], random: Generator) -> Tensor:
    """Roughly the true boxes, so that the second stage learns before the first proposes well."""
    truths = _truths(crops)
    noise = torch.from_numpy(random.normal(0, JITTER, truths.shape).clip(-0.3, 0.3)).float()
    return truths + noise * (truths[..., 2:] - truths[..., :2]).repeat(1, 1, 2)


def _wanted_classes(crops: list[Crop], overlaps: Tensor, labelled: Tensor) -> Tensor:
    own = [
        [CLASSES.get((thing, *one.states), LEFT_OUT) for thing, one in enumerate(labels)]
        for _, labels in crops
    ]
    is_stray = (overlaps < STRAY_OVERLAP) & (labelled[..., None] > 0)
    is_stray[..., -1] = False
    others = torch.where(is_stray, BACKGROUND, LEFT_OUT)
    return torch.where(overlaps >= FITTING_OVERLAP, torch.tensor(own)[..., None], others)


def two_stage_loss(network: Rcnn, findings: Findings, crops: list[Crop]) -> tuple[Tensor, Tensor]:
    """The loss, and how wrong each crop's classes were. The last regions are the given ones."""
    device, regions = network.device, findings.regions
    targets = [crop.target(PROPOSED) for crop in crops]
    truths = _truths(crops)
    is_boxed = truths[..., 2] > 0
    overlaps = box_iou(regions.cpu(), truths[:, :, None])[..., 0] * is_boxed[..., None]
    labelled = torch.stack([target.labelled for target in targets])
    wanted = _wanted_classes(crops, overlaps, labelled).to(device)
    entropy = functional.cross_entropy(
        findings.logits.permute(0, 3, 1, 2), wanted, reduction="none", label_smoothing=SMOOTHING
    )
    by_thing = entropy.sum(2) / (wanted != LEFT_OUT).sum(2).clamp(min=1)

    # Boxes are learnt from the best proposal where that fits, and otherwise from the given region.
    fits = (overlaps[..., :1] >= 2 * FITTING_OVERLAP).to(device)
    start, features = (
        torch.where(fits, each[:, :, 0], each[:, :, -1]) for each in (regions, findings.features)
    )
    box_losses = network.box_losses(findings.maps, start, features, truths.to(device))
    loss = (
        network.detection_loss(findings.proposals, targets)
        + by_thing.mean(0) @ by_thing.new_tensor(CLASS_WEIGHTS)
        + box_losses[is_boxed.to(device)].sum() / is_boxed.sum().clamp(min=1)
    )
    return loss, by_thing.detach().amax(1)


def mentored_loss(
    network: Rcnn, findings: Findings, crops: list[Crop], opinions: list[Opinion]
) -> Tensor:
    """On each garment in view. Where a label disagrees with the mentor, the label stands."""
    garments = [crop.labels[GARMENT] for crop in crops]
    chances = [
        one.chance if len(states) > 1 or (one.chance > 0.5) == (WORN in states) else WORN in states
        for one, states in zip(opinions, (garment.states for garment in garments), strict=True)
    ]
    logits = findings.logits[:, GARMENT]
    leaning = logits[..., WORKWEAR_CLASS] - logits[..., WRONG_CLASS]
    wanted = leaning.new_tensor(chances)[:, None].expand_as(leaning)
    entropy = functional.binary_cross_entropy_with_logits(leaning, wanted, reduction="none")
    descriptions = torch.stack([one.description for one in opinions]).to(network.device)
    guesses = network.mimic(findings.features[:, GARMENT])
    unlikeness = 1 - functional.cosine_similarity(guesses, descriptions[:, None], -1)
    losses = torch.stack([entropy, unlikeness], -1).mean(1) @ leaning.new_tensor(MENTOR_WEIGHTS)
    return (losses * leaning.new_tensor([one.box is not None for one in garments])).mean()


def contrastive_loss(
    embeddings: Tensor, crops: list[Crop], cloths: list[str], pairs: int
) -> Tensor:
    """Each crop must find its fellow, and less surely whoever wears the same kind of cloth.

    The last `pairs` crops are the fellows of the first.
    """
    wanted = CLOTH_SHARE * torch.tensor([[float(a == b != "") for a in cloths] for b in cloths])
    first = torch.arange(pairs)
    wanted[first, first - pairs] = wanted[first - pairs, first] = 1
    is_seen = torch.tensor([crop.labels[GARMENT].box is not None for crop in crops])
    itself = torch.eye(len(crops), device=embeddings.device)
    wanted = (wanted * is_seen * is_seen[:, None]).to(embeddings.device) * (1 - itself)
    chances = (embeddings @ embeddings.T / TEMPERATURE - 1e4 * itself).log_softmax(1)
    weights = wanted / wanted.sum(1, keepdim=True).clamp(min=1e-6)
    return -(weights * chances).sum() / weights.sum().clamp(min=1)
