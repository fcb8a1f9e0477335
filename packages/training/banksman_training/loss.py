"""The edge sizes' loss: task-aligned matching, quality focal loss for scores, GIoU for boxes."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.ops import box_area, box_iou, generalized_box_iou_loss

from .multibox import Predictions

CANDIDATES = 27
MATCHES = 9
BOX_WEIGHT = 2.0
IGNORED_OVERLAP = 0.6
"""A prediction with this share of its area inside an ignored region is neither right nor wrong."""


class Target(NamedTuple):
    """What one training picture holds. Boxes are corners."""

    boxes: Tensor
    classes: Tensor
    ignored: Tensor
    labelled: Tensor
    """For each class, 1 if all of its objects have boxes here, else 0."""

    def to(self, device: torch.device) -> "Target":
        return Target(*(part.to(device) for part in self))

    def counts(self, boxes: Tensor) -> Tensor:
        """For each of these boxes and each class, 1 if calling it background is surely right."""
        if not len(self.ignored):
            return self.labelled.expand(len(boxes), -1)
        start = torch.maximum(boxes[:, None, :2], self.ignored[:, :2])
        end = torch.minimum(boxes[:, None, 2:], self.ignored[:, 2:])
        shared = (end - start).clamp(min=0).prod(-1).amax(1)
        outside: Tensor = shared < IGNORED_OVERLAP * box_area(boxes)
        return self.labelled * outside[:, None]


def _match(
    target: Target, scores: Tensor, boxes: Tensor, anchors: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Returns the matched anchors, the object of each, and the score that each should give."""
    # Many anchors tie on overlap when one box holds the other; the nearest wins.
    centres = (target.boxes[:, :2] + target.boxes[:, 2:]) / 2
    distance = torch.cdist(centres, (anchors[:, :2] + anchors[:, 2:]) / 2)
    fit = box_iou(target.boxes, anchors) - 1e-4 * distance
    candidates = fit.topk(CANDIDATES, 1).indices
    overlap = box_iou(target.boxes, boxes).gather(1, candidates)
    alignment = scores[candidates, target.classes[:, None]].sqrt() * overlap**4
    alignment, best = alignment.topk(MATCHES, 1)
    matched, overlap = candidates.gather(1, best), overlap.gather(1, best)
    quality = alignment / (alignment[:, :1] + 1e-12) * overlap.amax(1, keepdim=True)
    # An anchor that two objects want goes to the one that it overlaps more.
    claims = overlap.new_zeros(len(anchors))
    claims.scatter_reduce_(0, matched.flatten(), overlap.flatten(), "amax")
    kept = overlap >= claims[matched]
    return matched[kept], kept.nonzero()[:, 0], quality[kept]


def aligned_loss(predictions: Predictions, targets: list[Target]) -> Tensor:
    logits, boxes, anchors = predictions
    scores = logits.sigmoid()
    wanted = torch.zeros_like(logits)
    counted = torch.ones_like(logits)
    wanted_boxes = torch.zeros_like(boxes)
    with torch.no_grad():
        for index, target in enumerate(targets):
            counted[index] = target.counts(boxes[index])
            if len(target.boxes):
                matched, objects, quality = _match(target, scores[index], boxes[index], anchors)
                wanted[index, matched, target.classes[objects]] = quality
                counted[index, matched, target.classes[objects]] = 1
                wanted_boxes[index, matched] = target.boxes[objects]
    entropy = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    score_loss = (entropy * (scores - wanted) ** 2 * counted).sum()
    weights = wanted.amax(-1)
    positive = weights > 0
    box_loss: Tensor = generalized_box_iou_loss(boxes[positive], wanted_boxes[positive])
    total = score_loss + BOX_WEIGHT * (box_loss * weights[positive]).sum()
    return total / weights.sum().clamp(min=1)
