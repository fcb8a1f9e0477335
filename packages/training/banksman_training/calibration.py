"""Scores verdicts, and scales them so that a score of 0.9 is right nine times in ten."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from .gear_ssd import MISSING, WORN, GearSsd

STEPS = 300
MIN_EACH = 100
"""An item is left as it is unless there are this many crops of it worn, and as many missing."""


def verdict_losses(logits: Tensor, allowed: Tensor) -> Tensor:
    """Cross-entropy against a set of right answers, so that partial knowledge still teaches."""
    return logits.logsumexp(-1) - logits.masked_fill(~allowed, -torch.inf).logsumexp(-1)


def calibrate(network: GearSsd, logits: Tensor, allowed: Tensor) -> None:
    """Fits each item's odds of worn against missing, on crops that the network has not learnt.

    The two weigh the same, so the scores hold no guess at how compliant a site is. The chance of
    `unseen` gets no offset: the sets leave hidden heads unlabelled, so it would come out too low.
    """
    worn = (allowed[..., WORN] & ~allowed[..., MISSING]).float()
    missing = (allowed[..., MISSING] & ~allowed[..., WORN]).float()
    is_enough = torch.minimum(worn.sum(0), missing.sum(0)) >= MIN_EACH
    weights = (worn / worn.sum(0).clamp(min=1) + missing / missing.sum(0).clamp(min=1)) * is_enough
    odds = logits[..., WORN] - logits[..., MISSING]
    gain = torch.ones_like(odds[0], requires_grad=True)
    shift = torch.zeros_like(odds[0], requires_grad=True)
    optimiser = torch.optim.Adam([gain, shift], 0.02)
    for _ in range(STEPS):
        optimiser.zero_grad()
        torch.autograd.backward(
            binary_cross_entropy_with_logits(odds * gain + shift, worn, weights)
        )
        optimiser.step()
    with torch.no_grad():
        network.verdict_gain.mul_(gain[:, None])
        network.verdict_bias.mul_(gain[:, None]).add_(torch.stack([shift, -shift], 1) / 2)
