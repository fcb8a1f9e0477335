"""The helmet and vest SSD (Han, Xiao and Zhang) at edge size, on one person's upper body."""

import torch
from torch import Tensor, nn

from .backbone import CHANNELS, Backbone
from .layers import DeformableConvolution, Fusion, pointwise
from .multibox import Multibox, Predictions

CROP_WIDTH = 96
CROP_HEIGHT = 128
WIDTH = 48

ITEMS = ("helmet", "vest")
"""Item i has the classes 2i (worn) and 2i + 1 (missing)."""
WORN, MISSING, UNSEEN = range(3)


def crop_regions(people: Tensor) -> Tensor:
    """The part of the picture that is judged for each person: their upper body, with a margin.

    A wide box holds someone bent over or half hidden, so more of its height is kept.
    """
    left, top, right, bottom = people.unbind(-1)
    width, height = right - left, bottom - top
    upper = torch.minimum(torch.maximum(1.5 * width, 0.6 * height), height)
    margin = 0.08 * width + 0.04 * upper
    return torch.stack([left - margin, top - 0.12 * upper, right + margin, top + upper], -1)


class GearSsd(nn.Module):
    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        fine, middle, coarse = CHANNELS
        self.backbone = Backbone(frozen_stages=1, pretrained=pretrained)
        self.coarse = nn.Sequential(
            *pointwise(coarse, WIDTH),
            DeformableConvolution(WIDTH, CROP_HEIGHT // 32, CROP_WIDTH // 32),
            nn.BatchNorm2d(WIDTH),
            nn.ReLU(inplace=True),
        )
        self.fuse_middle = Fusion(middle, WIDTH)
        self.fuse_fine = Fusion(fine, WIDTH)
        self.multibox = Multibox(
            WIDTH, classes=2 * len(ITEMS), strides=(8, 16, 32), ratios=(0.8,), strides_per_anchor=3
        )
        self.verdict_gain = nn.Parameter(torch.full((len(ITEMS), 1), 2.0))
        self.verdict_bias = nn.Parameter(torch.full((len(ITEMS), 2), 3.0))

    def forward(self, crops: Tensor) -> Predictions:
        fine, middle, deepest = self.backbone(crops)
        coarse = self.coarse(deepest)
        middle = self.fuse_middle(middle, coarse)
        fine = self.fuse_fine(fine, middle)
        predictions: Predictions = self.multibox([fine, middle, coarse])
        return predictions

    def verdict_logits(self, predictions: Predictions) -> Tensor:
        """Crops x items x (worn, missing, unseen), from each class's best anchor."""
        best = predictions.logits.amax(1).reshape(-1, len(ITEMS), 2)
        seen = best * self.verdict_gain + self.verdict_bias
        return torch.cat([seen, torch.zeros_like(seen[..., :1])], -1)
