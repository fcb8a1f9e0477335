"""The public sets that the shipped models are trained on, and the share that each gives."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .coco import Picture, read_coco
from .gear_labels import GearSet, wearers_in
from .gear_ssd import ITEMS
from .model_labels import apply_labels
from .pedestrian_task import PeopleSet

MODEL_LABELS = [Path(__file__).parents[1] / f"labels/{name}.csv" for name in ("gear", "workwear")]
RENDERED_SHARE = 0.015


@dataclass
class PublicSet:
    people_file: str
    people_share: float
    gear_share: float
    has_clutter: bool = False
    shell_only: bool = False
    has_gear: bool = True


SETS = {
    "hard-hat-workers": PublicSet("train.people.json", 0.52, 0.54),
    "construction-safety": PublicSet("train.chvg.json", 0.1, 0.14, shell_only=True),
    "site-clutter": PublicSet("train.json", 0.11, 0.1, has_clutter=True, shell_only=True),
    "cctv-people": PublicSet("train.json", 0.07, 0.05, has_gear=False),
    "everyday-people": PublicSet("train.json", 0.2, 0.17, has_clutter=True, has_gear=False),
}


def _chosen(data: Path, leave_out: str | None) -> dict[Path, PublicSet]:
    if leave_out and leave_out not in SETS:
        raise ValueError(f"No set is named {leave_out}. The sets: {', '.join(SETS)}.")
    return {data / name: public for name, public in SETS.items() if name != leave_out}


def people_sets(data: Path, rendered: Path, leave_out: str | None) -> list[PeopleSet]:
    return [
        PeopleSet(read_coco(folder / public.people_file), public.people_share, public.has_clutter)
        for folder, public in _chosen(data, leave_out).items()
    ] + [PeopleSet(read_coco(rendered), RENDERED_SHARE, has_clutter=False)]


def _gear_pictures(folder: Path, public: PublicSet) -> list[Picture]:
    pictures = read_coco(folder / "train.json")
    people = {one.path: one for one in read_coco(folder / public.people_file)}
    for picture in pictures:
        other = people.get(picture.path, picture)
        if "person" not in picture.labels:
            picture.labels.update(other.labels)
        elif public.people_file != "train.json":
            # The second labelling finds people whom the first left out.
            picture.labels["ignored"] = other.boxes("person")
        if not public.has_gear:
            picture.labels.update({item: np.zeros((0, 4), np.float32) for item in ITEMS})
    return pictures


def gear_set(pictures: list[Picture], share: float, shell_only: bool = False) -> GearSet:
    return GearSet([(picture, wearers_in(picture, shell_only)) for picture in pictures], share)


def public_gear_sets(data: Path, leave_out: str | None = None) -> list[GearSet]:
    """With only what the sets' own labels say."""
    return [
        gear_set(_gear_pictures(folder, public), public.gear_share, public.shell_only)
        for folder, public in _chosen(data, leave_out).items()
    ]


def gear_sets(data: Path, rendered: Path, leave_out: str | None) -> list[GearSet]:
    sets = public_gear_sets(data, leave_out)
    for file in MODEL_LABELS:
        apply_labels(file, [wearer for source in sets for wearer in source.wearers])
    return [*sets, gear_set(read_coco(rendered), RENDERED_SHARE)]
