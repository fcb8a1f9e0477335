"""Builds networks, and keeps their weights as FP16 safetensors that name their design."""

from pathlib import Path
from typing import TypeVar

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from .design import Design
from .detector import Detector
from .faster_rcnn import FasterRcnn
from .gear_ssd import GearSsd
from .grid_rcnn import GridRcnn
from .pedestrian_ssd import PedestrianSsd

Network = TypeVar("Network", bound=Detector)

NETWORKS: dict[str, type[PedestrianSsd | GearSsd | FasterRcnn | GridRcnn]] = {
    "pedestrian-ssd": PedestrianSsd,
    "gear-ssd": GearSsd,
    "faster-rcnn": FasterRcnn,
    "grid-rcnn": GridRcnn,
}
HALF_LIMIT = 6e4


def design_of(checkpoint: Path) -> Design:
    try:
        with safe_open(checkpoint, "pt") as content:
            return Design.from_json((content.metadata() or {})["design"])
    except (OSError, SafetensorError, KeyError) as error:
        raise ValueError(f"{checkpoint} is not a checkpoint that Banksman made.") from error


def load(kind: type[Network], checkpoint: Path) -> Network:
    design = design_of(checkpoint)
    network = NETWORKS[design.model](design)
    if not isinstance(network, kind):
        raise ValueError(f"{checkpoint} holds another model: {design.model}.")
    network.load_state_dict(load_file(checkpoint))
    return network.eval()


def _half(value: Tensor) -> Tensor:
    """A variance can be too large for FP16."""
    fits = value.is_floating_point() and value.abs().max() < HALF_LIMIT
    return (value.half() if fits else value).cpu().contiguous()


def store(network: Detector, checkpoint: Path) -> None:
    weights = {name: _half(value) for name, value in network.state_dict().items()}
    checkpoint.write_bytes(save(weights, {"design": network.design.to_json()}))
