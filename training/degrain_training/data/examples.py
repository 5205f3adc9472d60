"""What a batch holds, and the pieces that both kinds of model make their examples from."""

from typing import Literal, NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from scipy import ndimage
from torch import Tensor

from .camera import blur, jpeg, smooth_field, white
from .pictures import Pixels, log_uniform, to_grey

type Noise = Literal["gaussian", "photo", "raw"]
type Example = tuple[Pixels, Pixels, Pixels]


class Batch(NamedTuple):
    noisy: Tensor
    clean: Tensor
    sigma: Tensor
    profile: Tensor | None = None
    """Of the picture that each patch was cut from. Gaussian noise has none."""

    def to(self, device: torch.device) -> "Batch":
        noisy, clean, sigma = (p.to(device, memory_format=torch.channels_last) for p in self[:3])
        return Batch(noisy, clean, sigma, None if self.profile is None else self.profile.to(device))


class Mix(NamedTuple):
    """The kind of noise that a model learns, and the shares of some kinds of patch."""

    noise: Noise
    grey: float
    varying: float
    """Of those with Gaussian noise."""
    noiseless: float
    usual: tuple[float, float] = (8, 60)
    """The range of most uniform σ."""
    phone: float = 0
    """Of those with photo noise: real pairs, unedited."""

    @property
    def turnable(self) -> bool:
        """Whether a picture upside down is as good an example. A mosaic's colours would swap."""
        return self.noise != "raw"


def sigma_map(rng: Generator, side: int, mix: Mix) -> Pixels:
    """Uniform, or a smooth random field, within 0..80."""
    if rng.random() < mix.varying:
        field = rng.uniform(2, 16) * smooth_field(rng, side, 2 + side // 96)
        return (rng.uniform(5, 70) + field[None]).clip(0, 80) / 255
    level = log_uniform(rng, *mix.usual) if rng.random() < 0.8 else rng.uniform(0, 80)
    return np.full((1, side, side), level / 255, np.float32)


def published(rng: Generator, clean: Pixels) -> Pixels:
    """Many photos in circulation have less detail in colour than in brightness."""
    chance = rng.random()
    if chance < 0.3:
        return jpeg(rng, clean, 80, 97, subsampling=2)
    if chance < 0.55:
        grey = to_grey(clean)
        return (grey + blur(clean - grey, rng.uniform(0.7, 1.5))).clip(0, 1)
    return clean


def add_gaussian(rng: Generator, clean: Pixels, sigma: Pixels, grey: bool) -> Pixels:
    return clean + sigma * white(rng, 1 if grey else 3, *clean.shape[1:])


def measured(noisy: Pixels, clean: Pixels) -> Example:
    """Adds the local level of the noise. The wide window keeps the grain itself out of it."""
    variance = np.square(noisy - clean).mean(0)
    for _ in range(2):
        variance = ndimage.uniform_filter(variance, 17)
    return noisy, clean, np.sqrt(variance.clip(0))[None]
