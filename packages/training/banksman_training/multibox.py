"""SSD's head: anchors on every map, and a score and a box for each."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .layers import separable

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


class Multibox(nn.Module):
    def __init__(
        self,
        width: int,
        classes: int,
        strides: tuple[int, ...],
        ratios: tuple[float, ...],
        strides_per_anchor: float,
    ) -> None:
        super().__init__()
        self.strides = strides
        self.values = classes + 4
        self.sides = [
            (strides_per_anchor * math.sqrt(ratio), strides_per_anchor / math.sqrt(ratio))
            for ratio in ratios
        ]
        self.heads = nn.ModuleList(self._head(width) for _ in strides)

    def _head(self, width: int) -> nn.Sequential:
        output = nn.Conv2d(width, len(self.sides) * self.values, 1)
        assert output.bias is not None
        nn.init.normal_(output.weight, std=0.01)
        nn.init.zeros_(output.bias)
        output.bias.data.view(-1, self.values)[:, 4:] = PRIOR_LOGIT
        return nn.Sequential(*separable(width, width), output)

    def _anchors(self, features: Tensor, stride: int) -> Tensor:
        """Centres and sizes of one map's anchors."""
        rows = torch.arange(features.shape[2], device=features.device).float() + 0.5
        columns = torch.arange(features.shape[3], device=features.device).float() + 0.5
        template = rows.new_tensor([[0.0, 0.0, *side] for side in self.sides])
        across = columns[None, :, None, None] * rows.new_tensor([1.0, 0, 0, 0])
        down = rows[:, None, None, None] * rows.new_tensor([0, 1.0, 0, 0])
        return ((across + template + down) * stride).reshape(-1, 4)

    def forward(self, maps: list[Tensor]) -> Predictions:
        outputs = torch.cat(
            [
                head(features).permute(0, 2, 3, 1).reshape(features.shape[0], -1, self.values)
                for head, features in zip(self.heads, maps, strict=True)
            ],
            1,
        )
        anchors = torch.cat([self._anchors(*pair) for pair in zip(maps, self.strides, strict=True)])
        centres, sizes = anchors[:, :2], anchors[:, 2:]
        moved = centres + outputs[..., :2] * CENTRE_VARIANCE * sizes
        grown = sizes * (outputs[..., 2:4] * SIZE_VARIANCE).clamp(max=MAX_LOG_GROWTH).exp()
        return Predictions(outputs[..., 4:], _corners(moved, grown), _corners(centres, sizes))


def _corners(centres: Tensor, sizes: Tensor) -> Tensor:
    return torch.cat([centres - sizes / 2, centres + sizes / 2], -1)
