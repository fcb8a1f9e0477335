"""What all the networks have in common."""

import numpy as np
import torch
from torch import Tensor, nn

from .coco import Pixels
from .design import Design
from .loss import Target, aligned_loss
from .multibox import Predictions
from .multibox_loss import multibox_loss


class Detector(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design = design

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def batch(self, pictures: list[Pixels]) -> Tensor:
        return torch.from_numpy(np.stack(pictures)).to(self.device).permute(0, 3, 1, 2).float()

    def detection_loss(self, predictions: Predictions, targets: list[Target]) -> Tensor:
        loss = multibox_loss if self.design.is_paper else aligned_loss
        return loss(predictions, [target.to(self.device) for target in targets])
