"""Measures how much context a tile needs for its middle to match the whole picture."""

import numpy as np
import torch
from PIL import Image

from .data.camera import blur, white
from .data.pictures import Pixels, to_float
from .models import ROOT
from .networks.deamnet import DeamNet
from .networks.profile import measure_profile, with_controls
from .networks.vdn import Vdn

PHOTO = ROOT / "public" / "samples" / "coffee.png"
SIDE, MARGIN = 288, 40
NOISES = ((12, 0), (70, 0), (24, 1.5))
"""σ in levels, and the radius of the grain."""
UNSEEN = 0.6 / 255
"""Leaves room under one level for pictures that are harder than this one."""


def sample_photo() -> Pixels:
    return to_float(Image.open(PHOTO).convert("RGB"))[:, :SIDE, :SIDE]


@torch.no_grad()
def measure_halo(network: DeamNet | Vdn) -> int:
    rng, clean = np.random.default_rng(0), sample_photo()
    reach = 0
    for sigma, radius in NOISES if network.profiled else NOISES[:2]:
        noise = blur(white(rng, 3, SIDE, SIDE), radius)
        x = torch.from_numpy(clean + sigma / 255 / noise.std() * noise)[None]
        x = x.clamp(0, 1) if network.profiled else x
        profile = [with_controls(measure_profile(x))] if network.profiled else []
        if isinstance(network, DeamNet):
            x = torch.cat([x, torch.full_like(x[:, :1], sigma / 255)], 1)
        inner = (..., slice(MARGIN, -MARGIN), slice(MARGIN, -MARGIN))
        whole, tile = (
            network.denoise(part, *profile)
            if isinstance(network, Vdn)
            else network(part, *profile)[-1]
            for part in (x, x[inner])
        )
        places = ((whole[inner] - tile).abs().amax((0, 1)) > UNSEEN).nonzero()
        depths = torch.minimum(places + 1, SIDE - 2 * MARGIN - places).amin(1)
        reach = max([reach, *depths.tolist()])
    return max(8, -(-reach // 8) * 8)
