"""DeamNet's unrolled iteration, and the compact networks built on it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import Gate, Head, Residual, Tail, down, merge, mix, residuals, up, zeroed
from .profile import Steer
from .vdn import DNet, VdnSize
from .views import mean_of, mirrored

STAGES = 4
NO_NOISE = 0.001
"""What S-Net reports where there is no noise. Up to this σ, the input is returned."""

type Step = Callable[[Tensor], Tensor]


def unroll(
    features: Tensor, nlo: Step, gates: Iterable[nn.Module]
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
    inner: tuple[int, ...] = ()
    """The inner widths of the shared filter's blocks, if they are narrower than their scale."""


@dataclass(frozen=True)
class PhotoDeamNetSize:
    transform: VdnSize
    """The U-Net that runs once, before the stages."""
    inner: tuple[int, ...]
    """The inner width of the shared filter's block at each scale that it uses."""


class Nlo(nn.Module):
    """The multi-scale non-linear operator. A DEAM merges each scale with the one below."""

    GATE_BIAS = 1.5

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
        self.gates = nn.ModuleList(Gate(fine, self.GATE_BIAS) for fine, _ in steps)
        self.bodies = nn.ModuleList(map(residuals, widths, blocks, inner or widths))
        if steered:
            self.steers = nn.ModuleList(map(Steer, widths[: len(blocks)]))

    def pass_through(self) -> None:
        """Makes a new, steered filter return its input, until training changes it."""
        zeroed(self.get_submodule("ups.0.0"))
        nn.init.zeros_(self.get_parameter("gates.0.expand.weight"))
        kept = 1 / (1 + math.exp(-self.GATE_BIAS))
        nn.init.constant_(self.get_parameter("steers.0.scale.bias"), Steer.bias_for(1 / kept))

    def forward(self, x: Tensor, reading: Tensor | None = None, scale: int = 0) -> Tensor:
        if scale < len(self.downs):
            below = self.ups[scale](self.forward(self.downs[scale](x), reading, scale + 1))
            x = merge(self.gates[scale], x, below)
        return self.bodies[scale](x if reading is None else self.steers[scale](x, reading))


def level_of(sigma: Tensor) -> Tensor:
    return 2 * sigma / (sigma + 0.1)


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


class DeamNet(nn.Module, ABC):
    """Takes RGB and a σ map as four channels. Every stage's result is a usable picture."""

    width: int
    profiled: bool
    gates: nn.ModuleList

    @abstractmethod
    def begin(self, *inputs: Tensor) -> tuple[Tensor, Step, Step]:
        """The first features, the shared filter, and the way from any stage's to a picture."""

    def stages(self, *inputs: Tensor) -> Iterator[tuple[Callable[[], Tensor], Tensor]]:
        """Yields a function that reconstructs each stage's picture, and the stage's β."""
        features, nlo, picture = self.begin(*inputs)
        for state, beta in unroll(features, nlo, self.gates):
            yield partial(picture, state), beta

    def early_and_last(self, early: Tensor, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Two pictures of each patch.

        `early` holds a stage's number for each of the first patches. The rest skip the stages.
        """
        features, nlo, picture = self.begin(*inputs)
        staged, rest = features[: len(early)], features[len(early) :]
        first, *between, last = [state for state, _ in unroll(staged, nlo, self.gates)]
        for stage, state in enumerate(between, 2):
            first = torch.where(early.view(-1, 1, 1, 1) == stage, state, first)
        return picture(torch.cat([first, rest])), picture(torch.cat([last, rest]))

    def staged(self, patches: int) -> int:
        """How many of a training batch's patches go through the stages."""
        return patches

    def forward(self, *inputs: Tensor) -> list[Tensor]:
        return [picture() for picture, _ in self.stages(*inputs)]


def stage_gates(width: int) -> nn.ModuleList:
    return nn.ModuleList(Gate(width, -2) for _ in range(STAGES))


class GaussianDeamNet(DeamNet):
    profiled = False

    def __init__(self, size: DeamNetSize) -> None:
        super().__init__()
        self.width = width = size.widths[0]
        self.head = NormalisingHead(4, width)
        self.transform = Residual(width)
        self.context = Nlo(size.widths, size.context)
        self.nlo = Nlo(size.widths, size.blocks, size.inner)
        self.gates = stage_gates(width)
        self.closing = residuals(width, 1)
        self.reconstruct = Tail(width)

    def begin(self, *inputs: Tensor) -> tuple[Tensor, Step, Step]:
        noisy, sigma = inputs[0].split([3, 1], 1)
        level = level_of(sigma)
        features = self.context(self.transform(self.head(torch.cat([noisy, level], 1))))
        gain = unit_of(level) * F.relu(sigma - NO_NOISE) / (sigma + NO_NOISE)
        return features, self.nlo, lambda x: noisy + gain * self.reconstruct(self.closing(x))


class PhotoDeamNet(DeamNet):
    """Its stages refine a D-Net's features, so that it can be grown from a trained VDN.

    Only the first view goes through them. So training gives D-Net most patches to itself.
    """

    profiled = True

    def __init__(self, size: PhotoDeamNetSize) -> None:
        super().__init__()
        widths = size.transform.widths
        self.width, self.views = widths[0], size.transform.views
        self.dnet = DNet(size.transform, inputs=4)
        self.nlo = Nlo(widths, (1,) * len(size.inner), size.inner, steered=True)
        self.nlo.pass_through()
        self.gates = stage_gates(self.width)

    def begin(self, *inputs: Tensor) -> tuple[Tensor, Step, Step]:
        noisy, sigma = inputs[0].split([3, 1], 1)
        reading, share = self.dnet.reader(inputs[1])
        entered = self.dnet.head(torch.cat([noisy, level_of(sigma)], 1))
        features = self.dnet.descend(entered, 0, reading)
        # All but 1 from a σ of two levels.
        gain = 2 * torch.sigmoid(F.relu(sigma - NO_NOISE) * 800) - 1

        def nlo(x: Tensor) -> Tensor:
            return self.nlo.forward(x, reading[: int(x.shape[0])])

        return features, nlo, lambda x: noisy + gain * self.dnet.tail(x, share)

    def stages(self, *inputs: Tensor) -> Iterator[tuple[Callable[[], Tensor], Tensor]]:
        # As one batch, the views enter and leave WebGPU's layout once.
        pixels, profile = inputs
        views = torch.cat(mirrored([pixels] * self.views))
        features, nlo, picture = self.begin(views, torch.cat([profile] * self.views))
        count = int(pixels.shape[0])

        def mean(state: Tensor) -> Tensor:
            pictures = picture(torch.cat([state, features[count:]]))
            return mean_of(mirrored(pictures.split(count)))

        for state, beta in unroll(features[:count], nlo, self.gates):
            yield partial(mean, state), beta

    def staged(self, patches: int) -> int:
        return patches if self.views == 1 else max(1, patches // 4)
