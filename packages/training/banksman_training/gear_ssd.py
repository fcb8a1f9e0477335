"""The helmet and vest SSD (Han, Xiao and Zhang), on one person's upper body."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .backbone import mobilenet, resnet
from .design import Design
from .detector import Detector
from .layers import (
    DeformableConvolution,
    Fusion,
    activated,
    chained,
    extra_layer,
    halving_layer,
    pointwise,
    shrinking_layer,
)
from .multibox import PAPER_SIDE, Level, Multibox, Predictions, sides_of, ssd300_levels

WIDTH = 48
STRIDES_PER_ANCHOR = 3

ITEMS = ("helmet", "vest")
"""Item i has the classes 2i (worn) and 2i + 1 (missing)."""
WORN, MISSING, UNSEEN = range(3)


class Judgement(NamedTuple):
    predictions: Predictions
    verdicts: Tensor
    """Logits: crops x items x (worn, missing, unseen), from each class's best anchor."""
    fit: Tensor
    """For each crop, the logit that its box is one whole person's: a second opinion on the box."""


class GearSsd(Detector):
    items = ITEMS

    def __init__(self, design: Design, pretrained: bool = False) -> None:
        super().__init__(design)
        self.crop_size = (PAPER_SIDE, PAPER_SIDE) if design.is_paper else (128, 96)
        self.backbone = resnet(pretrained) if design.is_paper else mobilenet(pretrained)
        levels = self._paper_neck() if design.is_paper else self._edge_neck()
        self.multibox = Multibox(levels, classes=2 * len(ITEMS), light=not design.is_paper)
        self.fit = nn.Sequential(
            *pointwise(self.backbone.channels[-1], 32),
            nn.Identity() if not design.is_paper else nn.AvgPool2d((9, 12)),
            nn.Flatten(),
            nn.Linear(32 * 4 * 3, 1),
        )
        self.verdict_gain = nn.Parameter(torch.full((len(ITEMS), 1), 2.0))
        self.verdict_bias = nn.Parameter(torch.full((len(ITEMS), 2), 3.0))

    @staticmethod
    def crop_regions(people: Tensor) -> Tensor:
        """What is judged of each person: their upper body, with a margin.

        A wide box holds someone bent over or half hidden, so more of its height is kept.
        """
        left, top, right, bottom = people.unbind(-1)
        width, height = right - left, bottom - top
        upper = torch.minimum(torch.maximum(1.5 * width, 0.6 * height), height)
        margin = 0.08 * width + 0.04 * upper
        return torch.stack([left - margin, top - 0.12 * upper, right + margin, top + upper], -1)

    def _last_layer(self, channels: tuple[int, int], size: tuple[int, int], pad: int) -> nn.Module:
        if self.design.has("deformable"):
            return DeformableConvolution(*channels, size, pad)
        return nn.Conv2d(*channels, 3, padding=pad)

    def _paper_neck(self) -> list[Level]:
        widths = (*self.backbone.channels, 512, 512, 256, 256, 256)
        halving = [halving_layer(*widths[index : index + 2]) for index in range(3)]
        last = extra_layer(256, self._last_layer((128, 256), (3, 3), pad=0), 128)
        self.extras = nn.ModuleList([*halving, shrinking_layer(256), last])
        return ssd300_levels(widths, tall=False)

    def _edge_neck(self) -> list[Level]:
        fine, middle, deepest = self.backbone.channels
        last = self._last_layer((WIDTH, WIDTH), (4, 3), pad=1)
        self.coarse = nn.Sequential(*pointwise(deepest, WIDTH), *activated(last, WIDTH))
        self.fuse_middle = Fusion(middle, WIDTH)
        self.fuse_fine = Fusion(fine, WIDTH)
        return [
            Level(WIDTH, stride, sides_of(STRIDES_PER_ANCHOR * stride, (0.8,)))
            for stride in (8, 16, 32)
        ]

    def maps(self, features: list[Tensor]) -> list[Tensor]:
        if self.design.is_paper:
            return [*features, *chained(self.extras, features[-1])]
        coarse = self.coarse(features[2])
        middle = self.fuse_middle(features[1], coarse)
        return [self.fuse_fine(features[0], middle), middle, coarse]

    def forward(self, crops: Tensor) -> Judgement:
        features = self.backbone(crops)
        predictions = self.multibox(self.maps(features))
        best = predictions.logits.amax(1).reshape(-1, len(ITEMS), 2)
        seen = best * self.verdict_gain + self.verdict_bias
        verdicts = torch.cat([seen, torch.zeros_like(seen[..., :1])], -1)
        return Judgement(predictions, verdicts, self.fit(features[-1])[:, 0])
