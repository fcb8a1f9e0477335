"""A resumable training loop that keeps an average of the weights."""

import copy
import signal
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from .progress import report

BACKBONE_SHARE = 0.5
WEIGHT_DECAY = 0.03
WARM_UP_STEPS = 150
DECAY_SHARE = 0.8
AVERAGE_STEPS = 500
SAVE_EVERY_SECONDS = 20
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
"""On these, the step in hand is finished and saved."""


class Task(Protocol):
    @property
    def network(self) -> nn.Module: ...

    def loss(self, random: Generator) -> Tensor: ...


@dataclass
class Schedule:
    steps: int
    rate: float
    keeps_statistics: bool = False
    """Whether batch norm keeps what it has learnt, which a small set would overwrite."""

    def rate_at(self, step: int) -> float:
        rising = (step + 1) / min(WARM_UP_STEPS, self.steps / 8)
        falling = 0.01 + (self.steps - step) / (self.steps * DECAY_SHARE)
        return self.rate * min(rising, 1.0, falling)


def _optimiser(network: nn.Module) -> torch.optim.AdamW:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            share = BACKBONE_SHARE if name.startswith("backbone") else 1.0
            decay = WEIGHT_DECAY if parameter.ndim > 2 else 0.0
            groups.setdefault((share, decay), []).append(parameter)
    return torch.optim.AdamW(
        [
            {"params": parameters, "share": share, "weight_decay": decay}
            for (share, decay), parameters in groups.items()
        ],
        fused=True,
    )


def train(task: Task, schedule: Schedule, state_file: Path) -> None:
    """Goes on from `state_file` if it exists. The network is left with the averaged weights."""
    network = task.network.to(memory_format=torch.channels_last)
    network.train(not schedule.keeps_statistics)
    average = copy.deepcopy(network.state_dict())
    optimiser = _optimiser(network)
    first = 0
    if state_file.exists():
        state = torch.load(state_file, map_location=next(network.parameters()).device)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        average, first = state["average"], state["step"]
    stopping = threading.Event()
    handlers = {kind: signal.signal(kind, lambda *_: stopping.set()) for kind in STOP_SIGNALS}
    saved = time.monotonic()
    for step in range(first, schedule.steps):
        for group in optimiser.param_groups:
            group["lr"] = schedule.rate_at(step) * group["share"]
        loss = task.loss(np.random.default_rng(step))
        if not loss.isfinite():
            raise ValueError(f"Training broke down at step {step + 1}: the loss is not a number.")
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 10.0, foreach=True)
        optimiser.step()
        weight = 1 / min(AVERAGE_STEPS, 1 + step / 10)
        for name, value in network.state_dict().items():
            if value.is_floating_point():
                average[name].lerp_(value, weight)
        done = step + 1
        is_last = stopping.is_set() or done == schedule.steps
        if is_last or time.monotonic() - saved >= SAVE_EVERY_SECONDS:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            partial = state_file.with_suffix(".partial")
            torch.save({**state, "average": average, "step": done}, partial)
            partial.rename(state_file)
            saved = time.monotonic()
        report("Training", done, schedule.steps, loss.item())
        if is_last:
            break
    if stopping.is_set():
        sys.exit("Stopped.")
    for kind, handler in handlers.items():
        signal.signal(kind, handler)
    network.load_state_dict(average)
    network.eval()
