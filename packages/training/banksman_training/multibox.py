"""SSD's head and the R-CNNs' proposal network: anchors on every map, with scores and boxes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .layers import separable

PAPER_SIDE = 300
"""Both papers' networks take a square of this many pixels."""
CENTRE_VARIANCE = 0.2
SIZE_VARIANCE = 0.4
MAX_LOG_GROWTH = 3.0
PRIOR_LOGIT = -4.6
"""Every anchor starts at a score of 1%, so that the background does not swamp the first steps."""


class Predictions(NamedTuple):
    """Boxes and anchors are corners (left, top, right, bottom) in the input's pixels."""

    logits: Tensor  # pictures x anchors x classes
    boxes: Tensor  # pictures x anchors x 4
    anchors: Tensor  # anchors x 4


class Level(NamedTuple):
    """One map: its width, the pixels between its cells, and each anchor's width and height."""

    channels: int
    stride: float
    sides: list[tuple[float, float]]


def sides_of(scale: float, ratios: Sequence[float]) -> list[tuple[float, float]]:
    """Anchors of one area. A ratio is width to height."""
    return [(scale * math.sqrt(ratio), scale / math.sqrt(ratio)) for ratio in ratios]


def ssd300_levels(channels: Sequence[int], tall: bool) -> list[Level]:
    """SSD300's six maps and 8,732 anchors, of its own shapes or of tall ones."""
    scales = [PAPER_SIDE * (0.2 + 0.14 * index) for index in range(7)]
    levels = []
    for index, cells in enumerate((38, 19, 10, 5, 3, 1)):
        slim = (1 / 2, 1 / 3) if index in (1, 2, 3) else (1 / 2,)
        scale, between = scales[index], math.sqrt(scales[index] * scales[index + 1])
        wide = sides_of(between, slim) if tall else sides_of(scale, [1 / ratio for ratio in slim])
        sides = sides_of(scale, (1, *slim)) + sides_of(between, (1,)) + wide
        levels.append(Level(channels[index], PAPER_SIDE / cells, sides))
    return levels


class Multibox(nn.Module):
    def __init__(self, levels: list[Level], classes: int, light: bool) -> None:
        """A light head is a separable convolution and a 1x1; SSD's own is one 3x3."""
        super().__init__()
        self.levels = levels
        self.values = classes + 4
        self.heads = nn.ModuleList(self._head(level, light) for level in levels)

    def _head(self, level: Level, light: bool) -> nn.Sequential:
        width, outputs = level.channels, len(level.sides) * self.values
        output = nn.Conv2d(width, outputs, 1) if light else nn.Conv2d(width, outputs, 3, padding=1)
        assert output.bias is not None
        nn.init.normal_(output.weight, std=0.01 if light else 0.001)
        nn.init.zeros_(output.bias)
        output.bias.data.view(-1, self.values)[:, 4:] = PRIOR_LOGIT
        return nn.Sequential(*(separable(width, width) if light else ()), output)

    def forward(self, maps: list[Tensor]) -> Predictions:
        outputs = torch.cat(
            [
                head(features).permute(0, 2, 3, 1).reshape(features.shape[0], -1, self.values)
                for head, features in zip(self.heads, maps, strict=True)
            ],
            1,
        )
        anchors = torch.cat([_anchors(*pair) for pair in zip(maps, self.levels, strict=True)])
        centres, sizes = anchors[:, :2], anchors[:, 2:]
        boxes = moved(centres, sizes, outputs)
        return Predictions(outputs[..., 4:], boxes, _corners(centres, sizes))


def moved(centres: Tensor, sizes: Tensor, offsets: Tensor) -> Tensor:
    """The corners of boxes, after a head's first four outputs have shifted and scaled them."""
    shifted = centres + offsets[..., :2] * CENTRE_VARIANCE * sizes
    grown = sizes * (offsets[..., 2:4] * SIZE_VARIANCE).clamp(max=MAX_LOG_GROWTH).exp()
    return _corners(shifted, grown)


def _anchors(features: Tensor, level: Level) -> Tensor:
    """Centres and sizes of one map's anchors."""
    rows = torch.arange(features.shape[2], device=features.device).float() + 0.5
    columns = torch.arange(features.shape[3], device=features.device).float() + 0.5
    template = rows.new_tensor([[0.0, 0.0, *side] for side in level.sides])
    across = columns[None, :, None, None] * rows.new_tensor([level.stride, 0, 0, 0])
    down = rows[:, None, None, None] * rows.new_tensor([0, level.stride, 0, 0])
    return (across + template + down).reshape(-1, 4)


def _corners(centres: Tensor, sizes: Tensor) -> Tensor:
    return torch.cat([centres - sizes / 2, centres + sizes / 2], -1)
