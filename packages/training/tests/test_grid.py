import pytest
import torch

from banksman_training.grid_head import POINTS, GridHead, decode, encode

SIDE = 56
PROPOSAL = torch.tensor([100.0, 50, 180, 210])


def test_each_point_is_a_cross_of_five_pixels_in_its_own_heatmap():
    heatmaps = encode(PROPOSAL + 0.5, PROPOSAL, SIDE)
    assert heatmaps.sum((1, 2)).tolist() == [5] * 9
    for heatmap, (column, row) in zip(heatmaps, POINTS, strict=True):
        assert heatmap.nonzero().float().mean(0).tolist() == [14 * (row + 1), 14 * (column + 1)]


@pytest.mark.parametrize("side", [24, SIDE])
def test_a_box_comes_back_within_half_a_cell_even_from_outside_its_proposal(side):
    start, sizes = torch.rand(500, 2) * 200, 8 + torch.rand(500, 2) * 150
    proposals = torch.cat([start, start + sizes], 1)
    shifts = (torch.rand(500, 4) - 0.5) * 0.8
    boxes = proposals + shifts * sizes.repeat(1, 2)
    assert ((shifts[:, :2] < -0.2) & (shifts[:, 2:] > 0.2)).any(0).all()
    cell = 2 * sizes.repeat(1, 2) / side
    errors = (decode(encode(boxes, proposals, side), proposals) - boxes).abs()
    assert (errors <= cell / 2 + 1e-3).all()


def test_a_point_beyond_its_heatmap_is_left_out_and_the_others_give_the_edge():
    box = torch.tensor([90.0, 60, 170, 400])
    heatmaps = encode(box, PROPOSAL, SIDE)
    assert heatmaps.sum((1, 2)).tolist() == [5] * 6 + [0] * 3
    assert decode(heatmaps, PROPOSAL)[:3].tolist() == pytest.approx([90, 60, 170], abs=3)


def test_an_edge_follows_its_surest_points():
    heatmaps = encode(PROPOSAL, PROPOSAL, SIDE)
    left = decode(heatmaps, PROPOSAL)[0].item()
    heatmaps[0] = 0.5 * heatmaps[0].roll(7, 1)
    assert decode(heatmaps, PROPOSAL)[0].item() == pytest.approx(left + 20 * 0.5 / 2.5, abs=1e-3)


def test_fusion_reaches_the_points_within_two_steps():
    head = GridHead(3, light=True, fused=True).eval()
    head.body = head.enlarge = torch.nn.Identity()
    for name, parameter in head.named_parameters():
        torch.nn.init.constant_(parameter, 0.1 if name.endswith("weight") else 0)
    first_point_only = torch.zeros(1, 9, 4, 6, 6)
    first_point_only[:, 0] = 1
    reached = head(first_point_only.flatten(1, 2)).reshape(9, -1).sum(1) > 0
    assert reached.tolist() == [column + row <= 2 for column, row in POINTS]
