"""The graphs that a network is exported as. Each takes a picture and gives one tensor."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional as F

from .halo import measure_halo
from .networks.deamnet import STAGES, DeamNet
from .networks.paper_deamnet import PaperDeamNet
from .networks.paper_vdn import PaperVdn
from .networks.profile import CELL, measure_profile, with_controls
from .networks.vdn import SIGMA_STRIDE, Vdn, sigma_from

type Network = DeamNet | Vdn | PaperDeamNet | PaperVdn

SIGMA_HALO = 40


@dataclass(frozen=True)
class Graph:
    compute: Callable[..., Tensor]
    inputs: int
    halo: int
    """The context, in pixels, that a tile needs on each side to match the whole picture."""
    multiple: int = 8
    """What each side of the input must be a multiple of."""
    stride: int = 1
    """Input pixels, along a side, for each output pixel."""
    profiled: bool = False
    """Whether it takes the picture's noise profile as a second input."""

    def example(self, height: int, width: int) -> dict[str, Tensor]:
        """Plausible inputs, by name."""
        x = torch.rand(1, self.inputs, height, width, generator=torch.Generator().manual_seed(0))
        x[:, 3:] *= 0.3  # σ, where the graph takes it
        if not self.profiled:
            return {"input": x}
        return {"input": x, "profile": with_controls(measure_profile(x[:, :3]), level=1.5)}


def after_stage(network: DeamNet | PaperDeamNet, stage: int) -> Callable[..., Tensor]:
    def compute(*inputs: Tensor) -> Tensor:
        picture, _ = next(islice(network.stages(*inputs), stage - 1, None))
        return picture()

    return compute


def every_stage(network: DeamNet | PaperDeamNet) -> Callable[..., Tensor]:
    """For each stage, its picture and then its β averaged over the features."""

    def compute(*inputs: Tensor) -> Tensor:
        scale, width = (2, network.width) if isinstance(network, DeamNet) else (1, 64)
        mean = torch.full((scale**2, width, 1, 1), 1 / width)
        planes = []
        for picture, beta in network.stages(*inputs):
            gate = F.conv2d(beta, mean)
            planes += [picture(), F.pixel_shuffle(gate, scale) if scale > 1 else gate]
        return torch.cat(planes, 1)

    return compute


def graphs_of(network: Network) -> dict[str, Graph]:
    """By role: `denoise`, `stages1` to `stages3` (stop early), `inspect`, `sigma`, `profile`."""
    if isinstance(network, Vdn):
        told = network.profiled
        return {
            "denoise": Graph(network.denoise, 3, measure_halo(network), profiled=told),
            "sigma": Graph(
                lambda *x: sigma_from(*network.snet(*x)),
                3,
                SIGMA_HALO,
                stride=SIGMA_STRIDE,
                profiled=told,
            ),
            **({"profile": Graph(measure_profile, 3, 0, CELL)} if told else {}),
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
    # S-Net estimates a tile's σ from that tile alone.
    halo = max(measure_halo(network), SIGMA_HALO)
    graph = partial(Graph, inputs=4, halo=halo, profiled=network.profiled)
    return {
        **{f"stages{n}": graph(after_stage(network, n)) for n in range(1, STAGES)},
        "denoise": graph(after_stage(network, STAGES)),
        "inspect": graph(every_stage(network)),
    }
