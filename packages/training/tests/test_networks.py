import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from torchvision.ops import box_iou, deform_conv2d

from banksman_training.layers import ChannelAttention, DeformableConvolution
from banksman_training.loss import Target, detection_loss, verdict_loss
from banksman_training.pedestrian_ssd import PedestrianSsd
from banksman_training.train import train


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize(("channels", "kernel"), [(64, 3), (512, 5), (1024, 5)])
def test_attention_kernel_is_the_nearest_odd_number(channels, kernel):
    assert ChannelAttention(channels).mix.kernel_size == (kernel,)


def test_deformable_convolution_agrees_with_torchvision():
    layer = DeformableConvolution(5, height=4, width=3)
    torch.nn.init.normal_(layer.offsets.weight, std=0.2)
    features = torch.randn(2, 5, 4, 3)
    down_first = layer.offsets(features).view(2, 9, 2, 4, 3).flip(2).reshape(2, 18, 4, 3)
    weight = layer.combine.weight.view(5, 5, 3, 3)
    expected = deform_conv2d(features, down_first, weight, layer.combine.bias, padding=1)
    torch.testing.assert_close(layer(features), expected, atol=1e-5, rtol=1e-4)


def test_each_cell_of_four_maps_has_three_tall_anchors():
    anchors = PedestrianSsd().eval()(torch.zeros(1, 3, 128, 192)).anchors
    assert len(anchors) == 3 * (16 * 24 + 8 * 12 + 4 * 6 + 2 * 3)
    sizes = anchors[:3, 2:] - anchors[:3, :2]
    torch.testing.assert_close(sizes[:, 0] / sizes[:, 1], torch.tensor([1, 1 / 2, 1 / 3]))


def test_a_verdict_costs_nothing_when_any_answer_is_allowed():
    logits = torch.tensor([[2.0, 0.0, 0.0]])
    assert verdict_loss(logits, torch.tensor([[True, True, True]])) == 0
    assert verdict_loss(logits, torch.tensor([[False, True, True]])) > 1


class BrightBox:
    """Learning to find one bright box."""

    box = torch.tensor([[20.0, 8, 40, 56]])

    def __init__(self):
        self.network = PedestrianSsd()
        self.pixels = torch.rand(2, 3, 128, 64) * 4
        self.pixels[:, :, 8:56, 20:40] += 250
        self.seeds = []

    def loss(self, random):
        self.seeds.append(random.random())
        target = Target(self.box, torch.tensor([0]), torch.zeros(0, 4), torch.ones(1))
        return detection_loss(self.network(self.pixels), [target, target])


def test_training_learns_and_resumes(tmp_path):
    files = tmp_path / "run.state", tmp_path / "run.safetensors"
    train(BrightBox(), 100, *files)
    task = BrightBox()
    train(task, 130, *files)
    assert task.seeds == [np.random.default_rng(step).random() for step in range(100, 130)]
    assert load_file(files[1])["extra.0.weight"].dtype == torch.float16
    logits, boxes, _ = task.network(task.pixels)
    assert box_iou(boxes[0, logits[0].argmax()][None], task.box) > 0.7
