"""Tells `banksman train` how far the work is, as JSON lines on stdout."""

import json


def report(stage: str, done: int, total: int, loss: float | None = None) -> None:
    print(json.dumps({"stage": stage, "done": done, "total": total, "loss": loss}), flush=True)
