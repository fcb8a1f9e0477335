"""The light backbone that every edge-size network shares."""

import timm
import torch
from torch import Tensor, nn

WEIGHTS = "mobilenetv4_conv_small.e2400_r224_in1k"
CHANNELS = (64, 96, 128)
"""Widths of the maps at strides 8, 16 and 32."""

PIXEL_MEAN = (123.675, 116.28, 103.53)
PIXEL_DEVIATION = (58.395, 57.12, 57.375)


class Backbone(nn.Module):
    """MobileNetV4 without its last block. Takes RGB values from 0 to 255."""

    def __init__(self, frozen_stages: int, pretrained: bool) -> None:
        super().__init__()
        source = timm.create_model(WEIGHTS, pretrained=pretrained)
        stem = source.get_submodule("conv_stem")
        norm = source.get_submodule("bn1")
        assert isinstance(stem, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
        _fold_normalisation(stem, norm)
        blocks = list(source.get_submodule("blocks").children())[:4]
        self.stages = nn.ModuleList([nn.Sequential(stem, norm), *blocks])
        self.frozen = 1 + frozen_stages
        self.stages[: self.frozen].requires_grad_(False)

    def train(self, mode: bool = True) -> "Backbone":
        super().train(mode)
        self.stages[: self.frozen].eval()
        return self

    def forward(self, pixels: Tensor) -> list[Tensor]:
        maps = []
        for stage in self.stages:
            pixels = stage(pixels)
            maps.append(pixels)
        return maps[-3:]


@torch.no_grad()
def _fold_normalisation(stem: nn.Conv2d, norm: nn.BatchNorm2d) -> None:
    """Normalising a picture costs as much as a third of the network, so the stem absorbs it."""
    assert norm.running_mean is not None
    stem.weight /= torch.tensor(PIXEL_DEVIATION).view(1, 3, 1, 1)
    norm.running_mean += (stem.weight * torch.tensor(PIXEL_MEAN).view(1, 3, 1, 1)).sum((1, 2, 3))
