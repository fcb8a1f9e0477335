"""Building blocks of the two SSDs."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional


def pointwise(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)
    )


def separable(inputs: int, outputs: int, kernel: int = 5, stride: int = 1) -> nn.Sequential:
    depthwise = nn.Conv2d(inputs, inputs, kernel, stride, kernel // 2, groups=inputs, bias=False)
    return nn.Sequential(depthwise, *pointwise(inputs, outputs))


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

    def __init__(self, shallow_channels: int, width: int) -> None:
        super().__init__()
        self.reduce = pointwise(shallow_channels, width)
        self.blend = nn.Sequential(*pointwise(2 * width, width), *separable(width, width))

    def forward(self, shallow: Tensor, deep: Tensor) -> Tensor:
        doubled = functional.interpolate(deep, scale_factor=2.0, mode="bilinear")
        fused: Tensor = self.blend(torch.cat([self.reduce(shallow), doubled], 1))
        return fused


class DeformableConvolution(nn.Module):
    """A 3x3 convolution whose taps move by offsets that a side convolution predicts.

    Built from bilinear sampling, which every ONNX Runtime provider has, for maps of one size.
    """

    taps: Tensor
    extent: Tensor

    def __init__(self, channels: int, height: int, width: int) -> None:
        super().__init__()
        self.offsets = nn.Conv2d(channels, 18, 3, padding=1)
        for parameter in self.offsets.parameters():
            nn.init.zeros_(parameter)
        self.combine = nn.Conv2d(9 * channels, channels, 1)
        step = torch.arange(-1.0, 2.0)
        down, right, row, column = torch.meshgrid(
            step, step, torch.arange(height) + 0.5, torch.arange(width) + 0.5, indexing="ij"
        )
        taps = torch.stack([column + right, row + down], -1).view(9, height * width, 2)
        self.register_buffer("taps", taps, persistent=False)
        self.register_buffer("extent", torch.tensor([width, height]) / 2, persistent=False)
        self.shape = (9 * channels, height, width)

    def forward(self, features: Tensor) -> Tensor:
        offsets = self.offsets(features).reshape(-1, 9, 2, self.taps.shape[1]).transpose(2, 3)
        grid = (self.taps + offsets) / self.extent - 1
        sampled = functional.grid_sample(features, grid, align_corners=False)
        combined: Tensor = self.combine(sampled.reshape(-1, *self.shape))
        return combined
