"""The pedestrian SSD (Zhang and Tan, 2023) at edge size: ECA, feature fusion and tall anchors."""

from torch import Tensor, nn

from .backbone import CHANNELS, Backbone
from .layers import ChannelAttention, Fusion, pointwise, separable
from .multibox import Multibox, Predictions

WIDTH = 48
SIDE_MULTIPLE = 32
"""Both sides of the input must be multiples of this, so that doubled maps line up."""


class PedestrianSsd(nn.Module):
    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        fine, middle, coarse = CHANNELS
        self.backbone = Backbone(frozen_stages=2, pretrained=pretrained)
        self.attend_fine = ChannelAttention(fine)
        self.attend_middle = ChannelAttention(middle)
        self.coarse = nn.Sequential(*pointwise(coarse, WIDTH), *separable(WIDTH, WIDTH))
        self.extra = separable(coarse, WIDTH, stride=2)
        self.fuse_middle = Fusion(middle, WIDTH)
        self.fuse_fine = Fusion(fine, WIDTH)
        self.multibox = Multibox(
            WIDTH,
            classes=1,
            strides=(8, 16, 32, 64),
            ratios=(1, 1 / 2, 1 / 3),
            strides_per_anchor=4,
        )

    def forward(self, pixels: Tensor) -> Predictions:
        fine, middle, deepest = self.backbone(pixels)
        coarse = self.coarse(deepest)
        middle = self.fuse_middle(self.attend_middle(middle), coarse)
        fine = self.fuse_fine(self.attend_fine(fine), middle)
        predictions: Predictions = self.multibox([fine, middle, coarse, self.extra(deepest)])
        return predictions
