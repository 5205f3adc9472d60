"""The models that we train. Those with a checkpoint are exported."""

from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor

from .data.examples import Batch, Mix
from .networks.deamnet import DeamNet, DeamNetSize
from .networks.vdn import Vdn, VdnSize

ROOT = Path(__file__).resolve().parents[2]
CHECKPOINTS = ROOT / "training" / "checkpoints"


@dataclass(frozen=True)
class Model:
    name: str
    size: DeamNetSize | VdnSize
    mix: Mix
    estimator: str
    """The model whose S-Net estimates the noise level for this one."""
    tier: str = "standard"
    grey: str | None = None
    """The model that takes this one's place on grey pictures."""

    def build(self) -> DeamNet | Vdn:
        return DeamNet(self.size) if isinstance(self.size, DeamNetSize) else Vdn(self.size)


def inputs_of(network: DeamNet | Vdn, batch: Batch) -> tuple[Tensor, ...]:
    if isinstance(network, DeamNet):
        return (torch.cat([batch.noisy, batch.sigma], 1),)
    return (batch.noisy,) if batch.profile is None else (batch.noisy, batch.profile)


VDN_PHOTO = VdnSize((32, 64, 128), encoder=(1, 1, 1), decoder=(2, 1), profiled=True, narrow=96)
VDN = VdnSize((32, 64, 112), encoder=(2, 1, 1), decoder=(2, 1))
DEAMNET_PHOTO = DeamNetSize((32, 64, 128), blocks=(1, 1, 1))
DEAMNET = DeamNetSize((32, 64, 128), blocks=(1, 1), context=(1, 1, 1), closing=1)
VDN_BEST = VdnSize((64, 128, 192), encoder=(4, 2, 2), decoder=(4, 2))
VDN_PHOTO_BEST = replace(VDN_BEST, profiled=True)
DEAMNET_BEST = DeamNetSize((64, 128, 192), blocks=(1, 1, 2))

PHOTO = Mix("photo", grey=0.1, varying=0.25, noiseless=0.12)
BLIND = Mix("gaussian", grey=0.1, varying=0.4, noiseless=0.025)
TOLD = Mix("gaussian", grey=0.3, varying=0.12, noiseless=0)
"""For a network that is told σ. At σ 0 it returns its input, so it has nothing to learn there."""

MODELS = {
    "vdn-photo": Model("VDN Photo", VDN_PHOTO, PHOTO, "vdn-photo"),
    "deamnet-photo": Model("DeamNet Photo", DEAMNET_PHOTO, PHOTO, "vdn-photo"),
    "vdn": Model("VDN Gaussian", VDN, BLIND, "vdn"),
    # A picture with any colour in it comes here, though most of it may be grey.
    "deamnet": Model(
        "DeamNet Gaussian", DEAMNET, TOLD._replace(grey=0.04), "vdn", grey="deamnet-grey"
    ),
    "deamnet-grey": Model(
        "DeamNet Gaussian", DEAMNET, TOLD._replace(grey=1, usual=(14, 52)), "vdn"
    ),
    "vdn-photo-best": Model("VDN Photo, Best", VDN_PHOTO_BEST, PHOTO, "vdn-photo", "best"),
    "vdn-best": Model("VDN Gaussian, Best", VDN_BEST, BLIND, "vdn", "best"),
    "deamnet-best": Model("DeamNet Gaussian, Best", DEAMNET_BEST, TOLD, "vdn", "best"),
}
