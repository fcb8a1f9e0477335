"""Which network to build: its model, its size, and which of its paper's ideas to leave out."""

import json
from dataclasses import asdict, dataclass

SIZES = ("edge", "paper")
IDEAS = {
    "pedestrian-ssd": ("eca", "fusion", "tall-anchors"),
    "gear-ssd": ("deformable",),
    "faster-rcnn": ("se", "two-way"),
    "grid-rcnn": ("point-fusion",),
}


@dataclass(frozen=True)
class Design:
    model: str
    size: str = "edge"
    without: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for idea in self.without:
            if idea not in IDEAS[self.model]:
                known = ", ".join(IDEAS[self.model])
                raise ValueError(f"{self.model} has no idea named {idea}. Its ideas: {known}.")

    @property
    def is_paper(self) -> bool:
        return self.size == "paper"

    def has(self, idea: str) -> bool:
        return idea not in self.without

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    def from_json(text: str) -> "Design":
        fields = json.loads(text)
        return Design(fields["model"], fields["size"], tuple(fields["without"]))
