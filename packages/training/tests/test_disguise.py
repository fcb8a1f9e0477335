import numpy as np
import pytest

from banksman_training.disguise import bright_shirt, loose_helmet, soft_hat

DONOR = np.full((40, 40, 3), 250, np.uint8), np.array([5, 5, 35, 35], np.float32)


@pytest.mark.parametrize(
    "paint",
    [bright_shirt, soft_hat, lambda pixels, box, random: loose_helmet(pixels, box, DONOR, random)],
)
def test_paint_shows_near_its_box_and_survives_the_edge(paint):
    for seed in range(30):
        random = np.random.default_rng(seed)
        pixels = np.full((300, 300, 3), 60, np.uint8)
        paint(pixels, np.array([130, 100, 160, 135], np.float32), random)
        rows, columns = np.nonzero((pixels != 60).any(-1))
        assert len(rows) > 100
        assert rows.min() > 50 and rows.max() < 220 and columns.min() > 70 and columns.max() < 220
        corner = random.uniform(-20, 295, 2).astype(np.float32)
        paint(pixels, np.concatenate([corner, corner + 30]), random)
