"""Generated texture to lay over photos, which hold too little of it to learn from."""

import numpy as np
from numpy.random import Generator

from .camera import blur, smooth_field
from .pictures import Pixels, log_uniform


def striped(rng: Generator, clean: Pixels) -> Pixels:
    """Fine, bending stripes over a part of the patch, as on cloth."""
    side = clean.shape[1]
    down, across = np.mgrid[:side, :side]
    angle = rng.uniform(0, np.pi)
    bend = rng.uniform(0, 5) * smooth_field(rng, side, 3)
    place = np.cos(angle) * across + np.sin(angle) * down + bend
    wave = log_uniform(rng, 0.03, 0.25) * np.sin(2 * np.pi * place / log_uniform(rng, 2.5, 10))
    cover = (8 * smooth_field(rng, side, 3) + 4).clip(0, 1)
    cloth: Pixels = clean + cover * (blur(clean, 1) + wave - clean)
    return cloth.clip(0, 1).astype(np.float32)
