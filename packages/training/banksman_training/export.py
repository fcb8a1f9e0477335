"""Exports a network to ONNX, with its pre- and post-processing inside the graph.

Every graph takes `image`, RGB bytes shaped 1 x height x width x 3, and uses boxes of
x, y, width and height in that image's pixels.

pedestrian-ssd  `size` (height, width to search at) -> `boxes` (N x 4), `scores` (N)
                At paper size there is no `size`: it is always 300 x 300.
gear-ssd        `people` (N x 4) -> `verdicts` (N x item x worn, missing, unseen),
                `boxes` (N x item x 4), `fits` (N: the chance that the box is one person's)
either R-CNN    `people` -> `verdicts` and `boxes` likewise, of the garment and the armband,
                `embeddings` (N x width: the garment, as a unit vector)
"""

import io

import onnx
import onnx.compose
import onnx.parser
import torch
from torch import Tensor, nn
from torchvision.ops import nms, roi_align

from .detector import Detector
from .gear_ssd import ITEMS, GearSsd
from .multibox import PAPER_SIDE
from .pedestrian_ssd import SIDE_MULTIPLE, PedestrianSsd
from .rcnn import Rcnn

OPSET = 19
IR_VERSION = 9
MIN_SCORE = 0.03
SUPPRESSED_OVERLAP = 0.55


def _preparation(paper: bool) -> onnx.ModelProto:
    """PyTorch cannot express resizing bytes channels-last, several times cheaper than floats."""
    size_input = "" if paper else ", int64[2] size"
    size_constant = f"int64[2] size = {{{PAPER_SIDE}, {PAPER_SIDE}}}," if paper else ""
    return onnx.parser.parse_model(f"""
        <ir_version: {IR_VERSION}, opset_import: ["": {OPSET}]>
        prepare (uint8[1, height, width, 3] image{size_input})
            => (uint8[1, rows, columns, 3] padded, float[2] extent, float[2] zoom)
        <{size_constant} int64 multiple = {{{1 if paper else SIDE_MULTIPLE}}},
         int64[1] one = {{1}}, int64[1] three = {{3}}, int64[2] none = {{0, 0}},
         int64[2] sides = {{1, 2}}, int64[2] reversed = {{1, 0}}>
        {{
            shape = Concat <axis = 0> (one, size, three)
            resized = Resize <mode = "linear"> (image, , , shape)
            negated = Neg(size)
            excess = Mod(negated, multiple)
            pads = Concat <axis = 0> (none, excess)
            padded = Pad(resized, pads, , sides)
            original = Shape <start = 1, end = 3> (image)
            original_xy = Gather(original, reversed)
            size_xy = Gather(size, reversed)
            extent = Cast <to = 1> (original_xy)
            searched = Cast <to = 1> (size_xy)
            zoom = Div(searched, extent)
        }}
    """)


def _sized(corners: Tensor, extent: Tensor) -> Tensor:
    """Corners, cut to the picture, as x, y, width and height."""
    start = torch.minimum(corners[..., :2].clamp(min=0), extent)
    end = torch.minimum(corners[..., 2:].clamp(min=0), extent)
    return torch.cat([start, end - start], -1)


class PedestrianGraph(nn.Module):
    def __init__(self, network: PedestrianSsd) -> None:
        super().__init__()
        self.network = network

    def forward(self, padded: Tensor, extent: Tensor, zoom: Tensor) -> tuple[Tensor, Tensor]:
        logits, boxes, _ = self.network(padded.permute(0, 3, 1, 2).float())
        scores = logits[0, :, 0].sigmoid()
        likely = (scores >= MIN_SCORE).nonzero()[:, 0]
        scores, boxes = scores[likely], boxes[0][likely]
        kept = nms(boxes, scores, SUPPRESSED_OVERLAP)
        return _sized(boxes[kept] / torch.cat([zoom, zoom]), extent), scores[kept]


