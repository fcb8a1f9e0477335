"""The workwear Faster R-CNN (Zhai, Zhang and Chen), on one person's crop."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import SqueezeExcitation, generalized_box_iou_loss

from .backbone import mobilenet, whole_resnet
from .design import Design
from .layers import convolution, pointwise
from .multibox import Level, Multibox, moved, sides_of
from .rcnn import CLOTHES, Rcnn
from .regions import align

SQUEEZE = 16
EDGE_ANCHORS = {8: 20, 16: 60, 32: 100}
"""The side of each map's one anchor, by its stride."""


class Pyramid(nn.Module):
    """FPN's top-down pass, and then a bottom-up one if it is two-way."""

    def __init__(self, channels: tuple[int, ...], width: int, light: bool, two_way: bool) -> None:
        super().__init__()
        self.lateral = nn.ModuleList(pointwise(inputs, width) for inputs in channels)
        self.smooth = nn.ModuleList(convolution(width, width, light) for _ in channels)
        rising = channels[1:] if two_way else ()
        self.halve = nn.ModuleList(convolution(width, width, light, stride=2) for _ in rising)
        self.blend = nn.ModuleList(convolution(width, width, light) for _ in rising)

    def forward(self, features: list[Tensor]) -> list[Tensor]:
        maps = [lateral(one) for lateral, one in zip(self.lateral, features, strict=True)]
        for index in reversed(range(len(maps) - 1)):
            maps[index] = maps[index] + functional.interpolate(maps[index + 1], scale_factor=2.0)
        maps = [smooth(one) for smooth, one in zip(self.smooth, maps, strict=True)]
        for index, (halve, blend) in enumerate(zip(self.halve, self.blend, strict=True)):
            maps[index + 1] = blend(maps[index + 1] + halve(maps[index]))
        return maps


class FasterRcnn(Rcnn):
    def __init__(self, design: Design, pretrained: bool = False) -> None:
        paper = design.is_paper
        width, hidden, self.side = (256, 1024, 7) if paper else (64, 256, 4)
        super().__init__(design, hidden)
        backbone = whole_resnet(50, pretrained) if paper else mobilenet(pretrained)
        self.backbone, channels = backbone, backbone.channels
        self.finest_size = 56 if paper else 33
        """Regions from twice this size are pooled from the second map, and so on by doubling."""
        self.attention = nn.ModuleList(
            SqueezeExcitation(one, max(SQUEEZE, one // SQUEEZE))
            if design.has("se")
            else nn.Identity()
            for one in channels
        )
        self.pyramid = Pyramid(channels, width, not paper, design.has("two-way"))
        levels = (
            [Level(width, stride, sides_of(8 * stride, (0.5, 1, 2))) for stride in (4, 8, 16, 32)]
            if paper
            else [Level(width, one, sides_of(side, (1,))) for one, side in EDGE_ANCHORS.items()]
        )
        self.multibox = Multibox(levels, len(CLOTHES), light=not paper)
        self.perceptron = nn.Sequential(
            nn.Linear(width * self.side**2, hidden),
            nn.ReLU(inplace=True),
            nn.Linear(hidden, hidden),
            nn.ReLU(inplace=True),
        )
        self.regressor = nn.Linear(hidden, 4)
        nn.init.normal_(self.regressor.weight, std=0.001)

    def maps(self, features: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        weighted = [attend(one) for attend, one in zip(self.attention, features, strict=True)]
        maps = self.pyramid(weighted)
        return maps, maps

    def describe(self, maps: list[Tensor], regions: Tensor) -> Tensor:
        sides = regions[..., 2:] - regions[..., :2]
        size = (sides[..., :1] * sides[..., 1:]).sqrt()
        pooled = [align(one, regions, self.side, self.crop_size).flatten(2) for one in maps]
        chosen = pooled[0]
        for level, coarser in enumerate(pooled[1:], 1):
            chosen = torch.where(size >= self.finest_size * 2**level, coarser, chosen)
        features: Tensor = self.perceptron(chosen)
        return features

    def refine(self, maps: list[Tensor], regions: Tensor, features: Tensor) -> Tensor:
        start, end = regions[..., :2], regions[..., 2:]
        return moved((start + end) / 2, end - start, self.regressor(features))

    def box_losses(
        self, maps: list[Tensor], regions: Tensor, features: Tensor, truths: Tensor
    ) -> Tensor:
        losses: Tensor = generalized_box_iou_loss(self.refine(maps, regions, features), truths)
        return losses
