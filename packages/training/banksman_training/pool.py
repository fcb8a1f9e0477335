"""Chooses whom to train on next."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from .gear_labels import Wearer

EASY_WEIGHT = 0.3
"""A crop is drawn in proportion to this plus its last loss, capped at 1 against wrong labels."""


class Pool:
    """Draws people by their set's share, their rarity, and how hard they were last time."""

    def __init__(
        self, groups: list[tuple[float, list[Wearer]]], weigh: Callable[[Wearer], float]
    ) -> None:
        self.wearers = [wearer for _, wearers in groups for wearer in wearers]
        weights = [(share, np.array([weigh(one) for one in group])) for share, group in groups]
        self.weights = np.concatenate([share * each / (each.sum() or 1) for share, each in weights])
        self.hardness = np.full(len(self.wearers), EASY_WEIGHT)

    def draw(self, random: Generator, count: int) -> list[int]:
        chances = self.weights * (EASY_WEIGHT + self.hardness)
        if not chances.any():
            return []
        return [int(at) for at in random.choice(len(chances), count, p=chances / chances.sum())]

    def note(self, at: int, loss: float) -> None:
        self.hardness[at] = (self.hardness[at] + min(1, loss)) / 2
