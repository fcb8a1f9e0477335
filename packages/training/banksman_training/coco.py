"""Reads COCO label files and their pictures."""

import hashlib
import json
import os
import shutil
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Boxes = NDArray[np.float32]
"""Rows of corners: left, top, right, bottom."""

MAX_CACHE_BYTES = 8_000_000_000


@dataclass
class Picture:
    path: Path
    size: tuple[int, int]
    labels: dict[str, Boxes]
    """Boxes for each class that its set labels. Regions to ignore are under `ignored`."""

    @property
    def name(self) -> str:
        """Its set's folder and its own name."""
        return f"{self.path.parent.parent.name}/{self.path.stem}"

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
            {
                name: np.array(labels[image["id"]][name], np.float32).reshape(-1, 4)
                for name in {*names.values(), *labels[image["id"]]}
            },
        )
        for image in content["images"]
    ]


class PixelCache:
    """Decodes each picture once, to a file that runs share, for as long as there is room."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        used = sum(file.stat().st_size for file in folder.iterdir())
        self.room = min(MAX_CACHE_BYTES - used, shutil.disk_usage(folder).free // 2)

    def read(self, path: Path) -> Pixels:
        key = hashlib.sha256(f"{path.resolve()}:{path.stat().st_mtime_ns}".encode()).hexdigest()
        cached = self.folder / f"{key[:24]}.npy"
        if not cached.exists():
            decoded = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
            if decoded is None:
                raise ValueError(f"{path} is not a picture")
            self.room -= decoded.nbytes
            if self.room < 0:
                return cast(Pixels, decoded)
            partial = cached.with_suffix(f".{os.getpid()}.npy")
            np.save(partial, decoded)
            partial.rename(cached)
        pixels: Pixels = np.load(cached, mmap_mode="r")
        return pixels
