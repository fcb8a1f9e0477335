"""The backbones. Each takes RGB values from 0 to 255, and returns its maps from fine to deep."""

from collections.abc import Sequence

import timm
import torch
from torch import Tensor, nn

PIXEL_MEAN = (123.675, 116.28, 103.53)
PIXEL_DEVIATION = (58.395, 57.12, 57.375)


class Backbone(nn.Module):
    def __init__(self, stages: Sequence[nn.Module], frozen: int, channels: tuple[int, ...]) -> None:
        """`channels` are the widths of the last stages, whose maps are returned."""
        super().__init__()
        self.stages = nn.ModuleList(stages)
        self.channels = channels
        self.frozen = frozen
        self.stages[:frozen].requires_grad_(False)

    def train(self, mode: bool = True) -> "Backbone":
        super().train(mode)
        self.stages[: self.frozen].eval()
        return self

    def forward(self, pixels: Tensor) -> list[Tensor]:
        maps = []
        for stage in self.stages:
            pixels = stage(pixels)
            maps.append(pixels)
        return maps[-len(self.channels) :]


def mobilenet(pretrained: bool) -> Backbone:
    """MobileNetV4 without its last block, at strides 8, 16 and 32. Every edge size uses it."""
    source = timm.create_model("mobilenetv4_conv_small.e2400_r224_in1k", pretrained=pretrained)
    stem = _folding_normalisation(source.get_submodule("conv_stem"), source.get_submodule("bn1"))
    blocks = list(source.get_submodule("blocks").children())[:4]
    return Backbone([stem, *blocks], 2, channels=(64, 96, 128))


def vgg(pretrained: bool) -> Backbone:
    """SSD's VGG16, at Conv4_3, Conv5_3 and Conv7."""
    source = timm.create_model("vgg16.tv_in1k", pretrained=pretrained)
    layers = list(source.get_submodule("features").children())
    # Rounding up here gives 38 cells from 300 pixels.
    layers[16] = nn.MaxPool2d(2, ceil_mode=True)
    top = nn.Sequential(
        nn.MaxPool2d(3, 1, 1),
        nn.Conv2d(512, 1024, 3, padding=6, dilation=6),
        nn.ReLU(inplace=True),
        nn.Conv2d(1024, 1024, 1),
        nn.ReLU(inplace=True),
    )
    parts = [[Normalise(), *layers[:10]], layers[10:23], layers[23:30]]
    return Backbone([*(nn.Sequential(*part) for part in parts), top], 1, channels=(512, 512, 1024))


def resnet(pretrained: bool) -> Backbone:
    """ResNet-50 up to its conv4 stage, which keeps stride 8."""
    source = timm.create_model("resnet50.a1_in1k", pretrained=pretrained)
    for name in ("layer3.0.conv2", "layer3.0.downsample.0"):
        halving = source.get_submodule(name)
        assert isinstance(halving, nn.Conv2d)
        halving.stride = (1, 1)
    return Backbone(_resnet_stages(source)[:3], 1, channels=(1024,))


def whole_resnet(depth: int, pretrained: bool) -> Backbone:
    """ResNet-50 or ResNet-101, at strides 4 to 32."""
    source = timm.create_model(f"resnet{depth}.a1_in1k", pretrained=pretrained)
    return Backbone(_resnet_stages(source), 1, channels=(256, 512, 1024, 2048))


def _resnet_stages(source: nn.Module) -> list[nn.Module]:
    part = source.get_submodule
    stem = _folding_normalisation(part("conv1"), part("bn1"))
    first = nn.Sequential(stem, part("act1"), part("maxpool"), part("layer1"))
    return [first, part("layer2"), part("layer3"), part("layer4")]


class Normalise(nn.Module):
    def forward(self, pixels: Tensor) -> Tensor:
        mean = pixels.new_tensor(PIXEL_MEAN).view(3, 1, 1)
        return (pixels - mean) / pixels.new_tensor(PIXEL_DEVIATION).view(3, 1, 1)


@torch.no_grad()
def _folding_normalisation(stem: nn.Module, norm: nn.Module) -> nn.Sequential:
    """Normalising a picture costs as much as a third of an edge network, so the stem absorbs it."""
    assert isinstance(stem, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
    assert norm.running_mean is not None
    stem.weight /= torch.tensor(PIXEL_DEVIATION).view(1, 3, 1, 1)
    norm.running_mean += (stem.weight * torch.tensor(PIXEL_MEAN).view(1, 3, 1, 1)).sum((1, 2, 3))
    return nn.Sequential(stem, norm)
