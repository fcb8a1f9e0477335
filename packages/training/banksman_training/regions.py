"""Pools a map's features within boxes. Boxes are corners, pictures x regions x 4, in pixels.

Both kinds are built from bilinear sampling, which every ONNX Runtime provider has.
"""

import torch
from torch import Tensor
from torch.nn import functional


def _bin_centres(boxes: Tensor, side: int, size: tuple[int, int]) -> Tensor:
    """Pictures x regions x rows x columns x 2, from -1 to 1 across a picture of this size."""
    steps = (torch.arange(side, device=boxes.device) + 0.5) / side
    shares = torch.stack(torch.meshgrid(steps, steps, indexing="xy"), -1)
    start, end = boxes[:, :, None, None, :2], boxes[:, :, None, None, 2:]
    return (start + shares * (end - start)) * (2 / boxes.new_tensor(size[::-1])) - 1


def _sample(features: Tensor, grid: Tensor) -> Tensor:
    return functional.grid_sample(features, grid, padding_mode="border", align_corners=False)


def align(features: Tensor, boxes: Tensor, side: int, size: tuple[int, int]) -> Tensor:
    """RoIAlign, with one sample a bin: pictures x regions x channels x side x side."""
    sampled = _sample(features, _bin_centres(boxes, side, size).flatten(1, 2))
    return sampled.reshape(-1, features.shape[1], boxes.shape[1], side, side).transpose(1, 2)


def align_by_position(
    features: Tensor, boxes: Tensor, parts: int, side: int, size: tuple[int, int]
) -> Tensor:
    """Position-sensitive RoIAlign: each of a box's parts x parts is read from its own channels.

    `side` is a multiple of `parts`. The channels run part by part.
    """
    regions, fine, depth = boxes.shape[1], side // parts, features.shape[1] // parts**2
    centres = _bin_centres(boxes, side, size).reshape(-1, regions, parts, fine, parts, fine, 2)
    grid = centres.permute(0, 2, 4, 1, 3, 5, 6).reshape(-1, regions, fine * fine, 2)
    sampled = _sample(features.reshape(-1, depth, *features.shape[2:]), grid)
    by_part = sampled.reshape(-1, parts, parts, depth, regions, fine, fine)
    return by_part.permute(0, 4, 3, 1, 5, 2, 6).reshape(-1, regions, depth, side, side)
