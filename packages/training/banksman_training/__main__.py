"""Command line: python -m banksman_training {train,label,export}."""

import argparse
from pathlib import Path

import cv2
import onnx
import torch

from .coco import PixelCache
from .export import EXPORTERS
from .gear_task import GearTask
from .label import write_labels
from .pedestrian_task import PedestrianTask
from .train import Task, train


def _train(options: argparse.Namespace) -> None:
    cache = PixelCache(options.runs / "pixels")
    task: Task
    if options.model == "pedestrian-ssd":
        task = PedestrianTask(options.data, options.rendered, cache)
    else:
        task = GearTask(options.data, options.rendered, options.labels, cache)
    name = options.runs / options.model
    train(task, options.steps, name.with_suffix(".state"), name.with_suffix(".safetensors"))


def _label(options: argparse.Namespace) -> None:
    cache = PixelCache(options.runs / "pixels")
    write_labels(options.runs / "gear-ssd.safetensors", options.data, cache, options.output)


def _export(options: argparse.Namespace) -> None:
    onnx.save(EXPORTERS[options.model](options.checkpoint), options.output)


def main() -> None:
    parser = argparse.ArgumentParser(prog="banksman_training")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    commands = parser.add_subparsers(required=True)

    folders = argparse.ArgumentParser(add_help=False)
    folders.add_argument("--data", type=Path, required=True, help="folder of the public sets")
    folders.add_argument("--runs", type=Path, default=Path("runs"), help="working folder")

    training = commands.add_parser("train", parents=[folders], help="train, or go on training")
    training.add_argument("model", choices=EXPORTERS)
    training.add_argument("--steps", type=int, required=True)
    training.add_argument("--rendered", type=Path, help="COCO file of the simulator's figures")
    training.add_argument("--labels", type=Path, help="model-made gear labels")
    training.set_defaults(run=_train)

    labelling = commands.add_parser("label", parents=[folders], help="propose gear labels")
    labelling.add_argument("output", type=Path)
    labelling.set_defaults(run=_label)

    exporting = commands.add_parser("export", help="write a checkpoint as ONNX")
    exporting.add_argument("model", choices=EXPORTERS)
    exporting.add_argument("checkpoint", type=Path)
    exporting.add_argument("output", type=Path)
    exporting.set_defaults(run=_export)

    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    cv2.setNumThreads(0)
    options.run(options)


main()
