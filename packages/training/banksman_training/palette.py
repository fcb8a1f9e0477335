"""A garment's colours. They keep apart shades that a learnt embedding takes for one cloth."""

import torch
from torch import Tensor
from torch.nn import functional

from .regions import align

REGION = (0.1, 0.15, 0.9, 1.4)
"""Its corners, in shares of the garment's box. It takes in the thighs, which no vest hides."""
SAMPLES = 16
BLACK_LEVEL = 20
AXES = ((1, -1, 0), (0, -1, 1), (0.117, 0.117, 0.117))
"""In logarithms of RGB: redness, blueness, and brightness, which counts less for the shadows."""
BINS = ((-0.5, 1.2, 6), (-0.7, 0.8, 6), (1.225, 1.89, 3))
SPREAD = 0.17


def palettes(crops: Tensor, garments: Tensor) -> Tensor:
    """A soft histogram around each crop's garment box, as a unit vector."""
    start, end = garments[:, :2], garments[:, 2:]
    regions = start.repeat(1, 2) + (end - start).repeat(1, 2) * garments.new_tensor(REGION)
    size = (int(crops.shape[2]), int(crops.shape[3]))
    pixels = (
        align(crops, regions[:, None], SAMPLES, size).reshape(-1, 3, SAMPLES**2).transpose(1, 2)
    )
    colours = (pixels + BLACK_LEVEL).log() @ crops.new_tensor(AXES).T
    red, blue, bright = (
        (-(((colours[..., axis, None] - torch.linspace(*bins)) / SPREAD) ** 2) / 2).softmax(-1)
        for axis, bins in enumerate(BINS)
    )
    hues = (red[..., :, None] * blue[..., None, :]).flatten(2)
    return functional.normalize((hues.transpose(1, 2) @ bright).flatten(1).sqrt())
