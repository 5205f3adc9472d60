"""VDN at the paper's size. Attribute names are those of the authors' checkpoints."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import conv
from .vdn import LOG_RANGE

WIDTHS = (64, 128, 256, 512)
SLOPE = 0.2


def activated(*widths: int) -> nn.Sequential:
    return nn.Sequential(
        *(layer for step in pairwise(widths) for layer in (conv(*step), nn.LeakyReLU(SLOPE)))
    )


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.block = activated(inputs, outputs, outputs)

    def forward(self, x: Tensor) -> Tensor:
        return self.block(x)


class UpBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.up = nn.ConvTranspose2d(inputs, outputs, 2, 2)
        self.conv_block = Block(inputs, outputs)

    def forward(self, x: Tensor, skip: Tensor) -> Tensor:
        return self.conv_block(torch.cat([self.up(x), skip], 1))


class PaperDNet(nn.Module):
    """Returns the noise, then log m²."""

    def __init__(self) -> None:
        super().__init__()
        self.down_path = nn.ModuleList(Block(*step) for step in pairwise((3, *WIDTHS)))
        self.up_path = nn.ModuleList(UpBlock(*step) for step in pairwise(reversed(WIDTHS)))
        self.last = conv(WIDTHS[0], 6)

    def forward(self, x: Tensor) -> Tensor:
        skips: list[Tensor] = []
        for block in self.down_path:
            x = block(F.avg_pool2d(x, 2) if skips else x)
            skips.append(x)
        for block, skip in zip(self.up_path, reversed(skips[:-1]), strict=True):
            x = block(x, skip)
        return self.last(x)


class PaperSNet(nn.Module):
    """Returns log α, then log β."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1 = conv(3, 64)
        self.mid_layer = activated(64, 64, 64, 64)
        self.conv_last = conv(64, 6)

    def forward(self, x: Tensor) -> Tensor:
        return self.conv_last(self.mid_layer(F.leaky_relu(self.conv1(x), SLOPE)))


class PaperVdn(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.DNet = PaperDNet()
        self.SNet = PaperSNet()

    def dnet(self, noisy: Tensor) -> Tensor:
        return noisy - self.DNet(noisy)[:, :3]

    def snet(self, noisy: Tensor) -> tuple[Tensor, Tensor]:
        # `clamp` would export casts from float64, which WebGPU has no kernel for.
        logs = F.hardtanh(self.SNet(noisy), *LOG_RANGE)
        return logs[:, :3], logs[:, 3:]
