"""Makes web photos look like a site camera's frames."""

from typing import cast

import cv2
import numpy as np
from numpy.random import Generator

from .coco import Boxes, Pixels


def cut(pixels: Pixels, region: Boxes, width: int, height: int) -> Pixels:
    """Resamples a region to the given size. What lies outside the picture is black."""
    left, top, right, bottom = (float(value) for value in region)
    x, y = max(0, int(left)), max(0, int(top))
    source = pixels[y : max(y, int(bottom) + 2), x : max(x, int(right) + 2)]
    if source.size == 0:
        return np.zeros((height, width, 3), np.uint8)
    zoom_x, zoom_y = width / (right - left), height / (bottom - top)
    # Bilinear sampling aliases when it shrinks by much more than half.
    halvings = 0
    while min(zoom_x, zoom_y) * 2**halvings < 0.55 and min(source.shape[:2]) > 4:
        even = source[: source.shape[0] // 2 * 2, : source.shape[1] // 2 * 2]
        source = cast(Pixels, cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        halvings += 1
    step_x, step_y = zoom_x * 2**halvings, zoom_y * 2**halvings
    matrix = np.array(
        [
            [step_x, 0, (x - left) * zoom_x + (step_x - 1) / 2],
            [0, step_y, (y - top) * zoom_y + (step_y - 1) / 2],
        ]
    )
    return cast(Pixels, cv2.warpAffine(source, matrix, (width, height)))


def into(boxes: Boxes, region: Boxes, width: int, height: int) -> tuple[Boxes, Boxes]:
    """Moves boxes into a cut region's pixels. Returns them clipped, and the share left of each."""
    zoom = np.tile(np.array([width, height]) / (region[2:] - region[:2]), 2)
    moved = (boxes - np.tile(region[:2], 2)) * zoom
    clipped = moved.clip(0, [width, height, width, height])
    return clipped.astype(np.float32), (area(clipped) / area(moved)).astype(np.float32)


def area(boxes: Boxes) -> Boxes:
    sizes: Boxes = (boxes[..., 2:] - boxes[..., :2]).clip(0).prod(-1)
    return sizes


def mirrored(boxes: Boxes, width: int) -> Boxes:
    return (boxes[:, [2, 1, 0, 3]] * [-1, 1, -1, 1] + [width, 0, width, 0]).astype(np.float32)


def shared_areas(rows: Boxes, columns: Boxes) -> Boxes:
    start = np.maximum(rows[:, None, :2], columns[:, :2])
    end = np.minimum(rows[:, None, 2:], columns[:, 2:])
    return area(np.concatenate([start, end], -1))


def overlaps(rows: Boxes, columns: Boxes) -> Boxes:
    shared = shared_areas(rows, columns)
    return (shared / (area(rows)[:, None] + area(columns) - shared)).astype(np.float32)


def recolour(pixels: Pixels, random: Generator, grey: bool) -> Pixels:
    """Varies exposure, contrast, saturation and white balance, and leaves hues recognisable."""
    saturation = 0.0 if grey else random.uniform(0.55, 1.35)
    mix = saturation * np.eye(3) + (1 - saturation) * np.array([[0.299, 0.587, 0.114]])
    balance = random.uniform(0.92, 1.08, (3, 1)) if saturation else 1.0
    gain = np.exp(random.uniform(-0.45, 0.25))
    offset = np.full((3, 1), random.uniform(-20, 25))
    return cast(Pixels, cv2.transform(pixels, np.hstack([mix * balance * gain, offset])))


def degrade(pixels: Pixels, random: Generator, resolution: float) -> Pixels:
    """Passes a picture through a camera with the given share of its resolution."""
    height, width = pixels.shape[:2]
    result: cv2.typing.MatLike = pixels
    if resolution < 1:
        size = (round(width * resolution), round(height * resolution))
        result = cv2.resize(result, size, interpolation=cv2.INTER_AREA)
    if random.random() < 0.15:
        result = cv2.GaussianBlur(result, (5, 5), random.uniform(0.4, 1.0))
    if random.random() < 0.35:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(12, 85))]
        decoded = cv2.imdecode(cv2.imencode(".jpg", result, quality)[1], cv2.IMREAD_COLOR)
        assert decoded is not None
        result = decoded
    return cast(Pixels, cv2.resize(result, (width, height)))
