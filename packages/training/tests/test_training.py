import numpy as np
import pytest
import torch
from torchvision.ops import box_iou

from banksman_training.calibration import calibrate, verdict_losses
from banksman_training.checkpoint import NETWORKS, load, store
from banksman_training.design import Design
from banksman_training.gear_labels import ItemLabel
from banksman_training.gear_ssd import MISSING, WORN, GearSsd
from banksman_training.loss import Target
from banksman_training.pedestrian_ssd import PedestrianSsd
from banksman_training.person_crops import Crop
from banksman_training.run import RATES
from banksman_training.train import Schedule, train
from banksman_training.workwear_loss import given_regions, two_stage_loss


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


class Garments:
    """Learning the class and box of one patch in each of a few crops."""

    def __init__(self, network):
        self.network, self.crops = network, []
        height, width = network.crop_size
        for state, shares in ((WORN, [0.2, 0.2, 0.8, 0.7]), (MISSING, [0.35, 0.3, 0.9, 0.9])):
            left, top, right, bottom = box = (np.array(shares) * ([width, height] * 2)).astype(int)
            pixels = np.zeros((height, width, 3), np.uint8)
            pixels[top:bottom, left:right, state] = 250
            garment = ItemLabel(frozenset({state}), box.astype(np.float32))
            self.crops.append(Crop(pixels, [garment, ItemLabel(frozenset({MISSING}))]))
        self.pixels = network.batch([crop.pixels for crop in self.crops])

    def loss(self, random):
        findings = self.network(self.pixels, given_regions(self.crops, random))
        return two_stage_loss(self.network, findings, self.crops)[0]


@pytest.mark.parametrize("size", ["edge", pytest.param("paper", marks=pytest.mark.slow)])
@pytest.mark.parametrize("model", ["faster-rcnn", "grid-rcnn"])
def test_a_workwear_network_overfits_a_few_crops(tmp_path, model, size):
    task = Garments(NETWORKS[model](Design(model, size)))
    train(task, Schedule(120, RATES[size]), tmp_path / "state.pt")
    with torch.no_grad():
        findings = task.network.train()(task.pixels)
        verdicts, boxes = task.network.verdicts(findings), task.network.boxes(findings)
    assert verdicts.argmax(-1).tolist() == [[WORN, MISSING], [MISSING, MISSING]]
    truths = torch.from_numpy(np.stack([crop.labels[0].box for crop in task.crops]))
    assert (box_iou(boxes[:, 0], truths).diagonal() > 0.7).all()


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
