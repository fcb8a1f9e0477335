"""Reads COCO label files and their pictures."""

import hashlib
import json
import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Boxes = NDArray[np.float32]
"""Rows of corners: left, top, right, bottom."""


@dataclass
class Picture:
    path: Path
    size: tuple[int, int]
    labels: dict[str, Boxes]
    """Boxes by class name. Regions to ignore are under `ignored`."""

    def boxes(self, name: str) -> Boxes:
        return self.labels.get(name, np.zeros((0, 4), np.float32))


def read_coco(file: Path) -> list[Picture]:
    content = json.loads(file.read_text())
    names = {category["id"]: category["name"] for category in content["categories"]}
    labels: dict[int, dict[str, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    for annotation in content["annotations"]:
        x, y, width, height = annotation["bbox"]
        name = "ignored" if annotation.get("iscrowd") else names[annotation["category_id"]]
        if width > 1 and height > 1:
            labels[annotation["image_id"]][name].append([x, y, x + width, y + height])
    return [
        Picture(
            file.parent / image["file_name"],
            (image["width"], image["height"]),
            {name: np.array(rows, np.float32) for name, rows in labels[image["id"]].items()},
        )
        for image in content["images"]
    ]


class PixelCache:
    """Decodes each picture once, to a file that runs share through the page cache."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder

    def read(self, path: Path) -> Pixels:
        key = hashlib.sha256(f"{path.resolve()}:{path.stat().st_mtime_ns}".encode()).hexdigest()
        cached = self.folder / f"{key[:24]}.npy"
        if not cached.exists():
            decoded = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
            if decoded is None:
                raise ValueError(f"{path} is not a picture")
            partial = cached.with_suffix(f".{os.getpid()}.npy")
            np.save(partial, decoded)
            partial.rename(cached)
        pixels: Pixels = np.load(cached, mmap_mode="r")
        return pixels
