import numpy as np
import pytest
import torch
from torchvision.ops import SqueezeExcitation, ps_roi_align, roi_align

from banksman_training.armbands import paint_armband
from banksman_training.checkpoint import NETWORKS
from banksman_training.design import Design
from banksman_training.faster_rcnn import Pyramid
from banksman_training.grid_head import Neighbours
from banksman_training.palette import palettes
from banksman_training.regions import align, align_by_position

SIZE = (128, 96)
BOXES = torch.tensor([[[10.0, 20, 70, 100], [40, 8, 52, 30]], [[5, 5, 90, 120], [30, 60, 80, 90]]])


def test_align_agrees_with_torchvision():
    features = torch.randn(2, 5, 16, 12)
    expected = roi_align(features, list(BOXES), 4, 1 / 8, 1, aligned=True)
    torch.testing.assert_close(align(features, BOXES, 4, SIZE).flatten(0, 1), expected)


def test_position_sensitive_align_agrees_with_torchvision():
    features = torch.randn(2, 9, 5, 16, 12)
    expected = ps_roi_align(features.transpose(1, 2).flatten(1, 2), list(BOXES), 3, 1 / 8, 2)
    pooled = align_by_position(features.flatten(1, 2), BOXES, 3, 6, SIZE).flatten(0, 1)
    torch.testing.assert_close(torch.nn.functional.avg_pool2d(pooled, 2), expected)


@pytest.mark.parametrize("two_way", [False, True])
def test_only_the_two_way_pyramid_carries_detail_to_its_coarsest_map(two_way):
    features = [torch.randn(1, 4, side, side, requires_grad=True) for side in (8, 4, 2)]
    Pyramid((4, 4, 4), 8, light=True, two_way=two_way).eval()(features)[-1].sum().backward()
    assert (features[0].grad is not None) == two_way


@pytest.mark.parametrize(
    ("model", "idea", "layer"),
    [("faster-rcnn", "se", SqueezeExcitation), ("grid-rcnn", "point-fusion", Neighbours)],
)
def test_a_switch_takes_its_layer_out(model, idea, layer):
    for without in ((), (idea,)):
        network = NETWORKS[model](Design(model, "edge", without)).eval()
        assert network.boxes(network(torch.zeros(1, 3, *SIZE))).shape == (1, 2, 4)
        assert any(isinstance(one, layer) for one in network.modules()) == (not without)


def test_a_palette_tells_two_blues_apart_more_than_sun_from_shade():
    cloths = torch.tensor([[40.0, 80, 180], [30, 60, 135], [40, 130, 170]])
    crops = torch.rand(3, 3, *SIZE) * 255
    crops[:, :, 20:, 10:70] = cloths[..., None, None]
    sunlit, shaded, teal = palettes(crops, BOXES[0, :1].expand(3, 4))
    assert sunlit @ shaded > 0.9 and sunlit @ teal < 0.5


def test_an_armband_is_painted_on_a_sleeve_and_only_there():
    chest = np.array([40, 30, 100, 130], np.float32)
    for seed in range(20):
        pixels = np.full((160, 140, 3), 200, np.uint8)
        pixels[30:130, 34:106] = (30, 60, 150)
        left, top, right, bottom = paint_armband(pixels, chest, np.random.default_rng(seed))
        assert min(abs(left - 34), abs(right - 106)) < 3
        rows, columns = np.nonzero(pixels[..., 0] > pixels[..., 2])
        assert left < columns.mean() < right and top < rows.mean() < bottom


def test_no_armband_is_painted_on_red_cloth_or_where_no_arm_shows():
    chest, random = np.array([40, 30, 100, 130], np.float32), np.random.default_rng(0)
    pixels = np.full((160, 140, 3), 200, np.uint8)
    assert paint_armband(pixels, chest, random) is None
    pixels[30:130, 34:106] = (200, 35, 35)
    assert paint_armband(pixels, chest, random) is None
