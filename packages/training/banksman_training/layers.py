"""Building blocks of the networks."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional


def activated(layer: nn.Module, outputs: int) -> nn.Sequential:
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def pointwise(inputs: int, outputs: int) -> nn.Sequential:
    return activated(nn.Conv2d(inputs, outputs, 1, bias=False), outputs)


def separable(inputs: int, outputs: int, kernel: int = 5, stride: int = 1) -> nn.Sequential:
    depthwise = nn.Conv2d(inputs, inputs, kernel, stride, kernel // 2, groups=inputs, bias=False)
    return nn.Sequential(depthwise, *pointwise(inputs, outputs))


def convolution(inputs: int, outputs: int, light: bool, stride: int = 1) -> nn.Sequential:
    """A 3x3, which is separable if it is to be light."""
    if light:
        return separable(inputs, outputs, 3, stride)
    return activated(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), outputs)


def extra_layer(inputs: int, layer: nn.Module, between: int) -> nn.Sequential:
    """One of SSD's added stages: a 1x1 convolution to `between` channels, then `layer`."""
    return nn.Sequential(*pointwise(inputs, between), layer, nn.ReLU(inplace=True))


def halving_layer(inputs: int, outputs: int) -> nn.Sequential:
    return extra_layer(inputs, nn.Conv2d(outputs // 2, outputs, 3, 2, 1), outputs // 2)


def shrinking_layer(channels: int) -> nn.Sequential:
    """Takes one cell off each side of the map."""
    return extra_layer(channels, nn.Conv2d(channels // 2, channels, 3), channels // 2)


def chained(layers: nn.ModuleList, features: Tensor) -> list[Tensor]:
    """Each layer's output, when each is fed the one before."""
    maps = [features]
    for layer in layers:
        maps.append(layer(maps[-1]))
    return maps[1:]


class ChannelAttention(nn.Module):
    """Efficient channel attention (ECA), with a shortcut that adds the input back."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        kernel = 2 * round(((math.log2(channels) + 1) / 2 - 1) / 2) + 1
        self.mix = nn.Conv1d(1, 1, kernel, padding=kernel // 2, bias=False)

    def forward(self, features: Tensor) -> Tensor:
        pooled = functional.adaptive_avg_pool2d(features, 1).flatten(1).unsqueeze(1)
        weights: Tensor = self.mix(pooled).sigmoid()
        return features * (1 + weights.squeeze(1)[:, :, None, None])


class Fusion(nn.Module):
    """Joins a shallow map with the doubled map below it, by concatenation."""

    def __init__(self, shallow_channels: int, width: int, blend: nn.Module | None = None) -> None:
        """Both maps are `width` wide when they meet. By default, so is the result."""
        super().__init__()
        self.reduce = pointwise(shallow_channels, width)
        self.blend = blend or nn.Sequential(*pointwise(2 * width, width), *separable(width, width))

    def forward(self, shallow: Tensor, deep: Tensor) -> Tensor:
        doubled = functional.interpolate(deep, scale_factor=2.0, mode="bilinear")
        fused: Tensor = self.blend(torch.cat([self.reduce(shallow), doubled], 1))
        return fused


class Unfused(nn.Module):
    """Stands in a fusion's place, and uses the shallow map alone."""

    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)

    def forward(self, shallow: Tensor, _deep: Tensor) -> Tensor:
        result: Tensor = self.layers(shallow)
        return result


class DeformableConvolution(nn.Module):
    """A 3x3 convolution whose taps move by offsets that a side convolution predicts.

    Built from bilinear sampling, which every ONNX Runtime provider has, for maps of one size.
    """

    taps: Tensor
    extent: Tensor

    def __init__(self, inputs: int, outputs: int, size: tuple[int, int], padding: int) -> None:
        super().__init__()
        self.offsets = nn.Conv2d(inputs, 18, 3, padding=padding)
        for parameter in self.offsets.parameters():
            nn.init.zeros_(parameter)
        self.combine = nn.Conv2d(9 * inputs, outputs, 1)
        step = torch.arange(-1.0, 2.0)
        rows, columns = (torch.arange(1 - padding, side - 1 + padding) + 0.5 for side in size)
        down, right, row, column = torch.meshgrid(step, step, rows, columns, indexing="ij")
        taps = torch.stack([column + right, row + down], -1).view(9, -1, 2)
        self.register_buffer("taps", taps, persistent=False)
        self.register_buffer("extent", torch.tensor(size[::-1]) / 2, persistent=False)
        self.shape = (9 * inputs, len(rows), len(columns))

    def forward(self, features: Tensor) -> Tensor:
        offsets = self.offsets(features).reshape(-1, 9, 2, self.taps.shape[1]).transpose(2, 3)
        grid = (self.taps + offsets) / self.extent - 1
        sampled = functional.grid_sample(features, grid, align_corners=False)
        combined: Tensor = self.combine(sampled.reshape(-1, *self.shape))
        return combined
