"""The pedestrian SSD (Zhang and Tan, 2023): ECA, feature fusion and tall anchors."""

from torch import Tensor, nn

from .backbone import mobilenet, vgg
from .design import Design
from .detector import Detector
from .layers import (
    ChannelAttention,
    Fusion,
    Unfused,
    activated,
    chained,
    halving_layer,
    pointwise,
    separable,
    shrinking_layer,
)
from .multibox import Level, Multibox, Predictions, sides_of, ssd300_levels

WIDTH = 48
STRIDES_PER_ANCHOR = 4
SIDE_MULTIPLE = 32
"""Both sides of the edge size's input must be multiples of this, so that doubled maps line up."""


class PedestrianSsd(Detector):
    coarse: nn.Module
    fuse_middle: nn.Module
    fuse_fine: nn.Module

    def __init__(self, design: Design, pretrained: bool = False) -> None:
        super().__init__(design)
        self.backbone = vgg(pretrained) if design.is_paper else mobilenet(pretrained)
        self.attend_fine, self.attend_middle = (
            ChannelAttention(channels) if design.has("eca") else nn.Identity()
            for channels in self.backbone.channels[:2]
        )
        levels = self._paper_neck() if design.is_paper else self._edge_neck()
        self.multibox = Multibox(levels, classes=1, light=not design.is_paper)

    def _paper_neck(self) -> list[Level]:
        fine, middle, deepest = self.backbone.channels
        self.coarse = nn.Identity()
        if self.design.has("fusion"):
            self.fuse_middle = Unfused(pointwise(middle, 256))
            self.fuse_fine = Fusion(fine, 256, activated(nn.Conv2d(512, 512, 3, padding=1), 512))
        else:
            self.fuse_middle, self.fuse_fine = Unfused(), Unfused(nn.BatchNorm2d(fine))
        halving = [halving_layer(deepest, 512), halving_layer(512, 256)]
        self.extras = nn.ModuleList([*halving, shrinking_layer(256), shrinking_layer(256)])
        return ssd300_levels((512, deepest, 512, 256, 256, 256), self.design.has("tall-anchors"))

    def _edge_neck(self) -> list[Level]:
        fine, middle, deepest = self.backbone.channels
        self.coarse = nn.Sequential(*pointwise(deepest, WIDTH), *separable(WIDTH, WIDTH))
        self.fuse_middle, self.fuse_fine = (
            Fusion(channels, WIDTH)
            if self.design.has("fusion")
            else Unfused(pointwise(channels, WIDTH), separable(WIDTH, WIDTH))
            for channels in (middle, fine)
        )
        self.extras = nn.ModuleList([separable(deepest, WIDTH, stride=2)])
        ratios = (1, 1 / 2, 1 / 3 if self.design.has("tall-anchors") else 2)
        return [
            Level(WIDTH, stride, sides_of(STRIDES_PER_ANCHOR * stride, ratios))
            for stride in (8, 16, 32, 64)
        ]

    def maps(self, pixels: Tensor) -> list[Tensor]:
        fine, middle, deepest = self.backbone(pixels)
        coarse = self.coarse(deepest)
        middle = self.fuse_middle(self.attend_middle(middle), coarse)
        fine = self.fuse_fine(self.attend_fine(fine), middle)
        # In the paper, Conv5_3 only feeds the fusion.
        shallow = [fine] if self.design.is_paper else [fine, middle]
        return [*shallow, coarse, *chained(self.extras, deepest)]

    def forward(self, pixels: Tensor) -> Predictions:
        predictions: Predictions = self.multibox(self.maps(pixels))
        return predictions
