"""The models that we train. Those with a checkpoint are exported."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from .data.examples import Batch, Mix
from .networks.deamnet import DeamNet, DeamNetSize, GaussianDeamNet, PhotoDeamNet, PhotoDeamNetSize
from .networks.vdn import Vdn, VdnSize

ROOT = Path(__file__).resolve().parents[2]
CHECKPOINTS = ROOT / "training" / "checkpoints"


@dataclass(frozen=True)
class Model:
    name: str
    size: DeamNetSize | PhotoDeamNetSize | VdnSize
    mix: Mix
    estimator: str
    """The model whose S-Net estimates the noise level for this one."""
    grey: str | None = None
    """The model that takes this one's place on grey pictures."""
    mosaic: str | None = None
    """The model that takes this one's place, and that of those it estimates for, on Bayer data."""
    parent: str | None = None
    """The model whose committed weights this one is grown from, while it has none of its own."""
    auto_level: float = 1
    """The level, as a photo model learned it, that ships as Auto."""
    on_demand: bool = False
    """Whether the page waits for its first use before storing it."""
    best: bool = False
    """Whether it beats the default on photos. The page then offers the two as Fast and Best."""

    def build(self) -> DeamNet | Vdn:
        match self.size:
            case DeamNetSize():
                return GaussianDeamNet(self.size)
            case PhotoDeamNetSize():
                return PhotoDeamNet(self.size)
            case VdnSize():
                return Vdn(self.size)


def inputs_of(network: DeamNet | Vdn, batch: Batch) -> tuple[Tensor, ...]:
    told = isinstance(network, DeamNet)
    pixels = torch.cat([batch.noisy, batch.sigma], 1) if told else batch.noisy
    return (pixels,) if batch.profile is None else (pixels, batch.profile)


VDN_PHOTO = VdnSize(
    (32, 64, 128), encoder=(1, 1, 1), decoder=(2, 1), profiled=True, narrow=96, int8=True
)
VDN = VdnSize((32, 64, 112), encoder=(2, 1, 1), decoder=(2, 1))
VDN_BEST = VdnSize((32, 64, 128), encoder=(2, 2, 2), decoder=(2, 1), views=3)
DEAMNET_PHOTO = PhotoDeamNetSize(
    VdnSize((32, 64, 128), encoder=(2, 2, 2), decoder=(3, 2), profiled=True, narrow=96, views=2),
    inner=(16, 48),
)
DEAMNET = DeamNetSize((32, 64, 128), blocks=(1, 1), context=(1, 1, 1))
DEAMNET_BEST = DeamNetSize((64, 128, 192), blocks=(1, 1), context=(1, 2, 3), inner=(32, 64))

PHOTO = Mix("photo", grey=0.1, varying=0.25, noiseless=0.06, phone=0.18)
RAW = Mix("raw", grey=0, varying=0, noiseless=0)
BLIND = Mix("gaussian", grey=0.1, varying=0.4, noiseless=0.025)
TOLD = Mix("gaussian", grey=0.3, varying=0.12, noiseless=0)
"""For a network that is told σ. At σ 0 it returns its input, so it has nothing to learn there."""

MODELS = {
    "vdn-photo": Model(
        "VDN Photo", VDN_PHOTO, PHOTO, "vdn-photo", mosaic="vdn-raw", auto_level=1.12
    ),
    "deamnet-photo": Model(
        "DeamNet Photo",
        DEAMNET_PHOTO,
        PHOTO._replace(phone=0.25),
        "vdn-photo",
        parent="vdn-photo",
        auto_level=1.12,
        best=True,
    ),
    "vdn-raw": Model("VDN RAW", VDN_PHOTO, RAW, "vdn-raw"),
    "vdn": Model("VDN Gaussian", VDN, BLIND, "vdn"),
    "vdn-best": Model(
        "VDN Gaussian, Best",
        VDN_BEST,
        BLIND._replace(grey=0.06, usual=(10, 70)),
        "vdn-best",
        parent="vdn",
        on_demand=True,
    ),
    # A picture with any colour in it comes here, though most of it may be grey.
    "deamnet": Model(
        "DeamNet Gaussian", DEAMNET, TOLD._replace(grey=0.04), "vdn", grey="deamnet-grey"
    ),
    "deamnet-grey": Model(
        "DeamNet Gaussian", DEAMNET, TOLD._replace(grey=1, usual=(14, 52)), "vdn"
    ),
    "deamnet-best": Model(
        "DeamNet Gaussian, Best",
        DEAMNET_BEST,
        TOLD._replace(grey=0.7, usual=(12, 55)),
        "vdn",
        parent="deamnet-grey",
        on_demand=True,
    ),
}
