import numpy as np
import pytest
import torch
from torchvision.ops import box_iou

from banksman_training.calibration import calibrate, verdict_losses
from banksman_training.checkpoint import NETWORKS, load, store
from banksman_training.design import Design
from banksman_training.gear_ssd import GearSsd
from banksman_training.loss import Target
from banksman_training.pedestrian_ssd import PedestrianSsd
from banksman_training.train import Schedule, train


class Patches:
    """Learning to find one bright patch in each of a few pictures. Its colour is its class."""

    def __init__(self, network, size, boxes, classes):
        self.network, self.seeds = network, []
        self.pixels = torch.rand(len(boxes), 3, *size) * 4
        labelled = torch.ones(network.multibox.values - 4)
        self.targets = []
        for picture, box, kind in zip(self.pixels, boxes, classes, strict=True):
            picture[kind % 3, box[1] : box[3], box[0] : box[2]] += 250
            corners = torch.tensor([box]).float()
            self.targets.append(Target(corners, torch.tensor([kind]), torch.zeros(0, 4), labelled))

    def predictions(self):
        output = self.network(self.pixels)
        return output.predictions if isinstance(self.network, GearSsd) else output

    def loss(self, random):
        self.seeds.append(random.random())
        return self.network.detection_loss(self.predictions(), self.targets)

    def assert_learnt(self):
        self.network.train()
        with torch.no_grad():
            logits, boxes, _ = self.predictions()
        for index, target in enumerate(self.targets):
            anchor, kind = divmod(int(logits[index].argmax()), logits.shape[2])
            assert kind == target.classes
            assert box_iou(boxes[index, anchor][None], target.boxes) > 0.7


def test_training_learns_and_resumes(tmp_path):
    def task():
        network = PedestrianSsd(Design("pedestrian-ssd"))
        return Patches(network, (128, 64), [[20, 8, 40, 56]] * 2, [0, 0])

    train(task(), Schedule(70, 2e-3), tmp_path / "state.pt")
    resumed = task()
    train(resumed, Schedule(100, 2e-3), tmp_path / "state.pt")
    assert resumed.seeds == [np.random.default_rng(step).random() for step in range(70, 100)]
    resumed.assert_learnt()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "classes"), [("pedestrian-ssd", [0, 0, 0]), ("gear-ssd", [0, 1, 2])]
)
def test_a_paper_size_overfits_a_few_pictures(tmp_path, model, classes):
    network = NETWORKS[model](Design(model, "paper"), pretrained=True)
    boxes = [[40, 30, 100, 190], [180, 120, 215, 200], [120, 10, 250, 290]]
    task = Patches(network, (300, 300), boxes, classes)
    train(task, Schedule(30, 2e-4), tmp_path / "state.pt")
    task.assert_learnt()


def test_a_checkpoint_remembers_its_design(tmp_path):
    design = Design("gear-ssd", "edge", ("deformable",))
    store(GearSsd(design), tmp_path / "gear.safetensors")
    assert load(GearSsd, tmp_path / "gear.safetensors").design == design
    with pytest.raises(ValueError, match="holds another model: gear-ssd"):
        load(PedestrianSsd, tmp_path / "gear.safetensors")


def test_a_verdict_costs_nothing_when_any_answer_is_allowed():
    logits = torch.tensor([[2.0, 0.0, 0.0]])
    assert verdict_losses(logits, torch.tensor([[True, True, True]])) == 0
    assert verdict_losses(logits, torch.tensor([[False, True, True]])) > 1


def test_calibration_cools_scores_that_are_three_times_too_sure():
    true_logits = torch.cat([torch.randn(6000, 2, 2) * 2, torch.zeros(6000, 2, 1)], -1)
    states = torch.distributions.Categorical(logits=true_logits).sample()
    network = GearSsd(Design("gear-ssd"))
    before = network.verdict_gain.detach().clone()
    calibrate(network, 3 * true_logits, torch.nn.functional.one_hot(states, 3).bool())
    torch.testing.assert_close(network.verdict_gain.detach(), before / 3, rtol=0.1, atol=0)
