"""The compact VDN: a D-Net for the picture and an S-Net for the noise variance."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import torch
from torch import Tensor, nn

from .int8 import Int8Residual
from .layers import Gate, Head, Residual, Tail, conv, down, merge, residuals, up, zeroed
from .profile import ProfileReader, Steer
from .views import mean_of, mirrored

LOG_RANGE = (math.log(1e-8), math.log(1e4))
SIGMA_STRIDE = 8
"""The compact S-Net gives one value for each square of this many pixels a side."""


def sigma_from(log_alpha: Tensor, log_beta: Tensor) -> Tensor:
    """The root of the inverse-gamma posterior's mode, β / (α + 1).

    Written with a sigmoid, so that neither α nor the tiny β is ever held in fp16.
    """
    return torch.exp((log_beta - log_alpha) * 0.5) * torch.sqrt(torch.sigmoid(log_alpha))


@dataclass(frozen=True)
class VdnSize:
    widths: tuple[int, ...]
    """Channels at 1/2, 1/4, ... of the picture's resolution."""
    encoder: tuple[int, ...]
    """Residual blocks on the way down, the bottom scale included."""
    decoder: tuple[int, ...]
    """Residual blocks on the way up, finest scale first."""
    profiled: bool = False
    """Whether both networks are told the whole picture's noise profile."""
    narrow: int = 0
    """The inner width of one more block at the bottom, if there is one."""
    int8: bool = False
    """Whether D-Net's residual blocks, but for the last scale's, can also run in 8-bit integers."""
    views: int = 1
    """How many views of the picture D-Net is run on in use. Training shows it one."""


class DNet(nn.Module):
    """A U-Net that returns μ, the denoised picture."""

    def __init__(self, size: VdnSize, inputs: int = 3) -> None:
        super().__init__()
        steps = list(pairwise(size.widths))
        block = Int8Residual if size.int8 else Residual
        blocks = partial(residuals, block=block)
        self.head = Head(inputs, size.widths[0])
        self.encoders = nn.ModuleList(map(blocks, size.widths, size.encoder))
        self.downs = nn.ModuleList(down(fine, coarse) for fine, coarse in steps)
        self.ups = nn.ModuleList(up(coarse, fine) for fine, coarse in steps)
        self.gates = nn.ModuleList(Gate(fine, 0) for fine, _ in steps)
        # Rounding in the last blocks would reach the picture unfiltered.
        finest = residuals(size.widths[0], size.decoder[0])
        self.decoders = nn.ModuleList([finest, *map(blocks, size.widths[1:], size.decoder[1:])])
        self.tail = Tail(size.widths[0])
        self.bottom = block(size.widths[-1], size.narrow) if size.narrow else nn.Identity()
        if size.profiled:
            self.reader = ProfileReader()
            self.entering = nn.ModuleList(map(Steer, size.widths))
            self.leaving = nn.ModuleList(Steer(fine) for fine, _ in steps)

    def descend(self, x: Tensor, scale: int, reading: Tensor | None) -> Tensor:
        x = self.encoders[scale](x if reading is None else self.entering[scale](x, reading))
        if scale == len(self.downs):
            return self.bottom(x)
        below = self.ups[scale](self.descend(self.downs[scale](x), scale + 1, reading))
        x = merge(self.gates[scale], x, below)
        return self.decoders[scale](x if reading is None else self.leaving[scale](x, reading))

    def forward(self, noisy: Tensor, profile: Tensor | None = None) -> Tensor:
        reading, share = (None, 1) if profile is None else self.reader(profile)
        return noisy + self.tail(self.descend(self.head(noisy), 0, reading), share)


class SNet(nn.Module):
    """Returns log α and log β of the noise variance's posterior, shared by the colour channels."""

    def __init__(self, profiled: bool) -> None:
        super().__init__()
        self.head = Head(3, 32)
        self.body = nn.Sequential(
            nn.ReLU(), conv(32, 32, 4, 2), Residual(32), conv(32, 48, 2, 2), residuals(48, 2)
        )
        self.tail = zeroed(conv(48, 2))
        if profiled:
            self.reader, self.steer = ProfileReader(), Steer(48)

    def forward(self, noisy: Tensor, profile: Tensor | None = None) -> tuple[Tensor, Tensor]:
        *early, last = self.body
        x = self.head(noisy)
        for layer in early:
            x = layer(x)
        if profile is not None:
            x = self.steer(x, self.reader(profile)[0])
        first, second = self.tail(last(x)).float().split(1, 1)
        # Centred on the prior's α and on σ near 12. The second output sets β / α.
        log_alpha = first + 3
        return log_alpha, log_alpha + second - 6


class Vdn(nn.Module):
    def __init__(self, size: VdnSize) -> None:
        super().__init__()
        self.profiled = size.profiled
        self.views = size.views
        self.dnet = DNet(size)
        self.snet = SNet(size.profiled)

    def denoise(self, noisy: Tensor, profile: Tensor | None = None) -> Tensor:
        results = [self.dnet(view, profile) for view in mirrored([noisy] * self.views)]
        return mean_of(mirrored(results))

    def forward(
        self, noisy: Tensor, profile: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_alpha, log_beta = self.snet(noisy, profile)
        return self.dnet(noisy, profile), log_alpha, log_beta
