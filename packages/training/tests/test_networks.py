import pytest
import torch
from torchvision.ops import deform_conv2d

from banksman_training.design import IDEAS, Design
from banksman_training.gear_ssd import GearSsd
from banksman_training.layers import ChannelAttention, DeformableConvolution, Fusion
from banksman_training.pedestrian_ssd import PedestrianSsd


@pytest.mark.parametrize(("channels", "kernel"), [(64, 3), (512, 5), (1024, 5)])
def test_attention_kernel_is_the_nearest_odd_number(channels, kernel):
    assert ChannelAttention(channels).mix.kernel_size == (kernel,)


@pytest.mark.parametrize("padding", [0, 1])
def test_deformable_convolution_agrees_with_torchvision(padding):
    layer = DeformableConvolution(5, 7, (4, 3), padding)
    torch.nn.init.normal_(layer.offsets.weight, std=0.2)
    features = torch.randn(2, 5, 4, 3)
    down_first = layer.offsets(features).unflatten(1, (9, 2)).flip(2).flatten(1, 2)
    weight = layer.combine.weight.view(7, 5, 3, 3)
    expected = deform_conv2d(features, down_first, weight, layer.combine.bias, padding=padding)
    torch.testing.assert_close(layer(features), expected, atol=1e-5, rtol=1e-4)


def test_each_cell_of_four_maps_has_three_tall_anchors():
    anchors = PedestrianSsd(Design("pedestrian-ssd")).eval()(torch.zeros(1, 3, 128, 192)).anchors
    assert len(anchors) == 3 * (16 * 24 + 8 * 12 + 4 * 6 + 2 * 3)
    sizes = anchors[:3, 2:] - anchors[:3, :2]
    torch.testing.assert_close(sizes[:, 0] / sizes[:, 1], torch.tensor([1, 1 / 2, 1 / 3]))


@pytest.mark.parametrize(
    ("kind", "model", "channels"),
    [
        (PedestrianSsd, "pedestrian-ssd", [512, 1024, 512, 256, 256, 256]),
        (GearSsd, "gear-ssd", [1024, 512, 512, 256, 256, 256]),
    ],
)
@pytest.mark.parametrize("plain", [False, True])
def test_paper_sizes_have_six_maps_and_8732_anchors(kind, model, channels, plain):
    network = kind(Design(model, "paper", IDEAS[model] if plain else ())).eval()
    seen = []
    network.multibox.register_forward_hook(lambda _, maps, output: seen.extend([*maps, output]))
    with torch.no_grad():
        network(torch.zeros(1, 3, 300, 300))
    maps, predictions = seen
    assert [tuple(one.shape[1:]) for one in maps] == [
        (width, cells, cells) for width, cells in zip(channels, (38, 19, 10, 5, 3, 1), strict=True)
    ]
    assert predictions.anchors.shape == predictions.boxes.shape[1:] == (8732, 4)
    sizes = predictions.anchors[:, 2:] - predictions.anchors[:, :2]
    is_tall = model == "pedestrian-ssd" and not plain
    assert (sizes[:, 0] / sizes[:, 1]).max() == pytest.approx(1 if is_tall else 3, abs=1e-3)
    assert sizes[0].tolist() == pytest.approx([0.2 * 300] * 2, abs=1e-3)
    assert sizes[-4].tolist() == pytest.approx([0.9 * 300] * 2, abs=1e-3)


@pytest.mark.parametrize(
    ("kind", "model", "idea", "layer"),
    [
        (PedestrianSsd, "pedestrian-ssd", "eca", ChannelAttention),
        (PedestrianSsd, "pedestrian-ssd", "fusion", Fusion),
        (GearSsd, "gear-ssd", "deformable", DeformableConvolution),
    ],
)
def test_a_switch_takes_its_layer_out(kind, model, idea, layer):
    for without in ((), (idea,)):
        network = kind(Design(model, "edge", without)).eval()
        network(torch.zeros(1, 3, 128, 96))
        assert any(isinstance(one, layer) for one in network.modules()) == (not without)


def test_an_idea_of_the_other_paper_is_refused():
    with pytest.raises(ValueError, match="gear-ssd has no idea named eca"):
        Design("gear-ssd", "edge", ("eca",))
