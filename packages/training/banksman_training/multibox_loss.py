"""The paper sizes' loss, SSD's own: softmax with mined negatives, and smooth L1 for boxes."""

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.ops import box_iou

from .loss import Target
from .multibox import Predictions

MATCHING_OVERLAP = 0.5
NEGATIVES_PER_MATCH = 3
VARIANCES = (0.1, 0.2)


def _offsets(boxes: Tensor, anchors: Tensor) -> Tensor:
    sizes = anchors[:, 2:] - anchors[:, :2]
    shift = (boxes[:, :2] + boxes[:, 2:] - anchors[:, :2] - anchors[:, 2:]) / 2 / sizes
    growth = ((boxes[:, 2:] - boxes[:, :2]).clamp(min=1e-3) / sizes).log()
    return torch.cat([shift / VARIANCES[0], growth / VARIANCES[1]], 1)


def _match(objects: Tensor, anchors: Tensor) -> tuple[Tensor, Tensor]:
    """The anchors that fit an object well, or best, and the object of each."""
    if not len(objects):
        none = anchors.new_zeros(0, dtype=torch.long)
        return none, none
    overlap = box_iou(objects, anchors)
    overlap.scatter_(1, overlap.argmax(1, keepdim=True), 2.0)
    fit, owner = overlap.max(0)
    matched = (fit >= MATCHING_OVERLAP).nonzero()[:, 0]
    return matched, owner[matched]


def multibox_loss(predictions: Predictions, targets: list[Target]) -> Tensor:
    """The background's logit is fixed at 0, so that scores mean the same at both sizes."""
    anchors = predictions.anchors
    total, matches = predictions.logits.new_zeros(()), 0
    for logits, boxes, target in zip(predictions.logits, predictions.boxes, targets, strict=True):
        matched, objects = _match(target.boxes, anchors)
        wanted = _offsets(target.boxes[objects], anchors[matched])
        found = _offsets(boxes[matched], anchors[matched])
        with_background = functional.pad(logits[matched], (0, 1))
        counted = target.counts(anchors).index_fill(0, matched, 0)
        as_background = functional.pad(logits.masked_fill(counted == 0, -1e4), (0, 1)).logsumexp(1)
        negatives = min(NEGATIVES_PER_MATCH * max(1, len(matched)), len(anchors))
        total = total + (
            functional.smooth_l1_loss(found, wanted, reduction="sum")
            + functional.cross_entropy(with_background, target.classes[objects], reduction="sum")
            + as_background.topk(negatives).values.sum()
        )
        matches += len(matched)
    return total / max(1, matches)
