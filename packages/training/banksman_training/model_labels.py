"""Labels that a model made for people whom the public sets leave unlabelled.

One CSV row is one item on one person. Its state is `worn`, `missing`, or `unclear`, which takes
the item out of training.
"""

import csv
from pathlib import Path

import numpy as np

from .gear_labels import ItemLabel, Wearer
from .gear_ssd import MISSING, WORN

COLUMNS = ("person", "item", "state", "left", "top", "right", "bottom")
STATES = {"worn": WORN, "missing": MISSING}


def apply_labels(file: Path, wearers: list[Wearer]) -> None:
    by_key = {wearer.key: wearer for wearer in wearers}
    with file.open(newline="") as lines:
        for row in csv.DictReader(lines):
            label = ItemLabel()
            if row["state"] != "unclear":
                box = np.array([row[side] for side in COLUMNS[3:]], np.float32)
                label = ItemLabel(frozenset({STATES[row["state"]]}), box)
            by_key[row["person"]].items[row["item"]] = label
