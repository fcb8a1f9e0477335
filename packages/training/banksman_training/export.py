"""Exports a network to ONNX, with its pre- and post-processing inside the graph.

Both graphs take `image`, RGB bytes shaped 1 x height x width x 3, and use boxes of
x, y, width and height in that image's pixels.

pedestrian-ssd  `size` (height, width to search at) -> `boxes` (N x 4), `scores` (N)
                At paper size there is no `size`: it is always 300 x 300.
gear-ssd        `people` (N x 4) -> `verdicts` (N x item x worn, missing, unseen),
                `boxes` (N x item x 4), `fits` (N: the chance that the box is one person's)
"""

import io

import onnx
import onnx.compose
import onnx.parser
import torch
from torch import Tensor, nn
from torchvision.ops import nms, roi_align

from .gear_ssd import ITEMS, GearSsd, crop_regions
from .multibox import PAPER_SIDE
from .pedestrian_ssd import SIDE_MULTIPLE, PedestrianSsd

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


class GearGraph(nn.Module):
    def __init__(self, network: GearSsd) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor, people: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        regions = crop_regions(torch.cat([people[:, :2], people[:, :2] + people[:, 2:]], 1))
        # Only the part of the picture that holds the regions is converted to floats.
        start = (regions[:, :2].amin(0) - 1).clamp(min=0).long()
        end = (regions[:, 2:].amax(0) + 2).long()
        part = image[:, start[1] : end[1], start[0] : end[0]].permute(0, 3, 1, 2).float()
        rois = torch.cat([regions[:, :1] * 0, regions - torch.cat([start, start])], 1)
        crops = roi_align(part, rois, self.network.crop_size, sampling_ratio=0, aligned=True)
        predictions, verdicts, fits = self.network(crops)
        by_item = predictions.logits.reshape(-1, predictions.logits.shape[1], len(ITEMS), 2)
        best = by_item.amax(3).argmax(1)
        boxes = predictions.boxes.gather(1, best[:, :, None].expand(-1, -1, 4))
        zoom = (regions[:, 2:] - regions[:, :2]) / torch.tensor(self.network.crop_size[::-1])
        corners = boxes * zoom.repeat(1, 2)[:, None] + regions[:, :2].repeat(1, 2)[:, None]
        extent = torch._shape_as_tensor(image)[[2, 1]].float()
        return verdicts.softmax(-1), _sized(corners, extent), fits.sigmoid()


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


def _export_gear(network: GearSsd) -> onnx.ModelProto:
    inputs = {
        "image": torch.zeros(1, 192, 256, 3, dtype=torch.uint8),
        "people": torch.tensor([[20.0, 20, 40, 100], [90, 30, 40, 100], [150, 30, 40, 100]]),
    }
    axes = {"image": {1: "height", 2: "width"}, "people": {0: "people"}}
    return _trace(GearGraph(network), inputs, ["verdicts", "boxes", "fits"], axes)


def export(network: PedestrianSsd | GearSsd) -> onnx.ModelProto:
    return _export_gear(network) if isinstance(network, GearSsd) else _export_pedestrian(network)
