from pathlib import Path

import cv2
import numpy as np
import onnxruntime
import pytest
import torch
from torchvision.ops import roi_align

from banksman_training.augment import cut
from banksman_training.checkpoint import NETWORKS, load
from banksman_training.design import Design
from banksman_training.export import export
from banksman_training.gear_ssd import GearSsd
from banksman_training.rcnn import Rcnn

MODELS = Path(__file__).parents[2] / "models"


def network_and_session(name, source):
    if source == "paper":
        network = NETWORKS[name](Design(name, "paper")).eval()
        for head in network.multibox.heads:
            torch.nn.init.normal_(head[-1].weight, std=0.05)
            torch.nn.init.constant_(head[-1].bias, -1)
    else:
        network = load(NETWORKS[name], MODELS / "checkpoints" / f"{name}.safetensors")
    graph = MODELS / f"{name}.onnx" if source == "shipped" else export(network).SerializeToString()
    return network, onnxruntime.InferenceSession(graph)


@pytest.fixture
def image():
    """A rough figure on a smooth background."""
    noise = np.random.default_rng(0).integers(90, 200, (6, 8, 3), dtype=np.uint8)
    pixels = cv2.resize(noise, (300, 210), interpolation=cv2.INTER_CUBIC)
    cv2.circle(pixels, (150, 42), 11, (220, 170, 140), -1)
    cv2.rectangle(pixels, (132, 55), (168, 115), (250, 110, 20), -1)
    for start, end in (((142, 115), (135, 185)), ((158, 115), (166, 185))):
        cv2.line(pixels, start, end, (30, 40, 70), 13)
    return cv2.GaussianBlur(pixels, (5, 5), 1)


@pytest.mark.parametrize("source", ["shipped", "exported"])
def test_pedestrian_graph_agrees_with_its_checkpoint(image, source):
    doubled = image.repeat(2, 0).repeat(2, 1)[None]
    inputs = {"image": doubled, "size": np.array(image.shape[:2])}
    network, session = network_and_session("pedestrian-ssd", source)
    boxes, scores = session.run(None, inputs)

    padded = torch.zeros(1, 3, 224, 320)
    padded[0, :, :210, :300] = torch.from_numpy(image).permute(2, 0, 1)
    with torch.no_grad():
        logits, corners, _ = network(padded)
    left, top, right, bottom = 2 * corners[0, logits.argmax()].numpy()
    assert scores[0] == pytest.approx(logits.max().sigmoid().item(), abs=1e-3)
    assert boxes[0] == pytest.approx([left, top, right - left, bottom - top], abs=0.1)


def test_paper_pedestrian_graph_agrees_with_its_network(image):
    square = cv2.resize(image, (300, 300))
    network, session = network_and_session("pedestrian-ssd", "paper")
    boxes, scores = session.run(None, {"image": square.repeat(2, 1)[None]})

    with torch.no_grad():
        logits, corners, _ = network(network.batch([square]))
    left, top, right, bottom = corners[0, logits.argmax()].clamp(0, 300).numpy()
    assert scores[0] == pytest.approx(logits.max().sigmoid().item(), abs=1e-3)
    assert boxes[0] == pytest.approx([2 * left, top, 2 * (right - left), bottom - top], abs=0.1)


PEOPLE = torch.tensor([[125.0, 30, 175, 190], [40, 0, 85, 120]])
SIZED_PEOPLE = torch.cat([PEOPLE[:, :2], PEOPLE[:, 2:] - PEOPLE[:, :2]], 1).numpy()


def crops_of(image, network, size):
    pixels = torch.from_numpy(image).permute(2, 0, 1)[None].float()
    return roi_align(pixels, [network.crop_regions(PEOPLE)], size, aligned=True)


@pytest.mark.parametrize("source", ["shipped", "exported", "paper"])
def test_gear_graph_agrees_with_its_checkpoint(image, source):
    network, session = network_and_session("gear-ssd", source)
    verdicts, _, fits = session.run(None, {"image": image[None], "people": SIZED_PEOPLE})

    with torch.no_grad():
        expected = network(crops_of(image, network, network.crop_size))
    np.testing.assert_allclose(verdicts, expected.verdicts.softmax(-1), atol=1e-3)
    np.testing.assert_allclose(fits, expected.fit.sigmoid(), atol=1e-3)


@pytest.mark.parametrize("source", ["shipped", "exported", "paper"])
@pytest.mark.parametrize("name", ["faster-rcnn", "grid-rcnn"])
def test_workwear_graph_agrees_with_its_checkpoint(image, name, source):
    network, session = network_and_session(name, source)
    verdicts, boxes, embeddings = session.run(None, {"image": image[None], "people": SIZED_PEOPLE})

    with torch.no_grad():
        crops = crops_of(image, network, network.crop_size)
        findings = network(crops)
        np.testing.assert_allclose(verdicts, network.verdicts(findings), atol=1e-3)
        np.testing.assert_allclose(embeddings, network.looks(crops, findings), atol=1e-3)
        in_crop = network.boxes(findings)[0].reshape(-1, 2, 2)
    start, end = network.crop_regions(PEOPLE)[0].reshape(2, 2)
    corners = start + in_crop * (end - start) / torch.tensor(network.crop_size[::-1])
    corners = corners.clamp(torch.zeros(2), torch.tensor([300.0, 210]))
    expected = torch.cat([corners[:, 0], corners[:, 1] - corners[:, 0]], 1)
    np.testing.assert_allclose(boxes[0], expected, atol=0.1)


@pytest.mark.parametrize("network", [GearSsd, Rcnn])
def test_training_cuts_the_crops_that_the_graph_does(image, network):
    regions = network.crop_regions(PEOPLE).numpy()
    crops = np.stack([cut(image, region, 96, 128) for region in regions])
    difference = np.abs(crops - crops_of(image, network, (128, 96)).permute(0, 2, 3, 1).numpy())
    # They differ only in how the picture's edge fades to black, over a row or two.
    assert np.quantile(difference, 0.98) < 1
