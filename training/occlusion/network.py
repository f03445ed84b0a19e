"""The occlusion network. Plain convolutions, which a Pi runs best."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from dicewatch.models.occlusion import CLASSES

from ..layers import Residual, block, doubled


class Occlusion(nn.Module):
    """(n, 6, h, w), a frame and an earlier view in BGR, to (n, CLASSES, h/2, w/2) logits."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(block(9, 16, 2, 2), block(16, 32, 2))
        self.coarse = nn.Sequential(block(32, 48, 2), Residual(48))
        self.wide = nn.Sequential(
            block(48, 64, 2), Residual(64), Residual(64), block(64, 48, kernel=1)
        )
        # A cuff or a fist differs from a cup only by what lies a hand's length away.
        self.context = nn.Sequential(Residual(64), Residual(64), Residual(64))
        self.merge = block(48, 32)
        self.last = block(32, 16)
        self.head = nn.Conv2d(16, 4 * CLASSES, 1)

    def forward(self, pictures: Tensor) -> tuple[Tensor]:
        change = (pictures[:, :3] - pictures[:, 3:]).abs() / 24
        fine = self.fine(torch.cat([pictures / 64 - 1.8, change.clamp(max=2.5)], 1))
        coarse = self.coarse(fine)
        wide = self.wide[3](self.context(self.wide[:3](coarse)))
        coarse = self.merge(coarse + doubled(wide))
        return (functional.pixel_shuffle(self.head(self.last(fine + doubled(coarse))), 2),)
