"""DeamNet's unrolled iteration, and the compact network built on it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import Gate, Head, Residual, Tail, down, merge, mix, residuals, up
from .profile import ProfileReader, Steer

STAGES = 4


def unroll(
    features: Tensor, nlo: Callable[[Tensor], Tensor], gates: Iterable[nn.Module]
) -> Iterator[tuple[Tensor, Tensor]]:
    """Eq. 11, once for each gate. Yields each stage's features and its gate β."""
    state = features
    for gate in gates:
        filtered = nlo(state)
        beta = gate(features, filtered)
        state = mix(beta, features, filtered)
        yield state, beta


@dataclass(frozen=True)
class DeamNetSize:
    widths: tuple[int, ...]
    """Channels at 1/2, 1/4, ... of the picture's resolution."""
    blocks: tuple[int, ...]
    """The shared filter's residual blocks at each scale that it uses."""
    context: tuple[int, ...]
    """The same for a second filter, which runs once, before the stages."""
    closing: int = 1
    """Residual blocks between a stage's features and its picture."""
    inner: tuple[int, ...] = ()
    """The inner widths of the shared filter's blocks, if they are narrower than their scale."""
    profiled: bool = False
    """Whether it is told the whole picture's noise profile."""


class Nlo(nn.Module):
    """The multi-scale non-linear operator. A DEAM merges each scale with the one below."""

    def __init__(
        self,
        widths: tuple[int, ...],
        blocks: tuple[int, ...],
        inner: tuple[int, ...] = (),
        steered: bool = False,
    ) -> None:
        super().__init__()
        steps = list(pairwise(widths[: len(blocks)]))
        self.downs = nn.ModuleList(down(fine, coarse) for fine, coarse in steps)
        self.ups = nn.ModuleList(up(coarse, fine) for fine, coarse in steps)
        self.gates = nn.ModuleList(Gate(fine, 1.5) for fine, _ in steps)
        self.bodies = nn.ModuleList(map(residuals, widths, blocks, inner or widths))
        if steered:
            self.steers = nn.ModuleList(map(Steer, widths))

    def forward(self, x: Tensor, reading: Tensor | None = None, scale: int = 0) -> Tensor:
        if scale < len(self.downs):
            below = self.ups[scale](self.forward(self.downs[scale](x), reading, scale + 1))
            x = merge(self.gates[scale], x, below)
        return self.bodies[scale](x if reading is None else self.steers[scale](x, reading))


def unit_of(level: Tensor) -> Tensor:
    """(σ + 0.02) / 0.12, from the level 2σ / (σ + 0.1). It is 1 near σ 25."""
    return (level + 0.5) / (3 - 1.5 * level)


class NormalisingHead(Head):
    """Gives features in units of the noise, so that one filter suits every level."""

    def features(self, centred: Tensor) -> Tensor:
        # A Conv of the same input shares its layout. A pooling adds a transpose on WebGPU.
        mean = torch.tensor(
            [[[[share] * 2] * 2 for share in (0, 0, 0, 0.25)]], device=centred.device
        )
        return self.conv(centred) / unit_of(F.conv2d(centred, mean, stride=2) + 0.5)


class DeamNet(nn.Module):
    """Takes RGB and a σ map as four channels. Every stage's result is a usable picture."""

    def __init__(self, size: DeamNetSize) -> None:
        super().__init__()
        self.width = width = size.widths[0]
        self.profiled = size.profiled
        self.head = NormalisingHead(4, width)
        self.transform = Residual(width)
        self.context = (
            Nlo(size.widths, size.context, steered=size.profiled) if size.context else None
        )
        self.nlo = Nlo(size.widths, size.blocks, size.inner)
        self.gates = nn.ModuleList(Gate(width, -2) for _ in range(STAGES))
        self.closing = residuals(width, size.closing)
        self.reconstruct = Tail(width)
        if size.profiled:
            self.reader, self.entering, self.leaving = ProfileReader(), Steer(width), Steer(width)

    def begin(
        self, noisy_and_sigma: Tensor, profile: Tensor | None = None
    ) -> tuple[Tensor, Callable[[Tensor], Tensor]]:
        """The features that the stages start from, and the way from any stage's to a picture."""
        noisy, sigma = noisy_and_sigma.split([3, 1], 1)
        level = 2 * sigma / (sigma + 0.1)
        reading, share = (None, 1) if profile is None else self.reader(profile)
        x = self.head(torch.cat([noisy, level], 1))
        x = self.transform(x if reading is None else self.entering(x, reading))
        features = self.context(x, reading) if self.context else x
        # S-Net reports about 0.001 where there is no noise. Up to that, the input is returned.
        gain = unit_of(level) * F.relu(sigma - 0.001) / (sigma + 0.001)

        def picture(state: Tensor) -> Tensor:
            state = self.closing(state if reading is None else self.leaving(state, reading))
            return noisy + gain * self.reconstruct(state, share)

        return features, picture

    def stages(self, *inputs: Tensor) -> Iterator[tuple[Callable[[], Tensor], Tensor]]:
        """Yields a function that reconstructs each stage's picture, and the stage's β."""
        features, picture = self.begin(*inputs)
        for state, beta in unroll(features, self.nlo, self.gates):
            yield partial(picture, state), beta

    def early_and_last(self, early: Tensor, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Two pictures of each patch. `early` holds a stage's number for each."""
        features, picture = self.begin(*inputs)
        first, *between, last = [state for state, _ in unroll(features, self.nlo, self.gates)]
        for stage, state in enumerate(between, 2):
            first = torch.where(early.view(-1, 1, 1, 1) == stage, state, first)
        return picture(first), picture(last)

    def forward(self, *inputs: Tensor) -> list[Tensor]:
        return [picture() for picture, _ in self.stages(*inputs)]
