"""Grid R-CNN with a light head (Zhong), on one person's crop."""

from torch import Tensor, nn
from torch.nn import functional

from .backbone import mobilenet, whole_resnet
from .design import Design
from .grid_head import GridHead, decode, encode
from .layers import Fusion, pointwise, separable
from .multibox import Level, Multibox, sides_of
from .rcnn import CLOTHES, Rcnn
from .regions import align_by_position

EDGE_WIDTH = 64
HEATMAP_WEIGHT = 15


class GridRcnn(Rcnn):
    def __init__(self, design: Design, pretrained: bool = False) -> None:
        paper = design.is_paper
        depth, hidden, self.parts = (10, 2048, 7) if paper else (16, 256, 3)
        super().__init__(design, hidden)
        backbone = whole_resnet(101, pretrained) if paper else mobilenet(pretrained)
        self.backbone = backbone
        *_, fine, middle, deepest = backbone.channels
        if paper:
            sides = [one for side in (32, 64, 128, 256, 512) for one in sides_of(side, (0.5, 1, 2))]
            level = Level(middle, 16, sides)
        else:
            # An armband is about a cell of conv4 across, so the edge size proposes from stride 8.
            self.coarse = pointwise(deepest, EDGE_WIDTH)
            self.fuse_middle = Fusion(middle, EDGE_WIDTH)
            self.fuse_fine = Fusion(fine, EDGE_WIDTH)
            level = Level(EDGE_WIDTH, 8, [*sides_of(20, (1,)), *sides_of(80, (1,))])
        self.multibox = Multibox([level], len(CLOTHES), light=not paper)
        thinned = (deepest, 15) if paper else (EDGE_WIDTH, 3)
        self.pooled_width = depth * self.parts**2
        self.thin = separable(thinned[0], self.pooled_width, thinned[1])
        self.dense = nn.Sequential(nn.Linear(self.pooled_width, hidden), nn.ReLU(inplace=True))
        self.grid = GridHead(depth, light=not paper, fused=design.has("point-fusion"))

    def maps(self, features: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        *_, fine, middle, deepest = features
        if self.design.is_paper:
            return [middle], [self.thin(deepest)]
        fused = self.fuse_fine(fine, self.fuse_middle(middle, self.coarse(deepest)))
        return [fused], [self.thin(fused)]

    def _pool(self, maps: list[Tensor], regions: Tensor) -> Tensor:
        """Two samples each way in every part."""
        return align_by_position(maps[0], regions, self.parts, 2 * self.parts, self.crop_size)

    def describe(self, maps: list[Tensor], regions: Tensor) -> Tensor:
        pooled = functional.avg_pool2d(self._pool(maps, regions).flatten(1, 2), 2)
        features: Tensor = self.dense(pooled.reshape(-1, regions.shape[1], self.pooled_width))
        return features

    def _heatmaps(self, maps: list[Tensor], regions: Tensor) -> Tensor:
        logits: Tensor = self.grid(self._pool(maps, regions).flatten(0, 1))
        return logits.reshape(-1, regions.shape[1], *logits.shape[1:])

    def refine(self, maps: list[Tensor], regions: Tensor, features: Tensor) -> Tensor:
        return decode(self._heatmaps(maps, regions).sigmoid(), regions)

    def box_losses(
        self, maps: list[Tensor], regions: Tensor, features: Tensor, truths: Tensor
    ) -> Tensor:
        logits = self._heatmaps(maps, regions)
        wanted = encode(truths, regions, logits.shape[-1])
        entropy = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
        return HEATMAP_WEIGHT * entropy.mean((2, 3, 4))
