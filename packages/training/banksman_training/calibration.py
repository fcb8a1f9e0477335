"""Scores verdicts, and scales them so that a score of 0.9 is right nine times in ten."""

import torch
from torch import Tensor

from .gear_ssd import MISSING, WORN, GearSsd

STEPS = 300
MIN_EACH = 100
"""An item is left as it is unless there are this many crops of it worn, and as many missing."""


def verdict_losses(logits: Tensor, allowed: Tensor) -> Tensor:
    """Cross-entropy against a set of right answers, so that partial knowledge still teaches."""
    return logits.logsumexp(-1) - logits.masked_fill(~allowed, -torch.inf).logsumexp(-1)


def calibrate(network: GearSsd, logits: Tensor, allowed: Tensor) -> None:
    """Fits a temperature and offsets for each item, on crops that the network has not learnt.

    Worn and missing weigh the same, so the scores hold no guess at how compliant a site is.
    """
    worn = (allowed[..., WORN] & ~allowed[..., MISSING]).float()
    missing = (allowed[..., MISSING] & ~allowed[..., WORN]).float()
    is_enough = torch.minimum(worn.sum(0), missing.sum(0)) >= MIN_EACH
    half = (worn + missing).sum(0) / 2
    balanced = half * (worn / worn.sum(0).clamp(min=1) + missing / missing.sum(0).clamp(min=1))
    weights = (balanced + 1 - worn - missing) * is_enough
    gain = torch.ones_like(network.verdict_gain, requires_grad=True)
    shift = torch.zeros_like(network.verdict_bias, requires_grad=True)
    optimiser = torch.optim.Adam([gain, shift], 0.02)
    for _ in range(STEPS):
        scaled = torch.cat([logits[..., :2] * gain + shift, logits[..., 2:]], -1)
        optimiser.zero_grad()
        torch.autograd.backward((verdict_losses(scaled, allowed) * weights).mean())
        optimiser.step()
    with torch.no_grad():
        network.verdict_gain.mul_(gain)
        network.verdict_bias.mul_(gain).add_(shift)
