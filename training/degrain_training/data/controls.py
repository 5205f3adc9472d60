"""Teaches the user's controls: a noise level above Auto, and noise picked from a plain area."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from ..networks.profile import CELL, measure_profile, with_controls
from .camera import blur
from .examples import Example
from .pictures import Pixels


def smoother(noisy: Pixels, clean: Pixels, level: float) -> Pixels:
    """The clean picture without the detail that noise of `level` times the measured would hide."""

    def energy(band: Pixels, radius: float) -> Pixels:
        return blur(np.square(band).mean(0), 1 + radius)

    result = np.zeros_like(clean)
    for radius in (0.8, 1.4, 2.6):
        coarse_noisy, coarse = blur(noisy, radius), blur(clean, radius)
        noise = np.quantile(energy(noisy - coarse_noisy, radius)[::4, ::4], 0.2)
        detail = energy(clean - coarse, radius) + 1e-12
        result += (clean - coarse) / (1 + (level**2 - 1) * float(noise) / detail)
        noisy, clean = coarse_noisy, coarse
    return result + clean


def plain_area(rng: Generator, noisy: Pixels, clean: Pixels) -> Pixels:
    """A box as a user would pick it: the noise of one place, on little else."""
    height, width = (CELL * rng.integers(2, min(8, len(noisy[0]) // CELL) + 1) for _ in range(2))
    top, left = (rng.integers(len(noisy[0]) - length + 1) for length in (height, width))
    noisy, clean = (part[:, top : top + height, left : left + width] for part in (noisy, clean))
    colour = clean.mean((1, 2), keepdims=True)
    return noisy - clean + colour + rng.uniform(0, 0.3) * (blur(clean, 3) - colour)


def controlled(rng: Generator, example: Example) -> tuple[Example, Tensor]:
    """Adds the picture's profile. A raised level also changes what counts as clean."""
    noisy, clean, sigma = example
    picked = rng.random() < 0.06
    level = 3.2 ** rng.random() if rng.random() < 0.06 else 1
    seen = plain_area(rng, noisy, clean) if picked else noisy
    measured = measure_profile(torch.from_numpy(np.ascontiguousarray(seen[None], np.float32)))
    target = clean if level == 1 else smoother(noisy, clean, level)
    return (noisy, target, sigma), with_controls(measured, picked, level)
