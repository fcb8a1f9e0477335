"""Grid R-CNN's head: a box as nine points, each the peak of a heatmap.

The points run row by row: corners, edge midpoints and centre. A heatmap covers twice its proposal's
width and height, so that a point can lie outside the proposal.
"""

import torch
from torch import Tensor, nn

from .layers import activated

POINTS = [(column, row) for row in range(3) for column in range(3)]
LINKS = [
    (source, target)
    for target, (column, row) in enumerate(POINTS)
    for source, (other_column, other_row) in enumerate(POINTS)
    if abs(column - other_column) + abs(row - other_row) == 1
]
PRIOR_LOGIT = -4.6


def encode(boxes: Tensor, proposals: Tensor, side: int) -> Tensor:
    """Heatmaps, ... x 9 x side x side, with a five-pixel cross at each point that they cover."""
    shares = boxes.new_tensor(POINTS) / 2
    points = boxes[..., None, :2] + shares * (boxes[..., None, 2:] - boxes[..., None, :2])
    start, end = proposals[..., None, :2], proposals[..., None, 2:]
    cells = (((points - start) / (end - start) + 0.5) / 2 * side).floor()
    away = (torch.arange(side, device=boxes.device) - cells[..., None]).abs()
    return (away[..., 0, None, :] + away[..., 1, :, None] <= 1).float()


def decode(heatmaps: Tensor, proposals: Tensor) -> Tensor:
    """Corners. Each edge is the mean of its three points, weighted by their peaks' chances."""
    side = heatmaps.shape[-1]
    centres = (torch.arange(side, device=heatmaps.device) + 0.5) / side
    peaks = heatmaps.amax((-2, -1))
    # A flat top, such as the cross itself, has its peak in its middle.
    is_top = (heatmaps >= peaks[..., None, None]).float()
    shares = torch.stack([is_top.sum(-2) @ centres, is_top.sum(-1) @ centres], -1)
    shares = shares / is_top.sum((-2, -1))[..., None]
    start, end = proposals[..., None, :2], proposals[..., None, 2:]
    points = start + (2 * shares - 0.5) * (end - start)
    weights = peaks[..., None] + 1e-9
    edges = []
    for line in (0, 2):
        on_edge = weights * (heatmaps.new_tensor(POINTS) == line)
        edges.append((points * on_edge).sum(-2) / on_edge.sum(-2))
    return torch.cat(edges, -1)


class Neighbours(nn.Module):
    """What each point's neighbours tell it: their maps, each through three convolutions."""

    sources: Tensor
    targets: Tensor

    def __init__(self, depth: int, light: bool) -> None:
        """The light kind keeps each channel to itself."""
        super().__init__()
        self.depth, width = depth, depth * len(LINKS)
        groups = width if light else len(LINKS)
        first, second, third = (
            nn.Conv2d(width, width, 5, padding=2, groups=groups) for _ in range(3)
        )
        self.transfer = nn.Sequential(first, nn.ReLU(), second, nn.ReLU(), third)
        ends = torch.eye(len(POINTS))[torch.tensor(LINKS)]
        spread = [torch.kron(ends[:, end].contiguous(), torch.eye(depth)) for end in (0, 1)]
        self.register_buffer("sources", spread[0][..., None, None], persistent=False)
        self.register_buffer("targets", spread[1].T[..., None, None].clone(), persistent=False)

    def forward(self, maps: Tensor) -> Tensor:
        return torch.conv2d(self.transfer(torch.conv2d(maps, self.sources)), self.targets)


class GridHead(nn.Module):
    """Takes a region's pooled features, and gives the logits of heatmaps four times their side."""

    def __init__(self, inputs: int, light: bool, fused: bool) -> None:
        super().__init__()
        depth, layers = (4, 3) if light else (64, 8)
        width, points = depth * len(POINTS), len(POINTS)
        self.body = nn.Sequential(
            *(
                activated(nn.Conv2d(one, width, 3, padding=2, dilation=2, bias=False), width)
                for one in (inputs, *[width] * (layers - 1))
            )
        )
        self.orders = nn.ModuleList(Neighbours(depth, light) for _ in range(2 if fused else 0))
        last = nn.ConvTranspose2d(width, points, 4, 2, 1, groups=1 if light else points)
        assert last.bias is not None
        nn.init.constant_(last.bias, PRIOR_LOGIT)
        first = nn.ConvTranspose2d(width, width, 2 if light else 4, 2, int(not light), bias=False)
        self.enlarge = nn.Sequential(activated(first, width), last)

    def forward(self, pooled: Tensor) -> Tensor:
        maps = fused = self.body(pooled)
        # The second order passes on what the first brought, and so reaches two steps.
        for neighbours in self.orders:
            fused = maps + neighbours(fused)
        logits: Tensor = self.enlarge(fused)
        return logits
