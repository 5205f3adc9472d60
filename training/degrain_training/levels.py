"""The σ maps that a DeamNet for photos is given in training."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from .checkpoint import Checkpoint
from .data.examples import Batch
from .models import MODELS
from .networks.vdn import SIGMA_STRIDE, Vdn, sigma_from

ESTIMATED_SHARE = 0.75


class Levels:
    """In use, σ is S-Net's estimate, which texture can fool, or a level that the user chose.

    So most patches get the estimate, once that S-Net has been trained, and the rest nearly the
    truth. With estimates alone the network would learn to ignore the user.
    """

    def __init__(self, estimator: str, checkpoints: Path, device: torch.device) -> None:
        path, self.snet = checkpoints / f"{estimator}.pt", None
        if path.exists():
            network = MODELS[estimator].build()
            assert isinstance(network, Vdn)
            network.load_state_dict(Checkpoint.load(path).weights)
            self.snet = network.snet.to(device)

    @torch.no_grad()
    def given(self, batch: Batch, seed: int) -> Tensor:
        """A raised level multiplies σ, as it does in use."""
        assert batch.profile is not None
        shape, device = (len(batch.sigma), 1, 1, 1), batch.sigma.device
        generator = torch.Generator(device).manual_seed(seed)
        sigma = batch.sigma * (0.15 * torch.randn(shape, generator=generator, device=device)).exp()
        if self.snet is not None:
            cells = sigma_from(*self.snet(batch.noisy, batch.profile))
            estimate = F.interpolate(cells, scale_factor=SIGMA_STRIDE, mode="bilinear")
            estimated = torch.rand(shape, generator=generator, device=device) < ESTIMATED_SHARE
            sigma = torch.where(estimated, estimate, sigma)
        return sigma * batch.profile[:, -1].view(shape)
