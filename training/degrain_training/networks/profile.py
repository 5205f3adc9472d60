"""The noise profile: what a picture's smoothest places look like, at each brightness.

It has no weights. It treats its input as loose cells, so a mosaic can stand for a large picture.
"""

import math
from functools import cache
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import lowered, zeroed

CELL = 16
OPPONENTS = ((0.577, 0.577, 0.577), (0.707, 0, -0.707), (0.408, -0.816, 0.408))
LUMINANCE_BANDS = (1.5, 3, 5, 8, 11, 15, 99)
COLOUR_BANDS = (1.5, 3, 5, 9, 99)
"""Each band's bounds, in half-periods across a cell."""
BANDS = len(LUMINANCE_BANDS) + len(COLOUR_BANDS)
"""Those, and one each for lines across and lines down."""
BRIGHTNESSES = (0.08, 0.28, 0.52, 0.8)
QUANTILES = (0.04, 0.15, 0.5)
QUIET = (0.15 / 255) ** 2
"""An energy that stands for none."""
STEPS = 28
STEP = 0.5
"""The histogram's rungs, in log energy above QUIET."""
MEASURED = (len(BRIGHTNESSES) + 1) * BANDS * len(QUANTILES)
PROFILE_SIZE = MEASURED + 2
"""What was measured, then 1 if the user picked the cells, then the level as a factor."""


@cache
def kernels() -> tuple[Tensor, Tensor, Tensor]:
    """A cosine transform across and one down, and the mean over each band's coefficients."""
    n = torch.arange(CELL)
    cosines = F.normalize(torch.cos(math.pi / CELL * n[:, None] * (n + 0.5)), dim=1)
    across = torch.einsum("oc,ux->oucx", torch.tensor(OPPONENTS), cosines).reshape(-1, 3, 1, CELL)
    down = cosines.repeat(3 * CELL, 1).reshape(-1, 1, CELL, 1)
    colour, u, v = torch.meshgrid(torch.arange(3), n, n, indexing="ij")
    radius, grey = (u**2 + v**2).sqrt(), colour == 0
    bands = [grey & (u == 0) & (v > 2), grey & (v == 0) & (u > 2)]
    for part, bounds in ((grey, LUMINANCE_BANDS), (~grey, COLOUR_BANDS)):
        bands += [part & (radius >= a) & (radius < b) for a, b in pairwise(bounds)]
    return across, down, F.normalize(torch.stack(bands).flatten(1).float(), 1)[..., None, None]


def measure_profile(picture: Tensor) -> Tensor:
    """Low quantiles of the cells' energy in each band, at each brightness and at all of them.

    The quantiles come from a soft histogram, as WebGPU has no kernel that sorts.
    """
    across, down, bands = kernels()
    rows = F.conv2d(picture, across, stride=(1, CELL))
    spectrum = F.conv2d(rows, down, stride=(CELL, 1), groups=3 * CELL)
    energy = F.conv2d(spectrum * spectrum, bands).reshape(BANDS, -1)
    mean = torch.full((1, 3, CELL, CELL), 1 / (3 * CELL**2))
    brightness = F.conv2d(picture, mean, stride=CELL).reshape(1, -1)

    # Cells of one colour, such as a frame or a clipped sky, say nothing about the noise.
    total = energy.mean(0, keepdim=True)
    counts = total / (total + QUIET) + 1e-6
    distance = (brightness - torch.tensor([*BRIGHTNESSES, 100]).view(-1, 1)) * 8
    # A brightness that the picture lacks, like the last, takes the figures of all cells.
    members = (torch.exp(-distance * distance) + 0.004) * counts
    members = members / members.sum(1, keepdim=True)

    rungs = (torch.arange(STEPS) * STEP).view(-1, 1, 1)
    below = torch.sigmoid((rungs - torch.log(energy / QUIET + 1)) * 8)
    shares = below.reshape(STEPS * BANDS, -1) @ members.transpose(0, 1)
    odds = torch.log(shares.reshape(STEPS, 1, -1) + 1e-6)
    short = torch.sigmoid((torch.tensor(QUANTILES).log().view(-1, 1) - odds) * 4)
    return (short.mean(0) * 6 - 2.5).reshape(1, MEASURED, 1, 1)


def with_controls(measured: Tensor, picked: bool = False, level: float = 1) -> Tensor:
    return torch.cat([measured.flatten(1), torch.tensor([[float(picked), level]])], 1)


def per_channel(values: Tensor) -> Tensor:
    """Made channels-last, as WebGPU's features are, so that no transpose is left in the graph."""
    return values.reshape(-1, 1, 1, int(values.shape[1])).permute(0, 3, 1, 2)


class ProfileReader(nn.Module):
    """From the profile to the few features that steer a network."""

    WIDTH = 64

    def __init__(self) -> None:
        super().__init__()
        self.measured = nn.Linear(MEASURED, self.WIDTH)
        self.controls = nn.Linear(2, self.WIDTH, bias=False)
        self.second = nn.Linear(self.WIDTH, self.WIDTH)

    @torch.no_grad()
    def raise_levels(self, factor: float) -> None:
        """From now on, any level of 1 or more acts as `factor` times that level did."""
        self.measured.bias.add_(2 * math.log(factor) * self.controls.weight[:, 1])

    def forward(self, profile: Tensor) -> tuple[Tensor, Tensor]:
        """Also gives the share of the correction to apply, which is all that a level below 1 sets.

        A network that is told of less noise than there is would leave islands of it.
        """
        measured, picked, level = profile.split([MEASURED, 1, 1], 1)
        more = F.relu(level - 1)
        with torch.autocast(profile.device.type, enabled=False):
            controls = self.controls(torch.cat([picked, 2 * torch.log(more + 1)], 1))
            hidden = F.leaky_relu(self.measured(measured * 0.25) + controls, 0.1)
            return torch.tanh(self.second(hidden)), per_channel(level - more)


class Steer(nn.Module):
    """Scales and shifts each channel as the profile says. At first it changes nothing."""

    MOST = 4
    """The largest scale."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.scale, self.shift = (nn.Linear(ProfileReader.WIDTH, width) for _ in range(2))
        zeroed(self)

    @classmethod
    def bias_for(cls, scale: float) -> float:
        return math.log((cls.MOST - 1) * scale / (cls.MOST - scale))

    def forward(self, x: Tensor, reading: Tensor) -> Tensor:
        with torch.autocast(x.device.type, enabled=False):
            scale = self.MOST * torch.sigmoid(self.scale(reading) - math.log(self.MOST - 1))
            terms = scale, self.shift(reading) * 0.25
        scale, shift = (lowered(per_channel(term)) for term in terms)
        return x * scale + shift