class CropGraph(nn.Module):
    """Runs a network on each person's crop."""

    def __init__(self, network: GearSsd | Rcnn) -> None:
        super().__init__()
        self.network = network

    def regions(self, people: Tensor) -> Tensor:
        corners = torch.cat([people[:, :2], people[:, :2] + people[:, 2:]], 1)
        return self.network.crop_regions(corners)

    def crops(self, image: Tensor, regions: Tensor) -> Tensor:
        # Only the part of the picture that holds the regions is converted to floats.
        start = (regions[:, :2].amin(0) - 1).clamp(min=0).long()
        end = (regions[:, 2:].amax(0) + 2).long()
        part = image[:, start[1] : end[1], start[0] : end[0]].permute(0, 3, 1, 2).float()
        rois = torch.cat([regions[:, :1] * 0, regions - torch.cat([start, start])], 1)
        crops: Tensor = roi_align(part, rois, self.network.crop_size, 1.0, 0, aligned=True)
        return crops

    def in_image(self, boxes: Tensor, image: Tensor, regions: Tensor) -> Tensor:
        zoom = (regions[:, 2:] - regions[:, :2]) / torch.tensor(self.network.crop_size[::-1])
        corners = boxes * zoom.repeat(1, 2)[:, None] + regions[:, :2].repeat(1, 2)[:, None]
        return _sized(corners, torch._shape_as_tensor(image)[[2, 1]].float())


class GearGraph(CropGraph):
    outputs = ("verdicts", "boxes", "fits")

    def forward(self, image: Tensor, people: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        regions = self.regions(people)
        predictions, verdicts, fits = self.network(self.crops(image, regions))
        by_item = predictions.logits.reshape(-1, predictions.logits.shape[1], len(ITEMS), 2)
        best = by_item.amax(3).argmax(1)
        boxes = predictions.boxes.gather(1, best[:, :, None].expand(-1, -1, 4))
        return verdicts.softmax(-1), self.in_image(boxes, image, regions), fits.sigmoid()


class WorkwearGraph(CropGraph):
    network: Rcnn
    outputs = ("verdicts", "boxes", "embeddings")

    def forward(self, image: Tensor, people: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        regions = self.regions(people)
        crops = self.crops(image, regions)
        findings = self.network(crops)
        boxes = self.in_image(self.network.boxes(findings), image, regions)
        return self.network.verdicts(findings), boxes, self.network.looks(crops, findings)


def _trace(
    graph: nn.Module, inputs: dict[str, Tensor], outputs: list[str], axes: dict[str, dict[int, str]]
) -> onnx.ModelProto:
    buffer = io.BytesIO()
    torch.onnx.export(
        graph.eval(),
        tuple(inputs.values()),
        buffer,  # type: ignore[arg-type]
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes={**axes, **{name: {0: "people"} for name in outputs}},
        opset_version=OPSET,
        dynamo=False,
    )
    model = onnx.load_from_string(buffer.getvalue())
    model.ir_version = IR_VERSION
    return model


def _export_pedestrian(network: PedestrianSsd) -> onnx.ModelProto:
    paper = network.design.is_paper
    height, width = (PAPER_SIDE, PAPER_SIDE) if paper else (192, 256)
    inputs = {
        "padded": torch.zeros(1, height, width, 3, dtype=torch.uint8),
        "extent": torch.tensor([width, height]).float(),
        "zoom": torch.ones(2),
    }
    axes = {"padded": {1: "rows", 2: "columns"}}
    traced = _trace(PedestrianGraph(network), inputs, ["boxes", "scores"], axes)
    return onnx.compose.merge_models(_preparation(paper), traced, [(name, name) for name in inputs])


def _export_on_crops(graph: GearGraph | WorkwearGraph) -> onnx.ModelProto:
    inputs = {
        "image": torch.zeros(1, 192, 256, 3, dtype=torch.uint8),
        "people": torch.tensor([[20.0, 20, 40, 100], [90, 30, 40, 100], [150, 30, 40, 100]]),
    }
    axes = {"image": {1: "height", 2: "width"}, "people": {0: "people"}}
    return _trace(graph, inputs, list(graph.outputs), axes)


def export(network: Detector) -> onnx.ModelProto:
    if isinstance(network, GearSsd):
        return _export_on_crops(GearGraph(network))
    if isinstance(network, Rcnn):
        return _export_on_crops(WorkwearGraph(network))
    assert isinstance(network, PedestrianSsd)
    return _export_pedestrian(network)
