"""One whole run: reads the sets, trains a network, and writes its checkpoint and ONNX graph."""

import copy
from dataclasses import dataclass
from pathlib import Path

import onnx
import torch

from . import recipe
from .checkpoint import Network, load, store
from .coco import PixelCache, read_coco
from .design import Design
from .export import export
from .gear_ssd import GearSsd
from .gear_task import GearTask
from .pedestrian_ssd import PedestrianSsd
from .pedestrian_task import PedestrianTask, PeopleSet
from .proposals import find_boxes
from .train import Schedule, train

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
        network = load(kind, self.start) if self.start else kind(self.design, pretrained=True)
        return network.to("cuda" if torch.cuda.is_available() else "cpu")

    def _train(self, task: PedestrianTask | GearTask) -> None:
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

    def gear_task(self) -> GearTask:
        sets = (
            recipe.gear_sets(self.public, self.labels, self.leave_out)
            if self.public
            else [recipe.gear_set(read_coco(self.labels), 1)]
        )
        network, cache = self._network(GearSsd), PixelCache(self.cache)
        pictures = [picture for source in sets for picture, _ in source.scenes]
        boxes = find_boxes(self.finder, pictures, cache)
        return GearTask(network, sets, boxes, cache, copy.deepcopy(network) if self.start else None)

    def execute(self) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        task = self.gear_task() if self.design.model == "gear-ssd" else self.pedestrian_task()
        self._train(task)
        if isinstance(task, GearTask):
            task.calibrate()
        write_model(task.network, self.work)


def write_model(network: PedestrianSsd | GearSsd, folder: Path) -> None:
    """The graph is made from the checkpoint, so that both hold the same rounded weights."""
    checkpoint = folder / f"{network.design.model}.safetensors"
    store(network, checkpoint)
    stored = (
        load(GearSsd, checkpoint)
        if isinstance(network, GearSsd)
        else load(PedestrianSsd, checkpoint)
    )
    onnx.save(export(stored), checkpoint.with_suffix(".onnx"))
