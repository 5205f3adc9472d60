"""The models that we train. Those with a checkpoint are exported."""

from dataclasses import dataclass
from pathlib import Path

from .data.batches import Noise
from .networks.deamnet import DeamNet, DeamNetSize
from .networks.vdn import Vdn, VdnSize

ROOT = Path(__file__).resolve().parents[2]
CHECKPOINTS = ROOT / "training" / "checkpoints"


@dataclass(frozen=True)
class Model:
    name: str
    size: DeamNetSize | VdnSize
    noise: Noise
    grey_share: float
    estimator: str
    """The model whose S-Net estimates the noise level for this one."""
    tier: str = "standard"

    def build(self) -> DeamNet | Vdn:
        return DeamNet(self.size) if isinstance(self.size, DeamNetSize) else Vdn(self.size)


VDN_PHOTO = VdnSize((32, 64, 128), encoder=(1, 1, 1), decoder=(2, 1), gated=False)
VDN = VdnSize((32, 64, 112), encoder=(2, 1, 1), decoder=(2, 1))
DEAMNET = DeamNetSize((32, 64, 128), blocks=(1, 1, 1))
VDN_BEST = VdnSize((64, 128, 192), encoder=(4, 2, 2), decoder=(4, 2))
DEAMNET_BEST = DeamNetSize((64, 128, 192), blocks=(1, 1, 2))

MODELS = {
    "vdn-photo": Model("VDN Photo", VDN_PHOTO, "photo", 0.1, "vdn-photo"),
    "deamnet-photo": Model("DeamNet Photo", DEAMNET, "photo", 0.1, "vdn-photo"),
    "vdn": Model("VDN Gaussian", VDN, "gaussian", 0.1, "vdn"),
    "deamnet": Model("DeamNet Gaussian", DEAMNET, "gaussian", 0.3, "vdn"),
    "vdn-photo-best": Model("VDN Photo, Best", VDN_BEST, "photo", 0.1, "vdn-photo", "best"),
    "vdn-best": Model("VDN Gaussian, Best", VDN_BEST, "gaussian", 0.1, "vdn", "best"),
    "deamnet-best": Model("DeamNet Gaussian, Best", DEAMNET_BEST, "gaussian", 0.3, "vdn", "best"),
}
