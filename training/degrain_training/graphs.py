"""The graphs that a network is exported as. Each maps one picture tensor to another."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional as F

from .networks.deamnet import STAGES, DeamNet
from .networks.paper_deamnet import PaperDeamNet
from .networks.paper_vdn import PaperVdn
from .networks.vdn import SIGMA_STRIDE, Vdn, sigma_from

type Network = DeamNet | Vdn | PaperDeamNet | PaperVdn


@dataclass(frozen=True)
class Graph:
    compute: Callable[[Tensor], Tensor]
    inputs: int
    halo: int
    """The context, in pixels, that a tile needs on each side to match the whole picture."""
    multiple: int = 8
    """What each side of the input must be a multiple of."""
    stride: int = 1
    """Input pixels, along a side, for each output pixel."""


def after_stage(network: DeamNet | PaperDeamNet, stage: int) -> Callable[[Tensor], Tensor]:
    def compute(x: Tensor) -> Tensor:
        picture, _ = next(islice(network.stages(x), stage - 1, None))
        return picture()

    return compute


def every_stage(network: DeamNet | PaperDeamNet) -> Callable[[Tensor], Tensor]:
    """For each stage, its picture and then its β averaged over the features."""

    def compute(x: Tensor) -> Tensor:
        scale, width = (2, network.width) if isinstance(network, DeamNet) else (1, 64)
        mean = torch.full((scale**2, width, 1, 1), 1 / width)
        planes = []
        for picture, beta in network.stages(x):
            gate = F.conv2d(beta, mean)
            planes += [picture(), F.pixel_shuffle(gate, scale) if scale > 1 else gate]
        return torch.cat(planes, 1)

    return compute


def graphs_of(network: Network) -> dict[str, Graph]:
    """By role: `denoise`, `stages1` to `stages3` (fewer stages), `inspect` and `sigma`."""
    if isinstance(network, Vdn):
        return {
            "denoise": Graph(network.dnet, 3, 40),
            "sigma": Graph(lambda x: sigma_from(*network.snet(x)), 3, 40, stride=SIGMA_STRIDE),
        }
    if isinstance(network, PaperVdn):

        def sigma(x: Tensor) -> Tensor:
            return F.conv2d(sigma_from(*network.snet(x)), torch.full((1, 3, 1, 1), 1 / 3))

        return {"denoise": Graph(network.dnet, 3, 56), "sigma": Graph(sigma, 3, 8)}
    if isinstance(network, PaperDeamNet):
        # The authors train only the last stage, so the earlier ones are no pictures to stop at.
        shape = network.channels, 96, 16
        return {
            "denoise": Graph(after_stage(network, STAGES), *shape),
            "inspect": Graph(every_stage(network), *shape),
        }
    fewer = {f"stages{n}": Graph(after_stage(network, n), 4, 48) for n in range(1, STAGES)}
    return {
        **fewer,
        "denoise": Graph(after_stage(network, STAGES), 4, 48),
        "inspect": Graph(every_stage(network), 4, 48),
    }
