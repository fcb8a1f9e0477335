"""One whole run: reads the sets, trains a network, and writes its checkpoint and ONNX graph."""

import copy
from dataclasses import dataclass
from pathlib import Path

import onnx
import torch

from . import recipe
from .checkpoint import NETWORKS, Network, load, store
from .coco import PixelCache, read_coco
from .design import Design
from .detector import Detector
from .export import export
from .gear_labels import GearSet
from .gear_ssd import GearSsd
from .gear_task import GearTask
from .pedestrian_ssd import PedestrianSsd
from .pedestrian_task import PedestrianTask, PeopleSet
from .proposals import find_boxes
from .rcnn import Rcnn
from .train import Schedule, train
from .workwear_task import WorkwearTask

RATES = {"edge": 2e-3, "paper": 2e-4}
FINE_TUNING_SHARE = 0.1


@dataclass
class Run:
    design: Design
    steps: int
    labels: Path
    """A COCO file. With `public`, it holds the simulator's figures."""
    public: Path | None
    """The folder of the public sets."""
    leave_out: str | None
    start: Path | None
    """A checkpoint to fine-tune. Without one, only the backbone has been trained."""
    finder: Path
    """The checkpoint of the pedestrian SSD whose boxes the gear SSD learns on."""
    work: Path
    cache: Path

    def _network(self, kind: type[Network]) -> Network:
        built = NETWORKS[self.design.model]
        network = load(built, self.start) if self.start else built(self.design, pretrained=True)
        assert isinstance(network, kind)
        return network.to("cuda" if torch.cuda.is_available() else "cpu")

    def _train(self, task: PedestrianTask | GearTask | WorkwearTask) -> None:
        rate = RATES[task.network.design.size] * (FINE_TUNING_SHARE if self.start else 1)
        schedule = Schedule(self.steps, rate, keeps_statistics=self.start is not None)
        train(task, schedule, self.work / "state.pt")

    def pedestrian_task(self) -> PedestrianTask:
        sets = (
            recipe.people_sets(self.public, self.labels, self.leave_out)
            if self.public
            else [PeopleSet(read_coco(self.labels), 1, has_clutter=True)]
        )
        return PedestrianTask(self._network(PedestrianSsd), sets, PixelCache(self.cache))

    def _gear_sets(self) -> list[GearSet]:
        if self.public:
            return recipe.gear_sets(self.public, self.labels, self.leave_out)
        return [recipe.gear_set(read_coco(self.labels), 1)]

    def workwear_task(self) -> WorkwearTask:
        network = self._network(Rcnn)  # type: ignore[type-abstract]
        teacher = copy.deepcopy(network) if self.start else None
        return WorkwearTask(network, self._gear_sets(), PixelCache(self.cache), teacher)

    def gear_task(self) -> GearTask:
        sets, network, cache = self._gear_sets(), self._network(GearSsd), PixelCache(self.cache)
        pictures = [picture for source in sets for picture, _ in source.scenes]
        boxes = find_boxes(self.finder, pictures, cache)
        return GearTask(network, sets, boxes, cache, copy.deepcopy(network) if self.start else None)

    def execute(self) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        task: PedestrianTask | GearTask | WorkwearTask
        if self.design.model == "pedestrian-ssd":
            task = self.pedestrian_task()
        else:
            task = self.gear_task() if self.design.model == "gear-ssd" else self.workwear_task()
        self._train(task)
        if isinstance(task, GearTask):
            task.calibrate()
        write_model(task.network, self.work)


def write_model(network: Detector, folder: Path) -> None:
    """The graph is made from the checkpoint, so that both hold the same rounded weights."""
    checkpoint = folder / f"{network.design.model}.safetensors"
    store(network, checkpoint)
    onnx.save(export(load(Detector, checkpoint)), checkpoint.with_suffix(".onnx"))
