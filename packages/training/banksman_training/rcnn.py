"""What the two workwear networks have in common: proposals in one person's crop, and their classes.

A crop has one garment and at most one armband, so each keeps its best few proposals, and nothing
needs suppressing.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .design import Design
from .detector import Detector
from .multibox import Multibox, Predictions
from .palette import palettes

CLOTHES = ("workwear", "armband")
GARMENT, ARMBAND = range(2)
"""The two things that are proposed, in the order of `CLOTHES`."""
WORKWEAR_CLASS, WRONG_CLASS, ARMBAND_CLASS, BACKGROUND = range(4)
EMBEDDING_WIDTH = 64
PALETTE_SHARE = 0.35
MIMICKED_WIDTH = 128
EDGE_CROP = (160, 128)
PAPER_CROP = (384, 288)


class Findings(NamedTuple):
    """The regions of a crop run thing by thing, and each thing's from its best proposal down."""

    proposals: Predictions
    maps: list[Tensor]
    regions: Tensor  # crops x things x regions x 4
    features: Tensor  # crops x things x regions x width
    logits: Tensor  # crops x things x regions x classes


class Rcnn(Detector, ABC):
    items = CLOTHES
    backbone: nn.Module
    multibox: Multibox
    """The region proposal network."""

    def __init__(self, design: Design, width: int) -> None:
        """`width` is that of a region's features."""
        super().__init__(design)
        self.crop_size = PAPER_CROP if design.is_paper else EDGE_CROP
        self.kept = 8 if design.is_paper else 2
        self.classifier = nn.Linear(width, BACKGROUND + 1)
        self.embedder = nn.Linear(width, EMBEDDING_WIDTH)
        self.mimic = nn.Linear(width, MIMICKED_WIDTH)
        """Guesses the mentor's description of a garment. Only training uses it."""

    @staticmethod
    def crop_regions(people: Tensor) -> Tensor:
        """Each person down to about the knees, so that the trousers show, with room for an arm."""
        left, top, right, bottom = people.unbind(-1)
        width, height = right - left, bottom - top
        upper = torch.minimum(torch.maximum(2 * width, 0.72 * height), height)
        margin = 0.06 * width + 0.02 * upper
        return torch.stack([left - margin, top, right + margin, top + upper], -1)

    @abstractmethod
    def maps(self, features: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        """The maps to propose from, and the maps to pool from."""

    @abstractmethod
    def describe(self, maps: list[Tensor], regions: Tensor) -> Tensor:
        """Crops x regions x width."""

    @abstractmethod
    def refine(self, maps: list[Tensor], regions: Tensor, features: Tensor) -> Tensor:
        """A better box for each region."""

    @abstractmethod
    def box_losses(
        self, maps: list[Tensor], regions: Tensor, features: Tensor, truths: Tensor
    ) -> Tensor:
        """Crops x regions."""

    def forward(self, crops: Tensor, given: Tensor | None = None) -> Findings:
        """Training gives one more region of each thing, crops x things x 4, to follow the rest."""
        proposing, maps = self.maps(self.backbone(crops))
        proposals = self.multibox(proposing)
        best = proposals.logits.transpose(1, 2).topk(self.kept, 2).indices.flatten(1)
        chosen = proposals.boxes.detach().gather(1, best[..., None].expand(-1, -1, 4))
        regions = chosen.reshape(-1, len(CLOTHES), self.kept, 4)
        if given is not None:
            regions = torch.cat([regions, given[:, :, None]], 2)
        features = self.describe(maps, regions.flatten(1, 2))
        features = features.reshape(-1, len(CLOTHES), regions.shape[2], features.shape[-1])
        return Findings(proposals, maps, regions, features, self.classifier(features))

    def verdicts(self, findings: Findings) -> Tensor:
        """Chances: crops x things x (worn, missing, unseen).

        An armband is missing only as surely as the garment that would bear it is seen.
        """
        chances = findings.logits[:, :, : self.kept].softmax(-1)
        garment = chances[:, GARMENT].mean(1)
        worn, missing = garment[:, WORKWEAR_CLASS], garment[:, WRONG_CLASS]
        banded = chances[:, ARMBAND, :, ARMBAND_CLASS].mean(1)
        seen = torch.stack([worn, missing, banded, (1 - banded) * (worn + missing)], 1)
        seen = seen.reshape(-1, len(CLOTHES), 2)
        return torch.cat([seen, 1 - seen.sum(-1, keepdim=True)], -1)

    def embeddings(self, findings: Findings) -> Tensor:
        """Each crop's garment as a unit vector."""
        garment = findings.features[:, GARMENT, : self.kept].mean(1)
        return functional.normalize(self.embedder(garment))

    def looks(self, crops: Tensor, findings: Findings) -> Tensor:
        """What a uniform is taught on: the embedding and the colours, in one unit vector."""
        learnt = self.embeddings(findings) * (1 - PALETTE_SHARE) ** 0.5
        colours = palettes(crops, findings.regions[:, GARMENT, 0]) * PALETTE_SHARE**0.5
        return torch.cat([learnt, colours], 1)

    def boxes(self, findings: Findings) -> Tensor:
        """Crops x things x 4."""
        return self.refine(findings.maps, findings.regions[:, :, 0], findings.features[:, :, 0])
