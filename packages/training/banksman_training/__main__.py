"""What `banksman train` runs. A problem with the user's input is its last line on stderr."""

import argparse
import os
import sys
from pathlib import Path

import cv2
import torch

from .coco import PixelCache
from .design import IDEAS, SIZES, Design
from .label import write_labels
from .run import Run


def _train(options: argparse.Namespace) -> None:
    design = Design(options.model, options.size, tuple(options.without))
    names = ("steps", "labels", "public", "leave_out", "start", "finder", "work", "cache")
    Run(design, **{name: getattr(options, name) for name in names}).execute()


def _label(options: argparse.Namespace) -> None:
    write_labels(options.checkpoint, options.public, PixelCache(options.cache), options.output)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="banksman_training")
    commands = parser.add_subparsers(required=True)

    training = commands.add_parser("train", help="train, or go on training; see run.py")
    training.add_argument("model", choices=IDEAS)
    training.add_argument("--size", choices=SIZES, default="edge")
    training.add_argument("--without", action="append", default=[])
    training.add_argument("--steps", type=int, required=True)
    training.add_argument("--leave-out")
    for name in ("--labels", "--finder", "--work", "--cache"):
        training.add_argument(name, type=Path, required=True)
    for name in ("--public", "--start"):
        training.add_argument(name, type=Path)
    training.set_defaults(run=_train)

    labelling = commands.add_parser("label", help="propose gear labels for the public sets")
    for name in ("checkpoint", "public", "output"):
        labelling.add_argument(name, type=Path)
    labelling.add_argument("--cache", type=Path, default=Path("runs/pixels"))
    labelling.set_defaults(run=_label)
    return parser


def main() -> None:
    options = _parser().parse_args()
    # Cameras that are being watched on this machine come first.
    os.nice(10)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    cv2.setNumThreads(0)
    try:
        options.run(options)
    except (ValueError, OSError) as error:
        sys.exit(" ".join(str(error).split()))


main()
