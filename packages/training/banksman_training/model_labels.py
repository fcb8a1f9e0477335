"""Labels that a model made for people whom the public sets leave unlabelled.

One CSV row is one item on one person. Its state is `worn`, `missing`, `unseen`, or `unclear`, which
takes the item out of training. Its box may be left empty. A `cloth` column, where there is one,
names the colour or pattern of work clothes.
"""

import csv
from pathlib import Path

import numpy as np

from .gear_labels import ItemLabel, Wearer
from .gear_ssd import MISSING, UNSEEN, WORN

COLUMNS = ("person", "item", "state", "left", "top", "right", "bottom")
STATES = {
    "worn": {WORN},
    "missing": {MISSING},
    "unseen": {UNSEEN},
    "unclear": {WORN, MISSING, UNSEEN},
}


def apply_labels(file: Path, wearers: list[Wearer]) -> None:
    by_key = {wearer.key: wearer for wearer in wearers}
    with file.open(newline="") as lines:
        for row in csv.DictReader(lines):
            if wearer := by_key.get(row["person"]):
                corners = [row[side] for side in COLUMNS[3:]]
                box = np.array(corners, np.float32) if all(corners) else None
                wearer.items[row["item"]] = ItemLabel(frozenset(STATES[row["state"]]), box)
                wearer.cloth = row.get("cloth") or wearer.cloth
