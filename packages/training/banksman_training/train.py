"""A resumable training loop that keeps an average of the weights."""

import copy
import time
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from numpy.random import Generator
from safetensors.torch import save_file
from torch import Tensor, nn

LEARNING_RATE = 2e-3
BACKBONE_SHARE = 0.5
WEIGHT_DECAY = 0.03
WARM_UP_STEPS = 150
DECAY_SHARE = 0.6
"""The rate is flat, then falls over this share of the run, so an early run can be lengthened."""
AVERAGE_STEPS = 500
SAVE_EVERY_STEPS = 100


class Task(Protocol):
    @property
    def network(self) -> nn.Module: ...

    def loss(self, random: Generator) -> Tensor: ...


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


def learning_rate(step: int, steps: int) -> float:
    falling = 0.01 + (steps - step) / (steps * DECAY_SHARE)
    return LEARNING_RATE * min((step + 1) / WARM_UP_STEPS, 1.0, falling)


def train(task: Task, steps: int, state_file: Path, checkpoint: Path) -> None:
    """Trains up to `steps`, going on from `state_file` if it exists."""
    network = task.network.to(memory_format=torch.channels_last).train()
    average = copy.deepcopy(network.state_dict())
    optimiser = _optimiser(network)
    first = 0
    if state_file.exists():
        state = torch.load(state_file)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        average, first = state["average"], state["step"]
    losses, started = [], time.monotonic()
    for step in range(first, steps):
        for group in optimiser.param_groups:
            group["lr"] = learning_rate(step, steps) * group["share"]
        loss = task.loss(np.random.default_rng(step))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 10.0, foreach=True)
        optimiser.step()
        weight = 1 / min(AVERAGE_STEPS, 1 + step / 10)
        for name, value in network.state_dict().items():
            if value.is_floating_point():
                average[name].lerp_(value, weight)
        losses.append(loss.item())
        done = step + 1
        if done % SAVE_EVERY_STEPS == 0 or done == steps:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            partial = state_file.with_suffix(".partial")
            torch.save({**state, "average": average, "step": done}, partial)
            partial.rename(state_file)
            save_file({name: _half(value) for name, value in average.items()}, checkpoint)
            pace = (time.monotonic() - started) / len(losses)
            print(f"step {done}/{steps}  loss {np.mean(losses):.3f}  {pace:.2f} s/step", flush=True)
            losses, started = [], time.monotonic()


def _half(value: Tensor) -> Tensor:
    return (value.half() if value.is_floating_point() else value).contiguous()
